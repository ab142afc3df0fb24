import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { enterCode, newPairing } from '../../support/bridge';
import { launchExtension, until } from '../../support/extension';
import { range, tableOf } from '../../support/extraction';
import { printing, scanOf, servePdf } from '../../support/pdf';
import { heldFile, ROOT, serve } from '../../support/site';

let browser, site, pairing, client;
const BUTTON = `<button onclick="this.after(event.isTrusted ? ' real' : ' scripted')">Press</button>`;
const open = async (html) => {
  const url = site.page(html);
  await client.ok('navigate', { url });
  return url;
};

/** Like a password manager, it puts a frame of its own into pages that have a login form. */
function otherExtension() {
  const folder = mkdtempSync(join(tmpdir(), 'pagehand-other-'));
  const manifest = {
    manifest_version: 3,
    name: 'Other',
    version: '1',
    content_scripts: [{ matches: ['http://127.0.0.1/*'], js: ['menu.js'] }],
    web_accessible_resources: [{ resources: ['menu.html'], matches: ['<all_urls>'] }],
  };
  const script = `const add = () => document.body.append(Object.assign(document.createElement('iframe'), {src: chrome.runtime.getURL('menu.html')}));
    if (document.querySelector('#login')) add();
    document.querySelector('#later')?.addEventListener('click', add);
    document.querySelector('#user')?.addEventListener('focus', add, { once: true });`;
  writeFileSync(join(folder, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'menu.js'), script);
  writeFileSync(join(folder, 'menu.html'), 'Passwords');
  return folder;
}

beforeAll(async () => {
  [browser, site, pairing] = await Promise.all([
    launchExtension({ others: [otherExtension()] }),
    serve(),
    newPairing(),
  ]);
  await browser.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: browser.profile });
  await browser.configure({ sites: { '127.0.0.1': 'always', localhost: 'always' } });
  await enterCode(browser, pairing.code);
});
beforeEach(async () => {
  client = await pairing.client('--enable', 'evaluate');
});
afterEach(async () => {
  await client.close();
  // Each client gets a window, and those that stay open slow all that follows.
  for (const { type, targetId } of await browser.targets())
    if (type === 'page' && targetId !== browser.settings.targetId)
      await browser.send('Target.closeTarget', { targetId }).catch(() => {});
});
afterAll(async () => {
  await browser?.close();
  site?.close();
});

describe('with the debugger', () => {
  beforeEach(() => browser.configure({ driver: 'cdp', source: 'dom' }));

  test('it detaches after an error, and UIDs hold in every frame when it attaches again', async () => {
    const inner = site.page(BUTTON.replace('Press', 'Innermost'));
    const outer = site.page(`${BUTTON.replace('Press', 'Outer')}<iframe src="${inner}"></iframe>`);
    const url = await open(
      `${BUTTON}<iframe width=600 height=400 src="${outer.replace(site.origin, site.other)}"></iframe>`,
    );
    const uids = [await client.uid('Press'), await client.uid('Outer'), await client.uid('Innermost')];
    for (const uid of uids) {
      expect(await browser.debugged()).toEqual([url]);
      await client.refused('stale', 'no UID', 'click', 99_999);
      expect(await browser.debugged()).toEqual([]);
      expect(await client.act('click', uid)).toContain('real');
    }
  });

  test('a page that was replaced while it was detached has new UIDs', async () => {
    const page = await browser.find(await open(BUTTON));
    const uid = await client.uid('Press');
    await client.refused('stale', 'no UID', 'click', 99_999);
    await page.send('Page.navigate', { url: site.page(`Second ${BUTTON}`).replace(site.origin, site.other) });
    await page.shows('Second');
    await client.refused('stale', 'earlier page', 'click', uid);
    expect(await client.act('click', 'Press')).toContain('real');
  });

  test('it detaches when idle', async () => {
    const url = await open(BUTTON);
    expect(await browser.debugged()).toEqual([url]);
    const worker = await browser.worker();
    // The worker's next half minute passes at once.
    await worker.evaluate(() => {
      const real = setInterval;
      self.setInterval = (work, ms) => {
        if (ms !== 30_000) return real(work, ms);
        self.setInterval = real;
        return real(work, 100);
      };
    });
    await worker.detach();
    await client.snapshot();
    const uid = await client.uid('Press');
    await until(async () => !(await browser.debugged()).length);
    expect(await client.act('click', uid)).toContain('real');
  });

  test('input is refused while the browser asks the user for a passkey', async () => {
    const ask = 'navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) } })';
    await client.ok('navigate', {
      url: site.page(`<button onclick="${ask}">Passkey</button>${BUTTON}`).replace(site.origin, site.other),
    });
    expect(await client.act('click', 'Passkey')).toContain('only the user can answer');
    await client.refused('refused', 'takes no input while it asks the user for a passkey', 'click', 'Press');
  });

  test('an open dialog can still be answered after an error', async () => {
    await open(`<button onclick="this.after(confirm('Sure?') ? 'Agreed' : 'No')">Ask</button>`);
    await client.act('click', 'Ask');
    expect((await client.call('take_snapshot')).isError).toBe(true);
    expect(await client.act('accept')).toContain('Agreed');
  });

  test("the extension's own settings cannot be read, whatever the client allows", async () => {
    await client.close();
    client = await pairing.client('--allow-scheme', 'chrome-extension');
    const url = `${browser.origin}/settings.html?second`;
    await browser.open(url);
    const id = Number(/(\d+):.*\?second/.exec(await client.ok('tabs', { do: 'list' }))[1]);
    expect((await client.call('tabs', { do: 'select', id })).isError).toBe(true);
    await open(BUTTON);
    await client.call('navigate', { url: 'back' });
    expect((await client.call('take_snapshot')).isError).toBe(true);
    expect((await client.call('navigate', { url })).isError).toBe(true);
    expect(client.replies.join()).not.toContain('Bring your own key');
  });

  test('the accessibility tree is a source', async () => {
    await browser.configure({ source: 'ax' });
    await open(BUTTON);
    expect(await client.act('click', 'Press')).toContain('real');
  });

  test('when the user cancels the bar, it goes on without and says so', async () => {
    const url = await open(BUTTON);
    const page = await browser.find(url);
    const click = { do: 'click', uid: await client.uid('Press') };
    const inFlight = client.call('act', { actions: [click, { do: 'wait', value: 'Never comes' }] });
    await page.shows('real');
    // Headless Chromium has no bar, so its event is fired by hand, in the worker that listens for it.
    await (await browser.worker()).evaluate(async (url) => {
      const [{ id: tabId }] = await chrome.tabs.query({ url });
      await chrome.debugger.detach({ tabId });
      chrome.debugger.onDetach.dispatch({ tabId }, 'canceled_by_user');
    }, url);
    expect(await inFlight).toMatchObject({ isError: true, text: expect.stringContaining('during this call') });
    expect(await client.snapshot()).toContain('pages are now worked without it');
    expect(await client.act('click', 'Press')).toContain('scripted');
    await open(BUTTON);
    expect(await browser.debugged()).toEqual([]);
  });

  test("another extension's frame makes it fall back, say so, and come back on the next page", async () => {
    await client.call('navigate', { url: site.page(`<form id=login></form>${BUTTON}`) });
    await until(async () => (await browser.targets()).some(({ url }) => url.endsWith('/menu.html')));
    expect(await client.act('click', 'Press')).toContain('scripted');
    expect(client.replies.join('\n')).toContain('another extension has put a frame in the page');
    await open(BUTTON);
    expect(await client.act('click', 'Press')).toContain('real');
  });

  test('a frame that the focus brings never leaves a field empty and reported as filled', async () => {
    const page = await browser.find(await open('<label>User <input id=user></label>'));
    const text = 'a long name that takes many keys to type';
    if ((await client.attempt('type', 'User', text)).isError) {
      // The error may come before the change of driver, which voids the UIDs.
      await client.snapshot();
      await client.act('fill', 'User', text);
    }
    expect(await page.evaluate('user.value')).toBe(text);
  });

  test('a frame that a click brings does not make the click a failure', async () => {
    await open(`<button id=later>Log in</button>${BUTTON}`);
    expect(await client.act('click', 'Log in')).toContain('Clicked');
    await until(async () => !(await browser.debugged()).length);
    // The reply may come before the change of driver, which voids the UIDs.
    await client.snapshot();
    expect(await client.act('click', 'Press')).toContain('scripted');
  });
});

describe('without the debugger', () => {
  beforeEach(() => browser.configure({ driver: 'content-script' }));

  test('it reaches frames that are alike, written, sandboxed or in a closed shadow root', async () => {
    const twin = site
      .page(`<button onclick="this.after('Pressed in ' + window.name)">Twin</button>`)
      .replace(site.origin, site.other);
    await open(`<iframe name=one src="${twin}"></iframe><div id=host></div>
      <iframe srcdoc="Written text"></iframe><iframe sandbox src="${site.page('Sandboxed text')}"></iframe>
      <script>host.attachShadow({mode: 'closed'}).innerHTML = '<iframe name=two src="${twin}"></iframe>'</script>`);
    expect(await client.snapshot()).toMatch(/Written text[\s\S]*Sandboxed text/);
    expect(await client.act('click', { name: 'Twin', nth: 1 })).toContain('Pressed in two');
    expect(await browser.debugged()).toEqual([]);
  });

  test('a native dialog is left to the user, and the page is worked on afterwards', async () => {
    const page = await browser.find(
      await open(`<button onclick="this.after(confirm('Sure?') ? 'Agreed' : 'No')">Ask</button>`),
    );
    await page.send('Page.enable');
    expect(await client.act('click', 'Ask')).toMatch(/only the user can answer[\s\S]*Sure\?/);
    await page.send('Page.handleJavaScriptDialog', { accept: true });
    await until(async () => (await client.call('take_snapshot')).text.includes('Agreed'));
  });

  test('an alert is read out and blocks nothing', async () => {
    await open(`<button onclick="alert('Saved it')">Save</button>`);
    expect(await client.act('click', 'Save')).toContain('Saved it');
  });

  test('unsaved changes are not lost by navigate', async () => {
    await open('<script>onbeforeunload = (event) => event.preventDefault()</script>Draft');
    expect((await client.call('navigate', { url: site.page('Elsewhere') })).text).toContain('unsaved changes');
    expect(await client.act('accept')).toContain('Elsewhere');
  });

  test('nothing is injected once the client has gone', async () => {
    await open(BUTTON);
    const registered = () => browser.settings.evaluate('chrome.scripting.getRegisteredContentScripts()');
    expect((await registered()).map(({ matches }) => matches)).toEqual([['http://127.0.0.1/*']]);
    await client.close();
    await until(async () => !(await registered()).length);
  });
});

describe.each(['cdp', 'content-script'])('the %s driver', (driver) => {
  beforeEach(() => browser.configure({ driver, source: 'dom' }));

  test('explains a chrome:// page, and can leave it', async () => {
    await browser.open('chrome://version/');
    const id = Number(/(\d+):.*chrome:\/\/version/.exec(await client.ok('tabs', { do: 'list' }))[1]);
    await client.call('tabs', { do: 'select', id });
    expect(await client.call('take_snapshot')).toMatchObject({
      isError: true,
      text: expect.stringContaining('Chrome lets no extension read or act on "chrome://version/"'),
    });
    await open(BUTTON);
    expect(await client.act('click', 'Press')).toContain(driver === 'cdp' ? 'real' : 'scripted');
  });

  test('follows links, the history and a failure', async () => {
    const far = site.page('Far page').replace(site.origin, site.other);
    await open(
      `<a href="${site.route('/away', (_, response) => setTimeout(() => response.writeHead(302, { location: far }).end(), 300))}">Go</a>`,
    );
    expect(await client.act('click', 'Go')).toContain('Far page');
    expect(await client.ok('navigate', { url: 'back' })).toContain('Go]');
    expect(await client.ok('navigate', { url: 'forward' })).toContain('Far page');
    expect((await client.call('navigate', { url: 'forward' })).text).toContain('no page to go forward to');
    expect(await client.ok('navigate', { url: 'reload' })).toContain('Far page');
    const broken = site.route('/broken', (request) => request.socket.destroy());
    expect((await client.call('navigate', { url: broken })).text).toContain('the server did not answer');
    await open(BUTTON);
  });

  test('follows a popup, and comes back when it closes', async () => {
    const popup = site.page('<button onclick="window.close()">Agree</button>');
    await open(`<button onclick="window.open('${popup}')">Terms</button>`);
    expect(await client.act('click', 'Terms')).toMatch(/opened tab \d+[\s\S]*Agree/);
    expect(await client.act('click', 'Agree')).toMatch(/closed[\s\S]*Terms/);
  });

  test('uploads through a button, and tells of a download', async () => {
    const file = site.route(`/${driver}.csv`, (_, response) =>
      response.writeHead(200, { 'content-disposition': 'attachment' }).end('a,b'),
    );
    await open(`<input id=f type=file hidden onchange="files[0].text().then((text) => this.after(files[0].type + ' of ' + text.length))">
      <button onclick="f.click()">Attach</button> <a href="${file}">Export</a>`);
    const { length } = readFileSync(join(ROOT, 'tests/cases/never-idle.html'), 'utf8');
    await client.act('upload', 'Attach', 'never-idle.html');
    await client.act('wait', undefined, `text/html of ${length}`);
    await client.refused('forbidden', 'is outside', 'upload', 'Attach', '../../package.json');
    await client.act('click', 'Export');
    const [, path] = await until(
      async () => (await client.snapshot()) && /Downloaded .* to (.*)/.exec(client.replies.join('\n')),
    );
    expect(readFileSync(path, 'utf8')).toBe('a,b');
  });

  test('tells of a download that its server answers between two calls', async () => {
    const file = heldFile(site, `${driver}-ledger.csv`);
    await open(`<a download href="${file.url}">Export</a>`);
    expect(await client.act('click', 'Export')).toContain('still loading: a download');
    await file.send();
    expect(await client.act('wait')).toMatch(/Downloaded .*ledger\.csv/);
  });

  test('works on in a tab that the user has hidden behind another', async () => {
    const url = await open(`<div style="height: 3000px"></div><input aria-label=Name>${BUTTON}`);
    await browser.settings.evaluate(
      async (url) => chrome.tabs.create({ windowId: (await chrome.tabs.query({ url }))[0].windowId }),
      url,
    );
    await client.act('fill', 'Name', 'Ann');
    expect(await client.act('click', 'Press')).toMatch(/real|scripted/);
    expect((await client.call('take_screenshot')).image).toBeDefined();
  });

  test('recovers from a tab that crashed, and from one that the user closed', async () => {
    const page = await browser.find(await open(BUTTON));
    page.send('Page.crash').catch(() => {});
    await until(async () => (await client.call('take_snapshot')).isError);
    const next = await browser.find(await open(BUTTON));
    const uid = await client.uid('Press');
    await next.close();
    await until(async () => !(await browser.targets()).some(({ targetId }) => targetId === next.targetId));
    // An empty tab takes its place, and only the debugger gets into one.
    const [code, cause] = driver === 'cdp' ? ['stale', 'an earlier page'] : ['unsupported', 'This tab is empty'];
    expect(await client.refused(code, cause, 'click', uid)).toMatch(/Tab \d+ closed/);
    await open(BUTTON);
  });

  test('waits for code that a click loads', async () => {
    const chunk = site.route('/chunk.js', (_, response) => {
      const send = () =>
        response.writeHead(200, { 'content-type': 'text/javascript' }).end('document.body.append("Editor ready")');
      setTimeout(send, 600);
    });
    await open(`<button onclick="import('${chunk}')">Edit</button>`);
    expect(await client.act('click', 'Edit')).toMatch(/Editor ready|still loading/);
  });

  test('runs a script, under a policy that forbids eval too', async () => {
    const page = `<meta http-equiv="content-security-policy" content="script-src 'unsafe-inline'"><script>var answer = 41</script>`;
    const run = (script) => client.call('evaluate', { script });
    if (driver === 'content-script') {
      await open(page);
      expect(await run('answer')).toMatchObject({ isError: true, text: expect.stringContaining('Allow User Scripts') });
      await browser.allowUserScripts(true);
    }
    await open(page);
    for (const script of ['const n = 1; answer + n', 'const m = 2\n;(Promise.resolve({ sum: 40 + m })); // sum'])
      expect((await run(script)).text).toContain('42');
    for (const [script, cause] of [
      ['throw new Error("No basket")', 'No basket'],
      ['Promise.reject(new Error("No stock"))', 'No stock'],
      ['answer +', 'SyntaxError'],
    ]) {
      expect(await run(script)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
    }
  });

  test('extracts a table over two pages', async () => {
    await open(`${tableOf(range(3))}<a href="${site.page(tableOf(range(3, 4)))}">Next</a>`);
    expect(await client.ok('extract', { next: true })).toMatch(/^Extracted 6 rows from 2 pages\. Reached the end/);
  });

  test("reads the text in another site's image, and takes a screenshot", async () => {
    const bytes = readFileSync(join(ROOT, 'tests/fixtures/images/code.png'));
    const src = site.route('/code.png', (_, response) => response.end(bytes)).replace(site.origin, site.other);
    const svg =
      '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="80"><text x="10" y="50" font-size="32">Gate 42</text></svg>';
    const drawing = site.route('/gate.svg', (_, response) =>
      response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(svg),
    );
    await open(`<img alt=Voucher src="${src}"><img alt=Sign src="${drawing}">`);
    expect(await client.ok('recognize_image', { uid: await client.uid('Voucher') })).toContain('KX7P42');
    expect(await client.ok('recognize_image', { imageUrl: src })).toContain('KX7P42');
    expect(await client.ok('recognize_image', { uid: await client.uid('Sign') })).toMatch(/Gate ?42/);
    expect(await client.ok('recognize_image', { imageUrl: drawing })).toMatch(/Gate ?42/);
    expect((await client.call('take_screenshot')).image.data.length).toBeGreaterThan(1000);
  });
});

test.each(['cdp', 'content-script'])(
  'reads a PDF behind a link, and its scanned page, with the %s driver',
  async (driver) => {
    await browser.configure({ driver });
    servePdf(site, '/bill.pdf', printing('Due in 14 days'), await scanOf('Paid on Monday'));
    await open('<a href=/bill.pdf>Bill</a>');
    expect(await client.act('click', 'Bill')).toMatch(/Due in 14 days\n.*scanned.*\nPaid on Monday/);
    expect(await client.ok('search_page', { query: 'due' })).toContain('Due in 14 days');
    expect(await client.ok('extract')).toContain('Due in 14 days');
  },
);

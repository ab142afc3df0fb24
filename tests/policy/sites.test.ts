import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Sites } from '../../src/policy/sites';
import { fileToUpload } from '../../src/policy/upload-folder';
import { LOOPBACK_ONLY } from '../support/chromium';
import { useLibrary } from '../support/library';

const stage = useLibrary();
const redirect = (to) =>
  stage.site.route(`/${crypto.randomUUID()}`, (_, response) => response.writeHead(302, { location: to }).end());
/** As the user would, behind the tools' back. */
async function userOpens(url, ready = 'true') {
  await stage.chromium.send('Page.navigate', { url });
  const loaded = `location.href === ${JSON.stringify(url)} && document.readyState === 'complete' && ${ready}`;
  await vi.waitUntil(() => stage.evaluate(loaded), { timeout: 30_000 });
}

test.each([
  ['example.com', 'https://a.example.com:8443/x', true],
  ['Example.COM', 'http://example.com./', true],
  ['example.com', 'https://notexample.com', false],
  ['example.com', 'https://example.com.evil.example', false],
  ['example.com', 'https://example.com@evil.example', false],
  ['example.com', 'blob:https://example.com/1', true],
  ['*.example.com', 'https://example.com', false],
  ['https://example.com/', 'http://example.com', false],
  ['localhost:3000', 'http://localhost:3001', false],
  ['bücher.example', 'https://xn--bcher-kva.example', true],
])('%s and %s', (pattern, address, has) => {
  expect(new Sites([pattern]).has(address)).toBe(has);
});

test('a rule that is no site is refused, not ignored', () => {
  expect(() => stage.start({ rules: { blockedSites: ['example.com/admin'] } })).toThrow(/not a site/);
  expect(() => stage.start({ rules: { blockSites: ['example.com'] } })).toThrow(/no rule "blockSites"/);
});

describe.each([
  ['blocked', { blockedSites: ['localhost'] }, /blocked http:\/\/localhost/],
  ['not allowed', { allowedSites: ['127.0.0.1'] }, /not among the sites/],
])('a site that is %s', (_, rules, cause) => {
  const refusal = { isError: true, text: expect.stringMatching(cause) };

  test('gets no request by an address, a redirect, a link, a form, a script or a popup', async () => {
    const user = stage.start({ rules });
    const away = stage.foreign.page('Private');
    expect(await user.call('navigate', { url: away })).toMatchObject(refusal);
    expect(await user.call('tabs', { do: 'new', url: away })).toMatchObject(refusal);
    const redirected = await user.call('navigate', { url: redirect(redirect(away)) });
    expect(redirected).toMatchObject(refusal);
    expect(redirected.text).not.toContain('ERR_');
    const home = stage.site.page(`<a href="${redirect(away)}">Link</a>
      <form method="post" action="${away}"><button>Form</button></form>
      <button onclick="location = '${away}'">Script</button>
      <button onclick="window.open('${away}')">Popup</button>
      <a target="_blank" rel="noopener" href="${redirect(away)}">Blank</a>`);
    for (const name of ['Link', 'Form', 'Script', 'Popup', 'Blank']) {
      await user.ok('navigate', { url: home });
      await user.refused('forbidden', cause, 'click', name);
    }
    expect(stage.foreign.hits).toEqual([]);
  });

  test('is not loaded in a frame, and the rest of the page works', async () => {
    const user = stage.start({ rules });
    const inner = stage.site.page(`Inner <iframe src="${redirect(stage.foreign.page('Private'))}"></iframe>`);
    const url = stage.site.page(
      `<iframe src="${stage.foreign.page('Private')}"></iframe><iframe src="${inner}"></iframe>`,
    );
    const text = await user.ok('navigate', { url });
    expect(text).toContain('Inner');
    expect(text).toContain(`Frames from ${stage.foreign.origin} were not loaded`);
    expect(stage.foreign.hits).toEqual([]);
  });

  test('is not read or acted on where the user had it open already', async () => {
    await userOpens(stage.foreign.page('<title>Private</title><input autofocus>Private'));
    const user = stage.start({ rules, enable: ['evaluate', 'read_logs'] });
    for (const [name, input] of [
      ['take_snapshot', {}],
      ['search_page', { query: 'Priv' }],
      ['evaluate', { script: 'document.title' }],
      ['read_logs', {}],
      ['act', { actions: [{ do: 'type', value: 'x' }] }],
      ['act', { actions: [{ do: 'wait', value: 'Priv' }] }],
    ])
      expect(await user.call(name, input), name).toMatchObject(refusal);
    expect(await user.ok('tabs', { do: 'list' })).toContain('off limits');
    expect(user.replies.join()).not.toContain('Private');
    expect(await stage.evaluate('document.querySelector("input").value')).toBe('');
  });

  test('is not read or clicked in a frame that was loaded before', async () => {
    const inner = stage.foreign.page(`<body onclick="parent.postMessage(1, '*')" style="height:100vh">Private`);
    await userOpens(
      stage.site.page(
        `<iframe title="Widget" src="${inner}"></iframe><script>onmessage = () => window.hit = 1</script>`,
      ),
    );
    const user = stage.start({ rules });
    expect(await user.snapshot()).toContain("not read: the user's rules exclude it");
    await user.refused('forbidden', cause, 'click', 'Widget', undefined, { at: [40, 40] });
    expect(user.replies.join()).not.toContain('Private');
    expect(await stage.evaluate('window.hit')).toBeUndefined();
  });
});

test('the frames, redirects and popups of allowed sites work as usual', async () => {
  const user = stage.start({ rules: { allowedSites: ['127.0.0.1', 'localhost'] } });
  const inner = stage.foreign.page(`<a target="_blank" href="${redirect(stage.foreign.page('Arrived'))}">Open</a>`);
  await user.ok('navigate', { url: redirect(stage.site.page(`<iframe src="${inner}"></iframe>`)) });
  expect(await user.act('click', 'Open')).toContain('Arrived');
});

test('extract turns no page in read-only mode', async () => {
  const user = stage.start({ rules: { readOnly: true } });
  await user.ok('navigate', {
    url: stage.site.page(
      '<table><tr><th>A<th>B<tr><td>1<td>2<tr><td>3<td>4</table><button onclick="window.hit = 1">Next</button>',
    ),
  });
  expect((await user.call('extract', { next: await user.uid('Next') })).text).toContain('read-only');
  expect(await stage.evaluate('window.hit')).toBeUndefined();
});

test("the user's other tabs are not held to the rules", async () => {
  const user = stage.start({ rules: { blockedSites: ['localhost'] } });
  await user.ok('navigate', { url: stage.site.page('Home') });
  await stage.chromium.send('Target.createTarget', { url: stage.foreign.page('Theirs') });
  await vi.waitUntil(() => stage.foreign.hits.length, { timeout: 30_000 });
  expect(await user.snapshot()).not.toContain('Stopped');
});

test('read-only mode reads and scrolls, and changes nothing', async () => {
  const user = stage.start({ rules: { readOnly: true }, enable: ['evaluate'] });
  const url = stage.site.page(`<input aria-label="Name" autofocus><button>Send</button><p style="height:3000px">
    <script>heard = []; for (const type of ['mousedown', 'keydown', 'input']) addEventListener(type, () => heard.push(type))</script>`);
  await user.ok('navigate', { url });
  for (const action of [
    ['click', 'Send'],
    ['fill', 'Name', 'x'],
    ['type', undefined, 'x'],
    ['press', undefined, 'Enter'],
    ['drag', 'Send', undefined, { to: 'Name' }],
  ])
    await user.refused('forbidden', 'read-only', ...action);
  expect(await user.call('evaluate', { script: 'heard.push(1)' })).toMatchObject({
    code: 'forbidden',
    text: expect.stringContaining('read-only'),
  });
  expect((await user.call('tabs', { do: 'close' })).text).toContain('read-only');
  await user.act('scroll');
  expect(await stage.evaluate('[heard, scrollY > 0]')).toEqual([[], true]);
});

test('approveSite is asked about the document that an action changes, and not about reading', async () => {
  const asked = [];
  const user = stage.start({ rules: { approveSite: (origin) => asked.push(origin) && origin === stage.site.origin } });
  const inner = stage.foreign.page('<button onclick="this.textContent = 1">Inner</button>');
  await user.ok('navigate', {
    url: stage.site.page(
      `<button onclick="window.sure = confirm('Sure?')">Outer</button><iframe src="${inner}"></iframe>`,
    ),
  });
  await user.act('hover', 'Inner');
  expect(asked).toEqual([]);
  await user.refused('forbidden', `does not allow acting on ${stage.foreign.origin}`, 'click', 'Inner');
  expect(await user.snapshot()).toContain('Inner');
  await user.act('click', 'Outer');
  await user.act('accept');
  expect(await stage.evaluate('sure')).toBe(true);
  expect(asked).toEqual([stage.foreign.origin, stage.site.origin, stage.site.origin]);
});

test('a browser that Pagehand starts asks for nothing but the page, also after a login', async () => {
  const profile = mkdtempSync(join(tmpdir(), 'pagehand-rules-'));
  const log = join(profile, 'network.json');
  // Only a kept profile is closed in good order, which the log needs.
  const user = stage.start({ cdp: undefined, profile, browserArgs: [...LOOPBACK_ONLY, `--log-net-log=${log}`] });
  await user.ok('navigate', {
    url: stage.site.page(
      '<form><input aria-label="User"><input type="password" aria-label="Word"><button>Go</button></form>',
    ),
  });
  await user.act('fill', 'User', 'ann');
  await user.act('fill', 'Word', 'swordfish');
  await user.act('click', 'Go');
  await user.pagehand.close();
  const origins = readFileSync(log, 'utf8').match(/(?<="url":")https?:\/\/[^/"]+/g);
  rmSync(profile, { recursive: true, maxRetries: 10 });
  expect(new Set(origins)).toEqual(new Set([stage.site.origin]));
});

describe('files', () => {
  const root = mkdtempSync(join(tmpdir(), 'pagehand-rules-'));
  const folder = join(root, 'allowed');
  mkdirSync(folder);
  for (const name of ['outside.txt', 'allowed-too.txt', 'allowed/ok.txt', 'allowed/.env'])
    writeFileSync(join(root, name), 'Private');
  writeFileSync(join(root, 'page.html'), '<a href="outside.txt">Next</a>');
  symlinkSync(join(root, 'outside.txt'), join(folder, 'link.txt'));
  symlinkSync(root, join(folder, 'up'));
  const file = pathToFileURL(join(root, 'outside.txt')).href;

  test('only http and https are opened, unless the user allows a scheme', async () => {
    const user = stage.start();
    for (const url of [
      file,
      ` ${file.replace('file', 'FILE')}`,
      `view-source:${file}`,
      'javascript:window.ran=1',
      'java\nscript:window.ran=1',
      'chrome://version',
      'about:version',
      'data:text/html,x',
    ])
      expect((await user.call('navigate', { url })).isError, url).toBe(true);
    expect(await stage.evaluate('[location.href, window.ran ?? 0]')).toEqual(['about:blank', 0]);
    expect(await stage.start({ rules: { allowedSchemes: ['file'] } }).ok('navigate', { url: file })).toContain(
      'Private',
    );
  });

  test('a file that the user opened is read, but not those that it links to', async () => {
    await userOpens(pathToFileURL(join(root, 'page.html')).href);
    const user = stage.start();
    await user.refused('forbidden', 'off limits', 'click', 'Next');
    expect(user.replies.join()).not.toContain('Private');
  });

  test("the browser's own page is not read", async () => {
    await userOpens('chrome://version/');
    expect(await stage.start().call('take_snapshot')).toMatchObject({ isError: true, code: 'forbidden' });
  });

  test.each(['config.json', 'bridge.json'])("Pagehand's own %s is not uploaded", async (name) => {
    const home = mkdtempSync(join(root, 'home-'));
    writeFileSync(join(home, name), '{}');
    vi.stubEnv('PAGEHAND_HOME', home);
    onTestFinished(() => vi.unstubAllEnvs());
    await expect(fileToUpload(home, name)).rejects.toThrow('holds settings');
  });

  test('uploads need a chosen folder where the working directory holds the home folder', async () => {
    onTestFinished(() => vi.unstubAllEnvs());
    for (const home of [process.cwd(), join(process.cwd(), 'tests')]) {
      for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
      await expect(fileToUpload(undefined, 'package.json')).rejects.toMatchObject({
        code: 'forbidden',
        message: expect.stringMatching(/home folder.*--files/),
      });
      expect(await fileToUpload('.', 'package.json')).toContain('package.json');
    }
  });

  test('uploads stay inside the folder', async () => {
    const user = stage.start({ files: folder });
    await user.ok('navigate', { url: stage.site.page('<input type="file" aria-label="File">') });
    for (const path of [
      '../outside.txt',
      '../allowed-too.txt',
      join(root, 'outside.txt'),
      'link.txt',
      'up/outside.txt',
      '../missing.txt',
    ])
      await user.refused('forbidden', 'is outside', 'upload', 'File', path);
    await user.refused('forbidden', 'hidden', 'upload', 'File', '.env');
    const chosen = () => stage.evaluate('document.querySelector("input").files[0]?.name');
    expect(await chosen()).toBeUndefined();
    await user.act('upload', 'File', 'ok.txt');
    expect(await chosen()).toBe('ok.txt');
  });
});

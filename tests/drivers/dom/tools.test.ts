import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { TOOLS } from '../../../src/tools/all';
import { specOf } from '../../../src/tools/schema';
import { CASES, runCase } from '../../support/cases';
import { eventually, SCRIPT, useVisitor } from '../../support/in-page';

const page = useVisitor();
const source = readFileSync('dist/pagehand.iife.js', 'utf8');

/** Each of these has its refusal tested below. */
const BEYOND_SCRIPT = /^(dialog-|frame-cross-origin|hover-css|shadow-closed|tab-|upload-)/;

describe('the hard cases, with the script loaded after the page', () => {
  test.each(CASES.filter((name) => !BEYOND_SCRIPT.test(name)))('%s', async (name) => {
    await page.go(`${page.site.origin}/${name}.html`);
    await page.evaluate(`${source};window.agent = new Pagehand({ panel: false }); 0`);
    await runCase(name, page, page.evaluate);
  });
});

describe('what is fetched', () => {
  const fetched = async () =>
    (await page.evaluate(`performance.getEntriesByType('resource').map(({ name }) => name)`))
      .filter((url) => url.includes('/dist/'))
      .map((url) => url.split('/dist/')[1]);

  test('a visitor who asks for nothing gets one file of at most 100 KB gzipped', async () => {
    expect(gzipSync(readFileSync('dist/pagehand.js')).length).toBeLessThanOrEqual(100_000);
    await page.open('<button>Go</button>', `{ model: 'm', baseURL: '/llm' }`);
    await eventually(() => page.evaluate(`Boolean(${page.inPanel('button')})`)).toBe(true);
    await page.click('button');
    expect(await fetched()).toEqual(['pagehand.js']);
    expect(await page.tools.snapshot()).toContain('button Go');
    expect(await fetched()).toContainEqual(expect.stringMatching(/^pagehand\/api-/));
  });

  test('a password that was revealed before the first snapshot stays masked', async () => {
    await page.open(`<input id=word type=password aria-label=Word value=tangerine-9>
      <button onclick="word.type = 'text'">Show</button>`);
    await page.click('button');
    expect(await page.tools.snapshot()).toContain('Word = ••••');
  });

  test('a call says so when the folder is not beside the script', async () => {
    page.site.route('/alone.js', (_, response) => response.end(readFileSync('dist/pagehand.js')));
    await page.go(page.site.page('<script src=/alone.js></script><script>agent = new Pagehand()</script>'));
    expect(await page.call('take_snapshot', {})).toMatchObject({
      isError: true,
      text: expect.stringMatching(/could not load.*folder "pagehand"/),
    });
  });

  test('pagehand.iife.js needs no other file to read, search and act', async () => {
    await page.go(
      page.site.page(`<link rel=stylesheet href=/vendor/flatpickr/dist/flatpickr.css>
        <input id=day aria-label=Day><button onclick="this.after(1)">Go</button>
        <script src=/vendor/flatpickr/dist/flatpickr.js></script><script>flatpickr(day, { now: '2031-03-10' })</script>`),
    );
    await page.evaluate(`${source};window.agent = new Pagehand({ panel: false }); 0`);
    await page.tools.act('click', 'Go');
    await page.tools.ok('search_page', { query: 'Go' });
    await page.tools.act('fill', 'Day', '2031-04-02');
    expect(await page.evaluate('day.value')).toBe('2031-04-02');
  });
});

test('the tools have the same schemas and checks as everywhere else', async () => {
  await page.open('', `{ panel: false, enable: ['evaluate'] }`);
  const offered = TOOLS.filter(({ name }) => !/^(tabs|take_screenshot|page_tool)$/.test(name));
  expect(await page.evaluate('agent.list()')).toEqual(offered.map(specOf));
  expect((await page.call('act', { actions: [] })).text).toMatch(/actions: Too small/);
});

describe('what a page script cannot do', () => {
  test('marks a frame of another origin, and reads one of its own', async () => {
    const inner = page.site.page('<button>Inside</button>');
    await page.open(
      `<iframe src="${inner}"></iframe><iframe src="${inner.replace('127.0.0.1', 'localhost')}"></iframe>`,
    );
    const snapshot = await page.tools.snapshot();
    expect(snapshot.match(/button Inside/g)).toHaveLength(1);
    expect(snapshot).toMatch(/another origin.*extension/);
  });

  test('marks a closed shadow root that is older than the script, and enters a newer one', async () => {
    const seal = (id) => `${id}.attachShadow({ mode: 'closed' }).innerHTML = '<button>In ${id}</button>'`;
    await page.open(`<div id=older></div><div id=newer></div><script>${seal('older')}</script>`);
    await page.evaluate(seal('newer'));
    const snapshot = await page.tools.snapshot();
    expect(snapshot).toMatch(/closed shadow root.*extension.*\n.*In newer/);
    expect(snapshot).not.toContain('In older');
  });

  test.each([
    ['a child', 'li:hover > ul { display: block }'],
    ['a nested rule', 'ul ul { &:is(.md\\:hover\\:x:hover *) { @media (min-width: 1px) { display: block } } }'],
    ['a sibling', 'a:hover + ul { display: block }'],
  ])('refuses a hover that CSS answers, for %s', async (_, rule) => {
    await page.open(`<style>ul ul { display: none } ${rule}</style>
      <ul><li class="md:hover:x"><a href="#1">Products</a><ul><li>Pumps</ul><li><a href="#2">About</a></ul>`);
    await page.tools.refused('unsupported', /CSS :hover.*extension/, 'hover', 'Products');
    await page.tools.act('hover', 'About');
  });

  test.each([
    ['confirm', `log.push(confirm('Delete all?'))`, /confirm dialog.*extension.*Delete all\?/s, [false]],
    ['prompt', `log.push(prompt('Name?'))`, /prompt dialog.*extension/s, [null]],
    ['popup', `log.push(window.open('/other'))`, /popup.*extension/s, [null]],
    [
      'file chooser',
      `log.push(0); Object.assign(document.createElement('input'), { type: 'file' }).click()`,
      /file from disk.*extension/s,
      [0],
    ],
    ['popup by the document', `log.push(open('/other', '', 'width=400'))`, /popup/, [null]],
    ['popup by a form', `log.push(0); document.forms[0].submit()`, /popup/, [0]],
    ['file picker', `log.push(0); document.forms[0][0].showPicker()`, /file from disk/, [0]],
    ['late confirm', `setTimeout(() => log.push(confirm('Sure?')), 100)`, /confirm dialog/, [false]],
  ])('refuses a click that opens a %s, and clicks once', async (_, handler, reason, log) => {
    await page.open(`<script>log = []; own = confirm</script><button onclick="${handler}">Go</button>
      <form target=_blank><input type=file></form>`);
    await page.tools.refused('unsupported', reason, 'click', 'Go');
    expect(await page.evaluate('[log, confirm === own]')).toEqual([log, true]);
  });

  test('tells of an alert', async () => {
    await page.open(`<button onclick="alert('Saved')">Go</button>`);
    expect(await page.tools.act('click', 'Go')).toMatch(/alert.*Saved/s);
  });

  test('refuses a new tab, an upload and another site', async () => {
    await page.open('<a href="/x" target=_blank>Manual</a><input type=file aria-label=Receipt>');
    await page.tools.refused('unsupported', /new tab.*extension/, 'click', 'Manual');
    await page.tools.refused('unsupported', /disk.*extension/, 'upload', 'Receipt', 'a.txt');
    for (const call of [
      ['tabs', { do: 'new' }],
      ['navigate', { url: page.site.other }],
    ])
      expect(await page.call(...call)).toMatchObject({ isError: true, text: expect.stringContaining('extension') });
  });

  test('does not leave a page that has unsaved changes', async () => {
    await page.open(`<a href="/away">Away</a><script>onbeforeunload = (e) => e.preventDefault()</script>`);
    await page.tools.refused('unsupported', 'unsaved changes', 'click', 'Away');
    expect(await page.evaluate('onbeforeunload = null, location.pathname')).not.toBe('/away');
  });
});

test('hides an ignored region, and keeps to the lists of controls', async () => {
  await page.open(
    `<p data-pagehand-ignore>Salary 900</p><div class=danger><button onclick="wiped = 1">Wipe</button><input aria-label=Owner></div><span id=tile>Tile</span>`,
    `{ panel: false, interactiveBlacklist: ['.danger'], interactiveWhitelist: [() => tile] }`,
  );
  const snapshot = await page.tools.snapshot({ hidden: true });
  expect(snapshot).not.toMatch(/Salary|button/);
  expect(snapshot).toContain('clickable Tile]');
  await page.tools.refused('forbidden', 'does not let the agent', 'click', 'Wipe');
  await page.tools.refused('forbidden', 'does not let the agent', 'fill', 'Owner', 'me');
  expect(await page.evaluate(`[window.wiped, document.querySelector('input').value]`)).toEqual([null, '']);
});

test('lets nothing of an ignored region into a name, a search or an extraction', async () => {
  const hide = (text) => `<span data-pagehand-ignore>${text}</span>`;
  await page.open(`<label>Pay ${hide('s3cret')}<input></label><button>Send ${hide('s3cret')}</button>
    <p data-pagehand-ignore><b id=who>s3cret</b></p><input aria-labelledby=who><div>${hide('s3cret')}<input></div>
    <fieldset><legend>For ${hide('s3cret')}</legend><input type=checkbox></fieldset>
    <div contenteditable>Dear ${hide('s3cret')}</div><select><option>One<option data-pagehand-ignore>s3cret</select>
    <table><tr><th>Who<th>Pay<tr><td>Ann<td>${hide('s3cret')}<tr><td>Bo<td>2<tr><td>Cy<td>3</table>
    <div data-pagehand-ignore style="position: fixed; inset: 0"><p style="height: 100%">s3cret</p></div>`);
  const replies = [
    await page.tools.snapshot({ hidden: true }),
    await page.tools.ok('search_page', { query: 'cret' }),
    await page.tools.ok('extract'),
    await page.tools.refused('refused', 'covered', 'click', 'Send'),
  ];
  expect(replies.join('\n')).not.toContain('s3cret');
});

test('sends one change for one edit, and submits on Enter', async () => {
  await page.open(`<script>log = []</script><form onsubmit="log.push('submit'); return false">
    <input aria-label=A onchange="log.push(value)"><input aria-label=B onchange="log.push(value)"><button>Go</button></form>`);
  await page.tools.act('fill', 'A', 'one');
  await page.tools.act('fill', 'B', 'two');
  await page.tools.act('press', undefined, 'x');
  await page.tools.act('press', undefined, 'Enter');
  await page.tools.act('press', undefined, 'Tab');
  expect(await page.evaluate('log')).toEqual(['one', 'two', 'twox', 'submit']);
});

test('changes a passage in a Monaco that has no global, and so pastes late', async () => {
  const vs = '/vendor/monaco-editor/min/vs';
  await page.open(`<div id=box style="height: 200px"></div><script src="${vs}/loader.js"></script><script>
    require.config({ paths: { vs: '${vs}' } });
    ready = new Promise((resolve) => require(['vs/editor/editor.main'], () => {
      editor = monaco.editor.create(box, { value: 'retry:\\n  attempts: 3' });
      resolve(delete window.monaco);
    }))</script>`);
  await page.evaluate('ready');
  await page.tools.act('wait', undefined, 'attempts');
  await page.tools.act('fill', { name: '', role: 'textbox' }, '5', { find: '3' });
  expect(await page.evaluate('editor.getValue()')).toBe('retry:\n  attempts: 5');
});

test('waits for a script that an action fetches', async () => {
  page.site.route('/chunk.js', (_, response) =>
    setTimeout(() => response.end('document.body.append("Three bills")'), 400),
  );
  await page.open(
    `<button onclick="document.head.appendChild(document.createElement('script')).src = '/chunk.js'">Bills</button>`,
  );
  expect(await page.tools.act('click', 'Bills')).toContain('Three bills');
});

test('works in a page that is not UTF-8', async () => {
  const html = `<input type=password aria-label=PIN value=1234>${SCRIPT}<script>agent = new Pagehand({ panel: false })</script>`;
  const headers = { 'content-type': 'text/html; charset=gbk' };
  await page.go(page.site.route('/gbk', (_, response) => response.writeHead(200, headers).end(html)));
  expect(await page.tools.snapshot()).toContain('PIN = ••••]');
});

test('gives no UID twice in a tab', async () => {
  const url = page.site.page(`<button>Pay</button>${SCRIPT}<script>agent = new Pagehand({ panel: false })</script>`);
  await page.go(url);
  const old = await page.tools.uid('Pay');
  await page.go(url, false);
  expect(await page.tools.uid('Pay')).toBeGreaterThan(old);
  await page.tools.refused('stale', 'earlier page', 'click', old);
});

test('keeps to the rules', async () => {
  const rules = { allowedSites: ['127.0.0.1'], secrets: { PIN: { value: 'tulip-88', sites: ['127.0.0.1'] } } };
  await page.open(
    `<input aria-label=Code oninput="echo.textContent = value"><p id=echo></p><a href="${page.site.other}/x">Out</a>`,
    JSON.stringify({ panel: false, rules }),
  );
  expect(await page.tools.act('fill', 'Code', '{{secret:PIN}}')).not.toContain('tulip');
  await page.tools.refused('forbidden', 'not among the sites', 'click', 'Out');
  expect(await page.evaluate('[echo.textContent, location.origin]')).toEqual(['tulip-88', page.site.origin]);

  await page.go(
    page.site.page('<button>Pay</button><script src="/dist/pagehand.iife.js" data-model=m data-read-only></script>'),
  );
  await page.evaluate('window.agent = pagehand; 0');
  await page.tools.refused('forbidden', 'read-only', 'click', 'Pay');
});

test('tells of a download', async () => {
  await page.send('Page.setDownloadBehavior', { behavior: 'deny' });
  page.site.route('/report', (_, response) =>
    response.writeHead(200, { 'content-disposition': 'attachment' }).end('x'),
  );
  await page.open('<a href="/report">Report</a><a href="/report" download="r.txt">Named</a>');
  expect(await page.tools.act('click', 'Named')).toContain('download');
  expect(await page.tools.act('click', 'Report')).toContain('download');
});

test('names a wrong attribute', async () => {
  await page.go(page.site.page('<script src="/dist/pagehand.iife.js" data-model=m data-max-steps=many></script>'));
  await eventually(() => page.faults.join()).toContain('data-max-steps must be a number, not "many"');
});

test('acts on a page that has a variable named navigation', async () => {
  await page.open(
    `<script>var navigation = { open: false }</script><button onclick="this.after('Opened')">Menu</button>`,
  );
  expect(await page.tools.act('click', 'Menu')).toContain('Opened');
});

// The developer's tools that change the browser or write a file.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { useLibrary } from '../../support/library';

const stage = useLibrary();
const files = mkdtempSync(join(tmpdir(), 'pagehand-dev-'));
afterAll(() => rmSync(files, { recursive: true }));
const PHONE = '<meta name="viewport" content="width=device-width">';

async function open(html, options) {
  const user = stage.start({ enable: ['dev'], files, ...options });
  await user.ok('navigate', { url: stage.site.page(html) });
  user.sees = (text) => expect.poll(user.snapshot, { timeout: 30_000 }).toContain(text);
  user.fails = async (tool, input, code, cause) =>
    expect(await user.call(tool, input)).toMatchObject({ isError: true, code, text: expect.stringContaining(cause) });
  return user;
}

/** A page with a service worker that passes every request on, and a button that shows what `/api/stock` gives. */
function withServiceWorker(path) {
  stage.site.route(`${path}worker.js`, (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/javascript' })
      .end('onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))'),
  );
  stage.site.route('/api/stock', (_, response) => response.end('from the server'));
  const ask = `fetch('/api/stock').then((reply) => reply.text(), () => 'unreachable').then((text) => { said.textContent = text })`;
  return stage.site.page(
    `<button onclick="${ask}">Ask</button><p id=said></p><script>navigator.serviceWorker.register('worker.js');
    navigator.serviceWorker.oncontrollerchange = () => { said.textContent = 'Controlled' }</script>`,
    `${path}index.html`,
  );
}

describe('emulate', () => {
  test("holds from the first line of another site's frame and of a popup", async () => {
    const facts = (
      where,
    ) => `<script>document.write('${where}: ' + [navigator.maxTouchPoints > 0, navigator.language, (1.5).toLocaleString(),
      Intl.DateTimeFormat().resolvedOptions().timeZone, matchMedia('(prefers-color-scheme: dark) and (prefers-reduced-motion)').matches,
      /iPhone/.test(navigator.userAgent)].join(' '))</script>`;
    const popup = stage.site.page(PHONE + facts('Popup'));
    const user =
      await open(`${PHONE}${facts('Top')}<iframe src="${stage.foreign.page(facts('Frame'))}"></iframe><a target=_blank href="${popup}">New</a>
      <button onclick="navigator.geolocation.getCurrentPosition(({ coords }) => this.after('At ' + coords.latitude + ' by ' + devicePixelRatio))">Where</button>`);
    const settings = {
      device: 'iphone 15',
      locale: 'de-DE',
      timezone: 'Asia/Tokyo',
      colorScheme: 'dark',
      reducedMotion: true,
      location: '59.44, 24.75',
    };
    expect(await user.ok('emulate', settings)).toContain(
      'Emulating iPhone 15 (touch, pixel ratio 3), 393x659, dark scheme',
    );
    await user.ok('navigate', { url: 'reload' });
    const expected = 'true de-DE 1,5 Asia/Tokyo true true';
    await user.sees(`Top: ${expected}`);
    await user.sees(`Frame: ${expected}`);
    await user.act('click', 'Where');
    await user.sees('At 59.44 by 3');
    await user.act('click', 'New');
    await user.sees(`Popup: ${expected}`);
    await user.ok('emulate', { reset: true });
    expect(await user.ok('navigate', { url: 'reload' })).toMatch(/Popup: false en\S* 1\.5 \S+ false false/);
  });

  test('holds in a window that a script opens, and its closing is told', async () => {
    const popup = stage.site.page(`<button onclick="window.close()">Done</button>
      <script>document.write(Intl.DateTimeFormat().resolvedOptions().timeZone + ' ' + navigator.language)</script>`);
    const user = await open(`<button onclick="window.open('${popup}')">New</button>`);
    await user.ok('emulate', { timezone: 'Asia/Tokyo', locale: 'de-DE' });
    await user.act('click', 'New');
    await user.sees('Asia/Tokyo de-DE');
    await user.act('click', 'Done');
    await user.sees('New');
    await user.snapshot();
    expect(user.replies.join()).toMatch(/Tab \d+ closed/);
  });

  test('says what changed, and what makes the page overflow', async () => {
    const user =
      await open(`${PHONE}<style>@media (max-width: 600px) { nav { display: none } }</style><nav>Archive</nav>
      <div style="overflow: auto"><div style="width: 3000px">Scrolls by itself</div></div><table class="prices" width=700><td>Price</table>`);
    const reply = await user.ok('emulate', { viewport: '390x844' });
    expect(reply).toMatch(/overflows sideways: it is 708 px wide in 390\. "table\.prices" sticks out/);
    expect(reply).toContain('- Archive');
    expect(await user.ok('emulate', { viewport: '900x800' })).not.toContain('overflows');
    await user.ok('navigate', {
      url: stage.site.page('<button onclick="this.after(` Pressed`)" style="margin: 300px 700px">Press</button>'),
    });
    expect(await user.ok('emulate', { device: 'Pixel 5' })).toContain('laid out 980 px wide');
    expect(await user.act('click', 'Press')).toContain('Pressed');
  });

  test('refuses what is no setting, and then changes nothing', async () => {
    const user = await open('Page');
    await user.fails('emulate', { device: 'iFone 15' }, 'input', 'The nearest are iPhone 15');
    await user.fails('emulate', { colorScheme: 'dark', timezone: 'Mars/Base' }, 'input', 'is not a time zone');
    await user.fails('emulate', { locale: 'not a locale' }, 'input', 'is not a locale');
    await user.fails('emulate', { location: '91,0' }, 'input', 'is not a latitude');
    await user.fails('emulate', { viewport: '99999x10' }, 'input', 'is not a viewport');
    expect(await user.ok('emulate')).toBe('Emulating nothing.');
  });
});

test("offline and mocks reach a service worker's requests", async () => {
  const user = await open('First');
  await user.ok('navigate', { url: withServiceWorker('/app/') });
  await user.sees('Controlled');
  for (const [tool, input, shown] of [
    ['emulate', { offline: true }, 'unreachable'],
    ['emulate', { reset: true }, 'from the server'],
    ['mock', { url: '/api/stock', body: 'from the mock' }, 'from the mock'],
    ['mock', { reset: true }, 'from the server'],
  ]) {
    await user.ok(tool, input);
    await user.act('click', 'Ask');
    await user.sees(shown);
  }
});

describe('mock', () => {
  test('answers by method, across origins, fails and delays, and the reply says so', async () => {
    const api = stage.foreign.page('real', '/api/cart');
    const send = (
      method,
    ) => `fetch('${api}?n=1', { method: '${method}', headers: { 'x-app': '1' }, credentials: 'include' })
      .then(async (reply) => reply.status + await reply.text(), () => 'failed').then((text) => this.after('${method} ' + text))`;
    const user =
      await open(`<button onclick="${send('PUT')}">Put</button><button onclick="${send('DELETE')}">Delete</button>
      <button onclick="fetch('/slow?ms=0').then((reply) => reply.text()).then((text) => this.after('Late ' + text))">Late</button>`);
    await user.ok('mock', { url: '**/api/*', fail: true });
    await user.ok('mock', { url: '**/api/cart', method: 'put', status: 499, body: 'ü' });
    await user.ok('mock', { url: '/slow', delay: 50 });
    for (const [button, shown] of [
      ['Put', 'PUT 499ü'],
      ['Delete', 'DELETE failed'],
      ['Late', 'Late ok'],
    ]) {
      await user.act('click', button);
      await user.sees(shown);
    }
    expect(user.replies.join()).toMatch(
      /A mock answered PUT "\/api\/cart" with 499.*A mock failed DELETE.*A mock delayed GET/s,
    );
    expect(await user.ok('read_logs')).toContain('499 (mock)');
    expect(stage.foreign.hits).toEqual([]);
    await user.fails('mock', { url: '/api' }, 'input', 'Say what the mock does');
  });

  test('is named in the logs when it answers before a busy page has told of the request', async () => {
    const user = await open(`<button onclick="fetch('/api/cart').then((reply) => this.after('Got ' + reply.status))
      for (const end = Date.now() + 300; Date.now() < end; );">Load</button>`);
    await user.ok('mock', { url: '/api/cart', status: 503 });
    await user.act('click', 'Load');
    await user.sees('Got 503');
    expect(await user.ok('read_logs')).toContain('/api/cart 503 (mock)');
  });

  test("lifts none of the user's rules", async () => {
    const blocked = stage.foreign.page('Blocked');
    const secrets = { KEY: { value: 'Dummy-key-77', sites: [stage.site.origin] } };
    const user = await open(`<a href="${blocked}">Away</a>`, { rules: { blockedSites: ['localhost'], secrets } });
    await user.ok('mock', { url: blocked, status: 200 });
    await user.refused('forbidden', 'the user has blocked', 'click', 'Away');
    const login = stage.site.page('The real form');
    await user.ok('mock', { url: login, body: '<input aria-label="Key">' });
    expect(await user.ok('navigate', { url: login })).toMatch(/A mock did not answer.*The real form/s);
    await (await open('Page', { rules: { readOnly: true } })).fails(
      'mock',
      { url: '**', status: 500 },
      'forbidden',
      'read-only',
    );
  });
});

test('a trace names the slow paint, shift, interaction and task', async () => {
  const user =
    await open(`<div id=banner></div><h1>Bicycles for the town</h1><button onclick="crunch()">Sort</button><script>
    function crunch() { for (const end = performance.now() + 300; performance.now() < end; ); }
    new PerformanceObserver(() => { banner.style.height = '300px'; banner.textContent = 'Sale' }).observe({ type: 'largest-contentful-paint' })</script>`);
  await user.fails('trace', { do: 'stop' }, 'input', 'No trace is being recorded');
  await user.ok('trace', { do: 'start' });
  await user.ok('navigate', { url: 'reload' });
  await user.sees('Sale');
  const { data: load } = await user.call('trace', { do: 'stop', file: 'load.json' });
  expect(load.lcp).toMatchObject({ element: expect.stringMatching(/H1/i) });
  expect(load.cls).toBeGreaterThan(0);
  await user.ok('trace', { do: 'start' });
  await user.act('click', 'Sort');
  const { data: click, text } = await user.call('trace', { do: 'stop', file: 'click.json' });
  expect(click.interaction.ms).toBeGreaterThanOrEqual(290);
  expect(text).toMatch(/ms in onclick at \/page-\d+\.html:1/);
  expect(JSON.parse(readFileSync(join(files, 'click.json'), 'utf8')).traceEvents.length).toBeGreaterThan(10);
});

test('cookies and local storage come back from a file, also of a site that is no longer open', async () => {
  const user = await open(`<script>document.cookie = 'sid=41'; localStorage.draft = 'Half "written"'</script>`);
  await user.ok('navigate', { url: stage.foreign.page('<input type=file aria-label="File">') });
  await user.ok('storage', { do: 'save', file: 'login.json' });
  await user.refused('forbidden', 'holds cookies', 'upload', 'File', 'login.json');
  expect(JSON.parse(readFileSync(join(files, 'login.json'), 'utf8'))).toEqual({
    cookies: [
      {
        name: 'sid',
        value: '41',
        domain: '127.0.0.1',
        path: '/',
        expires: -1,
        httpOnly: false,
        secure: false,
        sameSite: 'Lax',
      },
    ],
    origins: [{ origin: stage.site.origin, localStorage: [{ name: 'draft', value: 'Half "written"' }] }],
  });
  expect((await user.call('tabs', { do: 'list' })).tabs).toHaveLength(1);
  const show = `<script>document.write(document.cookie + ' ' + localStorage.draft); localStorage.clear(); document.cookie = 'sid=; max-age=0'</script>`;
  await user.ok('navigate', { url: stage.site.page(show) });
  expect(await user.ok('storage', { do: 'load', file: 'login.json' })).toContain(
    'Loaded 1 cookie and the local storage of 1 site',
  );
  expect(await user.ok('navigate', { url: 'reload' })).toContain('sid=41 Half "written"');
  await user.pagehand.close();
  await (await open(show, { storageState: join(files, 'login.json') })).sees('sid=41 Half "written"');
});

test('a file is written only where uploads may come from, and never over another kind', async () => {
  writeFileSync(join(files, 'package.json'), '{"name": "shop"}');
  const user = await open('<p style="break-after: page">One<p>Two');
  expect(await user.ok('pdf', { file: 'sheet' })).toBe(`Printed 2 pages to ${join(files, 'sheet.pdf')}`);
  await user.fails('pdf', { file: '../outside.pdf' }, 'forbidden', 'is outside');
  await user.fails('storage', { do: 'save', file: 'package.json' }, 'input', 'another kind of file');
  await user.fails('storage', { do: 'load', file: 'package.json' }, 'input', 'is not a storageState file');
  expect(readFileSync(join(files, 'package.json'), 'utf8')).toBe('{"name": "shop"}');
});

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { useLibrary } from '../../support/library';

const stage = useLibrary();
const json =
  (status, body, headers = {}) =>
  (_, response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

async function open(html, options) {
  const user = stage.start({ enable: ['dev'], ...options });
  await user.ok('navigate', { url: stage.site.page(html) });
  return user;
}

/** All entries, once they hold `text`. */
const logged = (user, text) =>
  vi.waitFor(async () => {
    const logs = await user.ok('read_logs', { kind: 'all' });
    expect(logs).toContain(text);
    return logs;
  }, 30_000);

test('problems come first, once each, with their count and place, also from a page that was left', async () => {
  stage.site.route('/api/cart', json(500, { error: 'no_such_table' }));
  const next = stage.site.page('Next').replace(stage.site.origin, stage.site.other);
  const user = await open(`<script>console.log('Started %s', 'well', { items: [1], name: 'a' })
    for (let n = 0; n < 3; n++) console.warn('Slow list')
    new Worker(URL.createObjectURL(new Blob(['console.error("From a worker")'])))
    fetch('/api/cart').then((reply) => reply.text()).then(() => { throw new TypeError('cart is null') })</script>
    <img src="/missing.png"><a href="${next}">On</a>`);
  for (const text of ['cart is null', 'From a worker']) await logged(user, text);
  await user.act('click', 'On');
  const logs = await user.ok('read_logs');
  expect(logs).toMatch(/warning: Slow list \(3 times\) at \/page-\d+\.html:2:\d+/);
  expect(logs).toMatch(/error: Uncaught \(in promise\) TypeError: cart is null at \/page-\d+\.html:4:\d+/);
  expect(logs).toMatch(/missing\.png 404.*log: Started well \{items: Array\(1\), name: "a"\}/s);
  expect(logs.match(/cart is null| 404\b/g)).toHaveLength(2);
  expect(await user.ok('read_logs', { id: Number(/#(\d+) GET \S+cart 500/.exec(logs)[1]) })).toContain('no_such_table');
  expect(await user.ok('read_logs')).not.toContain('Slow list');
  expect(await user.ok('read_logs', { query: 'slow LIST' })).toContain('Slow list');
});

test('a place is the one in the source that the script was built from', async () => {
  const map = { version: 3, sources: ['../src/cart.ts'], names: [], mappings: 'AAyCE' };
  stage.site.route('/assets/app.js.map', json(200, map));
  stage.site.route('/assets/app.js', (_, response) => response.end('null.total\n//# sourceMappingURL=app.js.map'));
  await logged(await open('<script src="/assets/app.js"></script>'), 'at /src/cart.ts:42:3');
});

test('a flood neither pushes out an error nor outgrows the budget', async () => {
  stage.site.route(
    '/api/big',
    json(
      200,
      Array.from({ length: 20_000 }, (_, id) => ({ id })),
    ),
  );
  const user =
    await open(`<script>console.error('The first fault'); for (let n = 0; n < 1500; n++) console.log('Tick ' + n)
    fetch('/api/big').then((reply) => reply.json()).then(() => console.log('Loaded'))</script>`);
  const logs = await logged(user, 'Loaded');
  expect(logs).toMatch(/The first fault.*entries are no longer kept/s);
  const body = await user.ok('read_logs', { id: Number(/#(\d+) GET \S+big/.exec(logs)[1]) });
  expect(body).toContain('Received, the beginning of');
  for (const text of [logs, body]) expect(text.length).toBeLessThan(12_000);
});

test('no credential is in the logs or the HAR file, however it travels', async ({ onTestFinished }) => {
  const folder = mkdtempSync(join(tmpdir(), 'pagehand-har-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const values = {
    typed: 'hunter2-Zq',
    bearer: 'Bear3rValue77',
    cookie: 'C00kieValue',
    issued: 'Issu3dValue',
    key: 'K3yValue',
    part: 'P4rtValue',
  };
  stage.site.route(
    '/api/login',
    json(200, { author: 'Ann', code: 'WELCOME', accessToken: values.issued, echo: values.cookie }),
  );
  const user = await open(
    `<label>Word <input type="password" oninput="fetch('/api/check?w=' + this.value)"></label><button>Send</button><script>
    document.cookie = 'id=' + atob('${btoa(values.cookie)}');
    const [bearer, key, part] = ${JSON.stringify([values.bearer, values.key, values.part].map((each) => btoa(each)))}.map(atob);
    document.querySelector('button').onclick = async () => {
      const form = new FormData(); form.set('client_secret', part); form.set('w', document.querySelector('input').value); form.set('team', 'Nightshift');
      await (await fetch('/api/login?api_key=' + key, { method: 'POST', headers: { authorization: 'Bearer ' + bearer }, body: form })).text();
      console.log('Sent with', bearer);
    }</script>`,
    { har: join(folder, 'session.har') },
  );
  await user.act('type', 'Word', values.typed);
  await user.act('click', 'Send');
  const logs = await logged(user, 'Sent with');
  const request = await user.ok('read_logs', { id: Number(/#(\d+) POST/.exec(logs)[1]), headers: true });
  await user.pagehand.close();
  const har = readFileSync(join(folder, 'session.har'), 'utf8');
  for (const text of [logs + request, har]) {
    expect([...Object.values(values), 'hunt'].filter((value) => text.includes(value))).toEqual([]);
    expect(text).toMatch(/Nightshift.*Ann.*WELCOME/s);
  }
  const posted = JSON.parse(har).log.entries.find(({ request }) => request.method === 'POST');
  expect(posted.response).toMatchObject({ status: 200, content: { mimeType: 'application/json' } });
});

test('the group is off by default, and read_logs can be enabled alone', async () => {
  const names = (enable) =>
    stage
      .start({ enable })
      .pagehand.list()
      .map(({ name }) => name);
  expect(names(['read_logs']).filter((name) => !names([]).includes(name))).toEqual(['read_logs']);
  const { encode } = await import('gpt-tokenizer');
  const added = stage
    .start({ enable: ['dev'] })
    .pagehand.list()
    .filter(({ name }) => !names([]).includes(name));
  const schemas = added.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
    annotations: { readOnlyHint: false },
  }));
  expect(encode(JSON.stringify(schemas)).length).toBeLessThanOrEqual(700);
});

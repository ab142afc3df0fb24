import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import WebSocket, { WebSocketServer } from 'ws';
import { formatCode, newKey, parseCode } from '../../src/bridge/pairing';
import { PROTOCOL } from '../../src/bridge/protocol';
import { enterCode, newPairing } from '../support/bridge';
import { launchExtension, until } from '../support/extension';
import { startMcp } from '../support/mcp';
import { act, startModel } from '../support/model';
import { freePort } from '../support/processes';
import { serve } from '../support/site';

let browser, site, pairing;
const clients = [];
const connect = async (...flags) => clients[clients.push(await pairing.client(...flags)) - 1];
const counter = (title = 'Counter') =>
  site.page(`<title>${title}</title><button onclick="out.value++">Add</button> <output id=out>0</output>`);

beforeAll(async () => {
  [browser, site, pairing] = await Promise.all([launchExtension(), serve(), newPairing()]);
  await browser.configure({ sites: { [site.origin]: 'always' } });
  await enterCode(browser, pairing.code);
});
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));
afterAll(async () => {
  await browser?.close();
  site?.close();
});

describe('who may connect', () => {
  /** The status of the upgrade, or the code with which the hub then closes. */
  async function dial(headers, ...messages) {
    const socket = new WebSocket(`ws://127.0.0.1:${pairing.port}`, { headers });
    const heard = [];
    socket.on('open', () => socket.send(JSON.stringify(messages.shift())));
    socket.on('message', (data) => {
      heard.push(JSON.parse(data));
      socket.send(JSON.stringify(messages.shift()));
    });
    const outcome = await new Promise((resolve) => {
      socket.on('unexpected-response', (_, { statusCode }) => resolve(statusCode)).on('close', resolve);
    });
    return { outcome, heard };
  }

  test('a web page is refused', async () => {
    await (await connect()).ok('tabs', { do: 'list' });
    const page = await browser.open(site.page('<h1>A stranger</h1>'));
    const outcome = await page.evaluate(
      (port) =>
        new Promise((resolve) => {
          const socket = new window.WebSocket(`ws://127.0.0.1:${port}`);
          socket.onopen = () => resolve('open');
          socket.onerror = () => resolve('refused');
        }),
      pairing.port,
    );
    expect(outcome).toBe('refused');
    expect((await dial({ origin: site.origin })).outcome).toBe(403);
    expect((await dial({ origin: 'null' })).outcome).toBe(403);
    expect((await dial({ host: `rebound.example:${pairing.port}` })).outcome).toBe(403);
    expect(await page.evaluate('typeof globalThis.chrome?.runtime')).toBe('undefined');
  });

  test('a client or an extension without the key is refused, and never hears the key', async () => {
    await (await connect()).ok('tabs', { do: 'list' });
    for (const headers of [{}, { origin: browser.origin }]) {
      const { outcome, heard } = await dial(headers, { protocol: PROTOCOL, nonce: 'n' }, { proof: Array(32).fill(0) });
      expect(outcome).toBe(4001);
      expect(heard.map(Object.keys)).toEqual([['nonce', 'proof']]);
    }
    const stranger = await (await newPairing(pairing.port)).client();
    clients.push(stranger);
    expect(await stranger.call('tabs', { do: 'list' })).toMatchObject({
      isError: true,
      text: expect.stringContaining('another pairing'),
    });
  });

  test('a listener without the key gets nothing from the extension', async () => {
    const server = createServer((_, response) => response.end());
    const sockets = new WebSocketServer({ server });
    const heard = [];
    sockets.on('connection', (socket) =>
      socket.on('message', (data) => {
        heard.push(Object.keys(JSON.parse(data)).join());
        socket.send(JSON.stringify({ nonce: 'n', proof: Array(32).fill(0) }));
        socket.send(JSON.stringify({ client: 1, message: { type: 'request', id: 1, method: 'version', args: [] } }));
      }),
    );
    await once(server.listen(pairing.port, '127.0.0.1'), 'listening');
    await browser.settings.shows('The code does not match');
    for (const socket of sockets.clients) socket.terminate();
    server.closeAllConnections();
    await once(server.close(), 'close');
    expect(new Set(heard)).toEqual(new Set(['protocol,nonce']));
  });

  test('with no pairing, a call says how to pair', async () => {
    const mcp = await startMcp(['--extension']);
    clients.push(mcp);
    expect((await mcp.client.listTools()).tools.map(({ name }) => name)).toContain('act');
    expect((await mcp.call('take_snapshot')).text).toContain('pagehand pair');
  });

  test('another program on the port is named', async () => {
    const other = await serve();
    onTestFinished(() => other.close());
    const client = await (await newPairing(Number(new URL(other.origin).port))).client();
    clients.push(client);
    expect((await client.call('take_snapshot')).text).toContain('is held by another program');
  });

  test('a code is read as people paste it', async () => {
    const made = { port: await freePort(), key: newKey() };
    expect(parseCode(` ${formatCode(made).toLowerCase().replaceAll('-', ' – ')}\r\n`)).toEqual(made);
    expect(parseCode(formatCode(made).slice(0, -6))).toBeUndefined();
  });
});

test('pair and doctor see the extension', async () => {
  expect(await pairing.command('pair')).toMatchObject({ code: 0, stdout: `${pairing.code}\n` });
  expect((await pairing.command('doctor')).stdout).toMatch(/bridge.*Extension [\d.]+ is connected/i);
});

test('clients share the bridge, each with tabs of its own, and outlive the one that listened', async () => {
  const first = await connect();
  await first.ok('navigate', { url: counter('First') });
  const second = await connect();
  await second.ok('navigate', { url: counter('Second') });
  const add = await second.uid('Add');
  await Promise.all([first.act('click', 'Add'), second.act('click', add)]);

  const list = await first.ok('tabs', { do: 'list' });
  expect(list).not.toContain('Second');
  const id = Number(/(\d+) \(current\): First/.exec(list)[1]);
  expect((await second.call('tabs', { do: 'select', id })).text).toContain('Another agent');
  expect((await second.call('tabs', { do: 'close', id })).isError).toBe(true);

  process.kill(first.mcp.pid, 'SIGKILL');
  await until(async () => !(await second.call('tabs', { do: 'list' })).isError);
  expect(await second.act('click', add)).toMatch(/^\+.*2/m);
});

test('an action in flight when the service worker stops is reported as unknown, and not sent again', async () => {
  let orders = 0;
  const order = site.route('/order', () => orders++);
  const client = await connect();
  await client.ok('navigate', { url: site.page(`<button onclick="fetch('${order}')">Order</button>`) });
  const uid = await client.uid('Order');
  const click = client.call('act', {
    actions: [
      { do: 'click', uid },
      { do: 'wait', value: 'Never comes' },
    ],
  });
  await until(() => orders);
  await browser.stopWorker();
  expect(await click).toMatchObject({ isError: true, text: expect.stringContaining('unknown whether it took effect') });

  const page = await client.snapshot();
  expect(page).toContain('The extension has restarted. Your tabs are as they were');
  expect(await client.uid('Order')).toBeGreaterThan(uid);
  await client.refused('stale', 'earlier page', 'click', uid);
  expect(orders).toBe(1);
});

test('the side panel shows the live state, and can send a client away', async () => {
  const panel = await browser.openPanel();
  onTestFinished(() => panel.close());
  await panel.shows('No client is running');
  const client = await connect();
  await client.ok('navigate', { url: counter('Held by the client') });
  await panel.shows('Held by the client');

  const waiting = client.call('act', { actions: [{ do: 'wait', value: 'Never comes' }] });
  await panel.click('Stop and disconnect tests');
  expect((await waiting).text).toContain('The user has disconnected this client');
  expect((await client.call('take_snapshot')).text).toContain('The user has disconnected this client');
  await until(async () => !(await browser.debugged()).length);
  process.kill(client.mcp.pid, 'SIGKILL');
  await panel.shows('No client is running');
});

test('a site is asked about in a window: once, never', async () => {
  const client = await connect();
  const url = counter().replace(site.origin, site.other);
  const answer = async (choice) => {
    const question = await browser.find('/approve.html');
    await question.shows(site.other);
    await question.click(choice);
  };
  await Promise.all([client.ok('navigate', { url }), answer('Allow once')]);
  const page = await browser.find(url);
  await client.act('click', 'Add');
  await client.act('click', 'Add');
  await client.close();

  const next = await connect();
  const [refusal] = await Promise.all([next.call('navigate', { url }), answer('Never allow')]);
  expect(refusal).toMatchObject({ code: 'forbidden', text: expect.stringContaining('does not allow reading') });
  expect((await next.call('navigate', { url })).text).toContain('the user has blocked');
  expect(await page.evaluate('out.value')).toBe('2');
  await browser.configure({ sites: { [site.origin]: 'always' } });
  expect(await next.ok('navigate', { url: counter() })).toContain('Add');
});

test("a client's own rules hold", async () => {
  const client = await connect('--read-only');
  await client.ok('navigate', { url: counter() });
  await client.refused('forbidden', 'read-only', 'click', 'Add');
});

test('run --extension does a task with the logins of the browser', async () => {
  await browser.open(site.page('<script>document.cookie = "user=ann"</script>'));
  const url = site.page(
    '<button onclick="this.after(greeting + document.cookie)">Greet</button><script>greeting = "Hello "</script>',
  );
  const model = await startModel([
    (turn) => act({ do: 'click', uid: turn.uid('Greet') }),
    (turn) => `DONE: ${/Hello user=\w+/.exec(turn.latest)}`,
  ]);
  onTestFinished(() => model.close());
  const args = ['--extension', '--yes', '--url', url, ...model.flags];
  expect(await pairing.command('run', 'Greet me', ...args)).toMatchObject({ code: 0, stdout: 'Hello user=ann\n' });
  expect(await browser.debugged()).toEqual([]);
});

test('the tool commands and replay reach the browser too', async () => {
  const url = counter('From the shell');
  onTestFinished(() => pairing.command('close'));
  const [, uid] = /\[(\d+):button Add/.exec((await pairing.command('open', url, '--extension')).stdout);
  expect((await pairing.command('click', uid)).code).toBe(0);
  expect(await (await browser.find(url)).evaluate('out.value')).toBe('1');

  const flow = join(pairing.env.PAGEHAND_HOME, 'flow.yaml');
  const steps = [
    { do: 'open', value: `${url}?replay` },
    { do: 'click', on: { role: 'button', name: 'Add' } },
    { do: 'close_tab', value: 2 },
  ];
  writeFileSync(flow, JSON.stringify({ version: 1, steps }));
  expect((await pairing.command('replay', flow, '--extension')).stderr).toContain('there are not that many tabs');
  expect(await (await browser.find('?replay')).evaluate('out.value')).toBe('1');
});

test('a client goes on after the browser restarts', async () => {
  const client = await connect();
  await client.ok('navigate', { url: counter() });
  const uid = await client.uid('Add');
  await browser.quit();
  browser = await launchExtension({ profile: browser.profile });
  expect(await client.ok('navigate', { url: counter() })).toContain('You hold no tab now');
  expect(await client.uid('Add')).toBeGreaterThan(uid);
  expect(await client.act('click', 'Add')).toMatch(/^\+.*1/m);
});

// Needs chromedriver and openssl on the PATH. With SELENIUM_JAR, the path of a Grid 4 server, that is tried too.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { browserPath } from '../../src/drivers/cdp/find-browser';
import { LOOPBACK_ONLY, startChromium } from '../support/chromium';
import { freePort } from '../support/processes';
import { uidIn, useShell } from '../support/shell';
import { serve } from '../support/site';
import { startServer } from './support/process';

const site = await serve();
afterAll(() => site.close());
const shell = useShell();

const signed = [];
site.route('/sign', (request, response) => {
  signed.push(new URL(request.url, site.origin).searchParams.get('name'));
  response.end('Signed');
});
const url = site.page(
  '<form action="/sign" onsubmit="return confirm(`Sure?`)"><input name="name" aria-label="Name"><button>Sign</button></form>',
);
shell.write(
  'sign.yaml',
  `version: 1
steps:
  - { do: open, value: "${url}" }
  - { do: fill, on: { role: textbox, name: Name }, value: "{{name}}" }
  - { do: click, on: { role: button, name: Sign } }
  - { do: accept, expect: { text: Signed } }`,
);
shell.write('rows.csv', 'name\nAnn\nBob\nCy\n');

async function expectBatch(flags, env = {}) {
  signed.length = 0;
  const args = ['replay', 'sign.yaml', '--data', 'rows.csv', '--restart', '--concurrency', 2, ...flags];
  const { code, err } = await shell.start(args, { env }).ended;
  expect(code, err).toBe(0);
  expect(signed.sort()).toEqual(['Ann', 'Bob', 'Cy']);
}

const { SELENIUM_JAR } = process.env;
const servers = {
  chromedriver: {
    command: (port) => ['chromedriver', `--port=${port}`],
    sessions: async (grid) => (await (await fetch(`${grid}/sessions`)).json()).value,
  },
  ...(SELENIUM_JAR && {
    'Selenium Grid': {
      command: (port) => [
        ...['java', '-jar', SELENIUM_JAR, 'standalone', '--host', '127.0.0.1', '--port', `${port}`],
        ...[
          '--selenium-manager',
          'false',
          '--detect-drivers',
          'false',
          '--driver-configuration',
          'display-name=chrome',
        ],
        ...[`webdriver-executable=${execFileSync('which', ['chromedriver']).toString().trim()}`, 'max-sessions=2'],
        'stereotype={"browserName":"chrome"}',
      ],
      sessions: async (grid) =>
        (await (await fetch(`${grid}/status`)).json()).value.nodes[0].slots.filter(({ session }) => session),
    },
  }),
};

describe.each(Object.keys(servers))('--grid with %s', async (name) => {
  const { command, sessions } = servers[name];
  const port = await freePort();
  const grid = `http://127.0.0.1:${port}`;
  afterAll(await startServer(command(port), `${grid}/status`, { env: { ...process.env, SE_OFFLINE: 'true' } }));
  const args = [...LOOPBACK_ONLY, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
  const asking = (binary) => [
    '--grid',
    grid,
    '--grid-capabilities',
    JSON.stringify({ 'goog:chromeOptions': { binary, args } }),
  ];
  const flags = asking(await browserPath());
  const expectSessions = (count) => vi.waitFor(async () => expect(await sessions(grid)).toHaveLength(count), 20_000);

  test('runs a batch, and gives its sessions back', async () => {
    await expectBatch(flags);
    await expectSessions(0);
  });

  test('holds a session between commands', async () => {
    const page = await shell.ok('open', url, ...flags);
    await expectSessions(1);
    expect(await shell.ok('fill', uidIn(page, 'Name'), 'Dee')).toContain('= Dee]');
    await shell.ok('close');
    await expectSessions(0);
  });

  test.runIf(name === 'chromedriver')('says why it gave no browser', async () => {
    const { code, err } = await shell.run('snapshot', url, ...asking('/no/such/chrome'));
    expect([code, err]).toEqual([4, expect.stringMatching(/gave no browser.*no chrome binary/)]);
  });
});

test('--cdp reaches a wss:// endpoint with its headers, and never prints them', async ({ onTestFinished }) => {
  const subject = ['-subj', '/CN=127.0.0.1', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const files = ['-keyout', 'key.pem', '-out', 'cert.pem'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject, ...files], {
    cwd: shell.cwd,
    stdio: 'ignore',
  });
  const chromium = await startChromium();
  onTestFinished(chromium.close);
  const inner = new URL((await (await fetch(`${chromium.endpoint}/json/version`)).json()).webSocketDebuggerUrl);

  // What a hosted browser does: check the key, and pass the socket on.
  const host = createServer({ key: shell.read('key.pem'), cert: shell.read('cert.pem') }).listen(0, '127.0.0.1');
  onTestFinished(() => void host.close());
  host.on('upgrade', ({ headers }, socket) => {
    if (headers.authorization !== 'Bearer right-key') return socket.end('HTTP/1.1 401 Unauthorized\r\n\r\n');
    const browser = connect(Number(inner.port), inner.hostname);
    const lines = Object.entries({ ...headers, host: inner.host }).map((pair) => pair.join(': '));
    browser.write([`GET ${inner.pathname} HTTP/1.1`, ...lines, '', ''].join('\r\n'));
    socket
      .on('error', () => browser.destroy())
      .pipe(browser.on('error', () => socket.destroy()))
      .pipe(socket);
  });
  await once(host, 'listening');
  const cdp = ['--cdp', `wss://127.0.0.1:${host.address().port}/?token=in-the-address`];
  const env = { NODE_EXTRA_CA_CERTS: join(shell.cwd, 'cert.pem') };

  await expectBatch([...cdp, '--cdp-header', 'Authorization: Bearer right-key'], env);
  await expectBatch(cdp, { ...env, PAGEHAND_CDP_HEADERS: 'X-Team: a\nAuthorization: Bearer right-key' });
  const { code, err } = await shell.start(['snapshot', url, ...cdp, '--cdp-header', 'Authorization: wrong-key'], {
    env,
  }).ended;
  expect([code, err]).toEqual([4, expect.stringContaining('401')]);
  expect(err).not.toMatch(/wrong-key|in-the-address/);
});

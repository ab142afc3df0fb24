// Starting and reaching a browser on machines unlike this one. Shell scripts stand in for their browsers.
import { once } from 'node:events';
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { browserPath } from '../../../src/drivers/cdp/find-browser';
import { browserFlags } from '../../../src/drivers/cdp/flags';
import { prepareProfile } from '../../../src/drivers/cdp/profile';
import { startChromium } from '../../support/chromium';
import { useShell } from '../../support/shell';

const shell = useShell();
const page = shell.write(
  'page.html',
  `<script>document.write('Mouse: ' + matchMedia('(hover: hover) and (pointer: fine)').matches)</script>`,
);
const run = (env, ...args) => shell.start(args, { env }).ended;

function script(name, body) {
  const path = join(shell.cwd, shell.write(name, `#!/bin/sh\n${body}\n`));
  chmodSync(path, 0o755);
  return path;
}

test("a user's list of features adds to ours", () => {
  const lists = browserFlags(false, ['--disable-features=Mine']).filter((flag) =>
    flag.startsWith('--disable-features'),
  );
  expect(lists).toEqual([expect.stringMatching(/=Translate,.*,Mine$/)]);
});

test('a profile that was made with the real keychain goes on using it', () => {
  const [fresh, used] = [join(shell.cwd, 'fresh'), join(shell.cwd, 'used')];
  mkdirSync(join(used, 'Default'), { recursive: true });
  prepareProfile(fresh);
  expect(prepareProfile(fresh)).toContain('--use-mock-keychain');
  expect(prepareProfile(used)).not.toContain('--use-mock-keychain');
});

test('with a home that cannot be written, the browser starts, has a mouse, and saves elsewhere', async () => {
  // Not even root can make a folder inside a file. A working directory that held the home would give no pages.
  const HOME = join(import.meta.filename, 'home');
  const env = { HOME, PAGEHAND_HOME: join(HOME, '.pagehand'), XDG_CONFIG_HOME: '' };
  try {
    expect((await run(env, 'open', page)).out).toContain('Mouse: true');
    const { out } = await run(env, 'screenshot');
    expect(out).toContain(shell.temporary);
  } finally {
    await run(env, 'close');
  }
  expect((await run(env, 'snapshot', page, '--profile', 'work')).err).toMatch(/cannot be written.*PAGEHAND_HOME/);
});

describe.skipIf(process.platform === 'win32')('on Ubuntu', () => {
  test('a denied sandbox is named with its remedies, whatever is logged after it', async () => {
    const CHROME_PATH = script(
      'denied',
      `echo '[1:1:FATAL:zygote_host_impl_linux.cc(132)] No usable sandbox! If you are running on Ubuntu 23.10+' >&2
      for n in $(seq 40); do echo "#$n 0x55d0 base::debug::StackTrace::StackTrace()" >&2; done; exit 133`,
    );
    const { code, out } = await run({ CHROME_PATH }, 'doctor');
    expect(code).toBe(1);
    expect(out).toMatch(/✗ browser .*\(No usable sandbox!.*apparmor_restrict_unprivileged_userns=0/);
  });

  test('a snap gets a profile that it can reach, and one that it cannot is refused', async () => {
    const common = join(shell.cwd, 'snap/chromium/common');
    mkdirSync(join(shell.cwd, 'bin'));
    const snap = script('bin/snap', `echo "$@" > "$HOME/flags"; exec '${await browserPath()}' "$@"`);
    const env = { CHROME_PATH: join(shell.cwd, 'bin/chromium') };
    symlinkSync(snap, env.CHROME_PATH);
    expect((await run(env, 'doctor')).out).toMatch(/✓ browser .*It is a snap/);
    expect(shell.read('flags')).toContain(`--user-data-dir=${common}/pagehand-profile-`);
    expect(readdirSync(common)).toEqual([]);
    expect((await run(env, 'snapshot', page, '--profile', 'work')).err).toContain(`--profile ${common}/work`);
  });
});

describe.runIf(process.platform === 'linux')("the user's own Chrome", async () => {
  // As Chrome does with debugging switched on in its settings: no HTTP, and one socket that waits for Allow.
  let [chromium, allow] = [undefined, false];
  const server = createServer((_, response) => response.writeHead(404).end());
  server.on('upgrade', async ({ url, rawHeaders }, socket) => {
    if (!allow || url !== '/devtools/browser/1ed17c43') return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    chromium ??= await startChromium();
    const real = new URL((await (await fetch(`${chromium.endpoint}/json/version`)).json()).webSocketDebuggerUrl);
    const upstream = connect(Number(real.port), real.hostname);
    const headers = rawHeaders.map((text, index) => text + (index % 2 ? '\r\n' : ': ')).join('');
    upstream.write(`GET ${real.pathname} HTTP/1.1\r\n${headers}\r\n`);
    // A session that outlived its client would pause every request, with nobody to let it go on.
    socket.on('close', () => upstream.destroy());
    for (const end of [socket, upstream]) end.on('error', () => {});
    socket.pipe(upstream).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => chromium?.close().then(() => server.close()));

  test('is found by its name or its port, once it allows the connection', async () => {
    const { port } = server.address();
    const env = { XDG_CONFIG_HOME: join(shell.cwd, 'config') };
    const attach = (cdp) => run(env, 'snapshot', page, '--cdp', cdp);
    expect((await attach('chrome')).err).toContain('chrome://inspect/#remote-debugging');
    mkdirSync(join(shell.cwd, 'config/google-chrome'), { recursive: true });
    shell.write('config/google-chrome/DevToolsActivePort', `${port}\n/devtools/browser/1ed17c43`);
    expect((await attach('chrome')).err).toMatch(/did not allow.*press Allow/);
    allow = true;
    for (const cdp of ['chrome', `http://localhost:${port}`]) expect((await attach(cdp)).out).toContain('Mouse:');
  });
});

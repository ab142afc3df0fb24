// A Chromium that reaches only loopback, and a way to look at its first tab behind the tools' back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import WebSocket from 'ws';
import { browserPath } from '../../src/drivers/cdp/find-browser';

export const LOOPBACK_ONLY = [
  // Ubuntu and containers deny the sandbox to some builds, and these browsers open only our own pages.
  '--no-sandbox',
  '--disable-gpu',
  '--disable-quic',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
];

/** For tests of the panel, whose spinner would have the browser draw all the time. */
export const STILL = ['--force-prefers-reduced-motion'];

export const flagsFor = (profile) => [
  ...LOOPBACK_ONLY,
  // Fewer processes and no experiments take a fifth off the work. What Pagehand launches itself has neither flag.
  '--enable-features=NetworkServiceInProcess2',
  '--disable-field-trial-config',
  '--headless',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI',
  '--window-size=1280,800',
  `--user-data-dir=${profile}`,
  '--password-store=basic',
  '--use-mock-keychain',
  '--do-not-de-elevate',
  '--edge-skip-compat-layer-relaunch',
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];

export async function startChromium(args = []) {
  const profile = await mkdtemp(join(tmpdir(), 'pagehand-test-'));
  const flags = [...flagsFor(profile), '--remote-debugging-port=0', ...args];
  const child = spawn(await browserPath(), [...flags, 'about:blank'], {
    stdio: 'ignore',
    detached: true,
  });
  const kill = () => {
    try {
      process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  };
  process.once('exit', kill);
  const { endpoint, tab } = await vi.waitFor(
    async () => {
      const endpoint = `http://127.0.0.1:${(await readFile(join(profile, 'DevToolsActivePort'), 'utf8')).split('\n')[0]}`;
      const tabs = await (await fetch(`${endpoint}/json`)).json();
      return { endpoint, tab: tabs.find(({ type }) => type === 'page').webSocketDebuggerUrl };
    },
    { timeout: 50_000 },
  );

  /** Sends one protocol command to the first tab. */
  async function send(method, params) {
    const socket = new WebSocket(tab, { maxPayload: 2 ** 29 });
    try {
      await once(socket, 'open');
      socket.send(JSON.stringify({ id: 1, method, params }));
      const { result, error } = JSON.parse((await once(socket, 'message'))[0]);
      if (error) throw new Error(error.message);
      return result;
    } finally {
      socket.terminate();
    }
  }

  async function evaluate(expression) {
    const { result, exceptionDetails } = await send('Runtime.evaluate', {
      expression,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  return {
    endpoint,
    send,
    evaluate,
    async close() {
      kill();
      process.off('exit', kill);
      await rm(profile, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}

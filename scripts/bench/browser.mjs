import { execFileSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CDP_WEBSOCKET_ENDPOINT_REGEX, launch } from '@puppeteer/browsers';
import { WebSocket } from 'ws';

const PATIENCE_MS = 60_000;
let executablePath;

/** A fresh browser, with a bare connection to its tab that no contender knows of. `folder` goes with it. */
export async function startBrowser() {
  executablePath ??= execFileSync(process.execPath, ['dist/node/cli.js', 'install-browser'], {
    encoding: 'utf8',
  }).trim();
  const folder = mkdtempSync(join(tmpdir(), 'pagehand-bench-'));
  const browser = launch({
    executablePath,
    args: [
      ...['--headless', '--no-first-run', '--disable-background-networking', '--disable-component-update'],
      ...['--window-size=1280,800', '--remote-debugging-port=0', `--user-data-dir=${join(folder, 'profile')}`],
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...(process.env.PAGEHAND_BROWSER_ARGS?.split('\n') ?? []),
      'about:blank',
    ],
    env: process.env,
  });
  const endpoint = `http://${new URL(await browser.waitForLineOutput(CDP_WEBSOCKET_ENDPOINT_REGEX)).host}`;
  let tab;
  while (!tab) tab = (await (await fetch(`${endpoint}/json/list`)).json()).find(({ type }) => type === 'page');
  const socket = new WebSocket(tab.webSocketDebuggerUrl, { maxPayload: 0 });
  await once(socket, 'open');
  const messages = new EventEmitter();
  socket.on('message', (data) => {
    const message = JSON.parse(data);
    messages.emit(String(message.id ?? message.method), message);
  });
  const next = (name) => once(messages, name, { signal: AbortSignal.timeout(PATIENCE_MS) });
  let id = 0;
  async function send(method, params) {
    socket.send(JSON.stringify({ id: ++id, method, params }));
    const [{ result, error }] = await next(String(id));
    const fault = error?.message ?? result.errorText ?? result.exceptionDetails?.exception.description;
    if (fault) throw new Error(fault);
    return result;
  }
  await send('Page.enable');
  return {
    endpoint,
    folder,
    open: (url) => Promise.all([next('Page.loadEventFired'), send('Page.navigate', { url })]),
    evaluate: async (expression) => (await send('Runtime.evaluate', { expression, returnByValue: true })).result.value,
    async close() {
      socket.terminate();
      await browser.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

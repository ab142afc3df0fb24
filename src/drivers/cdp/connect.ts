import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import WebSocket from 'ws';
import { messageOf, PagehandError } from '../../utils/errors';
import type { Link } from './browser';
import type { Transport } from './connection';

const LONGEST_WAIT = 15_000;
/** For the user to press Allow. It is short of the time that an MCP call has. */
const APPROVAL_WAIT = 40_000;
const SWITCH_ON = 'switch remote debugging on at chrome://inspect/#remote-debugging (Chrome 144 or later)';
const LOCAL = /^(localhost|127\.0\.0\.1|\[::1\])$/;

/** The folders in which the user's own browsers keep their profiles, by the names that `--cdp` takes. */
function userFolders(): Map<string, string[]> {
  const { LOCALAPPDATA = '', XDG_CONFIG_HOME } = process.env;
  const folders = (windows: string, mac: string, linux: string): string[] => {
    if (process.platform === 'win32') return [join(LOCALAPPDATA, windows, 'User Data')];
    if (process.platform === 'darwin') return [join(homedir(), 'Library/Application Support', mac)];
    return [
      join(XDG_CONFIG_HOME || join(homedir(), '.config'), linux),
      join(homedir(), 'snap', linux, 'common', linux),
    ];
  };
  return new Map([
    ['chrome', folders('Google/Chrome', 'Google/Chrome', 'google-chrome')],
    ['edge', folders('Microsoft/Edge', 'Microsoft Edge', 'microsoft-edge')],
    ['chromium', folders('Chromium', 'Chromium', 'chromium')],
  ]);
}

/** Where the browser of this profile listens, or last did. */
function socketIn(folder: string): URL[] {
  const file = join(folder, 'DevToolsActivePort');
  const [, port, path] = /^(\d+)\s+(\/\S+)/.exec(existsSync(file) ? readFileSync(file, 'utf8') : '') ?? [];
  return path ? [new URL(`ws://127.0.0.1:${port}${path}`)] : [];
}

function addressOf(endpoint: string): URL {
  if (/^(http|ws)s?:\/\//.test(endpoint) && URL.canParse(endpoint)) return new URL(endpoint);
  const folders = userFolders().get(endpoint.toLowerCase()) ?? (existsSync(endpoint) ? [endpoint] : undefined);
  if (!folders) {
    throw new PagehandError(
      'input',
      "The CDP endpoint must start with http:// or ws://, such as http://127.0.0.1:9222, or be chrome, edge, chromium or a running browser's user data folder.",
    );
  }
  const [socket] = folders.flatMap(socketIn);
  if (socket) return socket;
  throw new PagehandError('gone', `The browser of ${folders[0]} takes no connections. Start it, and ${SWITCH_ON}.`);
}

/** Connects to a browser that is already running: by its endpoint, its name, or its user data folder. */
export async function connect(endpoint: string, headers: Record<string, string> = {}): Promise<Link> {
  const url = addressOf(endpoint);
  const local = LOCAL.test(url.hostname);
  try {
    const socket = new WebSocket(url.protocol.startsWith('ws') ? url : await socketOf(url, headers), {
      headers,
      perMessageDeflate: false,
      maxPayload: 2 ** 29,
      handshakeTimeout: local ? APPROVAL_WAIT : LONGEST_WAIT,
    });
    const hint = local
      ? setTimeout(console.error, 2000, 'Waiting for the browser. If it asks, press Allow.')
      : undefined;
    await once(socket, 'open').finally(() => clearTimeout(hint));
    const transport: Transport = {
      send: (message) => socket.send(JSON.stringify(message)),
      close: () => socket.terminate(),
    };
    socket.on('message', (data) => transport.onMessage?.(JSON.parse(data.toString())));
    socket.on('close', () => transport.onClose?.()).on('error', () => transport.close());
    return { transport, close: async () => transport.close() };
  } catch (error) {
    // The rest of a hosted endpoint's address is often its key.
    const where = `${url.host} (${messageOf(error)})`;
    throw new PagehandError(
      'gone',
      local && /response: 403|handshake has timed out/.test(messageOf(error))
        ? `The browser did not allow the connection at ${where}. Try again, and press Allow in its window.`
        : `No browser answers at ${where}. Check the endpoint, start one with --remote-debugging-port, or ${SWITCH_ON}.`,
    );
  }
}

// `fetch` would load a second HTTP stack, at a cost of 40 ms and 20 MB.
async function socketOf(endpoint: URL, headers: Record<string, string>): Promise<string | URL> {
  const url = new URL(endpoint);
  url.pathname = `${url.pathname.replace(/\/(json(\/version)?)?$/, '')}/json/version`;
  const { get } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const [response] = await once(
    get(url, { headers, agent: false, signal: AbortSignal.timeout(LONGEST_WAIT) }),
    'response',
  );
  if (response.statusCode === 200) {
    return ((await json(response)) as { webSocketDebuggerUrl: string }).webSocketDebuggerUrl;
  }
  response.destroy();
  if (response.statusCode !== 404 || !LOCAL.test(url.hostname)) throw new Error(`status ${response.statusCode}`);
  // Debugging that was switched on in the browser's settings serves nothing but its socket.
  const known = [...userFolders().values()].flat().flatMap(socketIn);
  return known.find(({ port }) => port === url.port) ?? `ws://${url.host}/devtools/browser`;
}

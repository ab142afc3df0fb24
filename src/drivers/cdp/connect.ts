import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import WebSocket from 'ws';
import { messageOf, PagehandError } from '../../utils/errors';
import type { Link } from './browser';
import type { Transport } from './connection';

const LONGEST_WAIT = 15_000;

/** Connects to a browser that is already running, by its `http(s)://` or `ws(s)://` endpoint. */
export async function connect(endpoint: string, headers: Record<string, string> = {}): Promise<Link> {
  if (!/^(http|ws)s?:\/\//.test(endpoint) || !URL.canParse(endpoint)) {
    throw new PagehandError(
      'input',
      'The CDP endpoint must start with http:// or ws://, such as http://127.0.0.1:9222.',
    );
  }
  try {
    const address = endpoint.startsWith('ws') ? endpoint : await socketOf(endpoint, headers);
    const socket = new WebSocket(address, {
      headers,
      perMessageDeflate: false,
      maxPayload: 2 ** 29,
      handshakeTimeout: LONGEST_WAIT,
    });
    await once(socket, 'open');
    const transport: Transport = {
      send: (message) => socket.send(JSON.stringify(message)),
      close: () => socket.terminate(),
    };
    socket.on('message', (data) => transport.onMessage?.(JSON.parse(data.toString())));
    socket.on('close', () => transport.onClose?.()).on('error', () => transport.close());
    return { transport, close: async () => transport.close() };
  } catch (error) {
    // The rest of a hosted endpoint's address is often its key.
    const { host } = new URL(endpoint);
    throw new PagehandError(
      'gone',
      `No browser answers at ${host} (${messageOf(error)}). Start one with --remote-debugging-port, or check the endpoint.`,
    );
  }
}

// `fetch` would load a second HTTP stack, at a cost of 40 ms and 20 MB.
async function socketOf(endpoint: string, headers: Record<string, string>): Promise<string> {
  const url = new URL(endpoint);
  url.pathname = `${url.pathname.replace(/\/(json(\/version)?)?$/, '')}/json/version`;
  const { get } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const [response] = await once(
    get(url, { headers, agent: false, signal: AbortSignal.timeout(LONGEST_WAIT) }),
    'response',
  );
  if (response.statusCode !== 200) throw new Error(`status ${response.statusCode}`);
  return ((await json(response)) as { webSocketDebuggerUrl: string }).webSocketDebuggerUrl;
}

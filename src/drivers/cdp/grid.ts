import { messageOf, PagehandError } from '../../utils/errors';
import type { BrowserOptions } from '.';
import type { Link } from './browser';
import { connect } from './connect';

/** A Grid keeps a request for a session in its queue for 300 s. */
const LONGEST_WAIT = 310_000;
/** It does not count DevTools traffic as use of a session, and ends one that seems idle. */
const HEARTBEAT = 30_000;

interface Granted {
  sessionId: string;
  capabilities: {
    'se:cdp'?: string;
    'goog:chromeOptions'?: { debuggerAddress?: string };
    'ms:edgeOptions'?: { debuggerAddress?: string };
  };
}

/** Takes a browser from a Selenium Grid or a chromedriver: a WebDriver session, then its DevTools endpoint. */
export async function connectGrid(grid: string, options: BrowserOptions): Promise<Link> {
  if (!/^https?:\/\//.test(grid) || !URL.canParse(grid)) {
    throw new PagehandError(
      'input',
      "The Grid's address must start with http:// or https://, as http://grid:4444 does.",
    );
  }
  const { origin, pathname, host, username, password } = new URL(grid);
  const base = origin + pathname.replace(/\/(ui\/?)?$/, '');
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const headers = { ...(username && { authorization: `Basic ${login}` }), ...options.headers };

  async function request(method: string, path: string, ms: number, body?: object): Promise<unknown> {
    const response = await fetch(base + path, {
      method,
      headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
      body: JSON.stringify(body),
      redirect: 'manual',
      signal: AbortSignal.timeout(ms),
    });
    const { value } = (await response.json().catch(() => ({}))) as { value?: { message?: string } };
    if (response.ok && value) return value;
    throw new Error(value?.message?.split('\n', 2).join(' ').slice(0, 300) || `status ${response.status}`);
  }

  const body = { capabilities: { alwaysMatch: capabilitiesOf(options) } };
  const granted = (await request('POST', '/session', LONGEST_WAIT, body).catch((error: Error) => {
    const why = messageOf(error.cause ?? error);
    throw new PagehandError('gone', `The Grid at ${host} gave no browser (${why}). Check its address and its nodes.`);
  })) as Granted;
  const session = `/session/${granted.sessionId}`;
  const heartbeat = setInterval(() => request('GET', `${session}/timeouts`, HEARTBEAT).catch(() => {}), HEARTBEAT);
  const release = async (): Promise<void> => {
    clearInterval(heartbeat);
    await request('DELETE', session, 15_000).catch(() => {});
  };
  try {
    const endpoint = endpointOf(granted, base);
    const link = await connect(endpoint, new URL(endpoint).host === host ? headers : {});
    let closed: Promise<void> | undefined;
    return { transport: link.transport, close: () => (closed ??= link.close().then(release)) };
  } catch (error) {
    await release();
    throw error;
  }
}

function capabilitiesOf({ headed, args = [], capabilities = {} }: BrowserOptions): object {
  const key = capabilities.browserName === 'MicrosoftEdge' ? 'ms:edgeOptions' : 'goog:chromeOptions';
  const given = (capabilities[key] ?? {}) as { args?: string[] };
  const flags = ['--window-size=1280,800', ...(headed ? [] : ['--headless']), ...args, ...(given.args ?? [])];
  // Otherwise the driver would answer the page's dialogs itself.
  const usual = { browserName: 'chrome', unhandledPromptBehavior: 'ignore' };
  return { ...usual, ...capabilities, [key]: { ...given, args: flags } };
}

function endpointOf({ sessionId, capabilities }: Granted, base: string): string {
  const path = `/session/${sessionId}/se/cdp`;
  const proxied = capabilities['se:cdp'];
  // A Grid in a container names itself by an address that only it can reach.
  if (proxied?.endsWith(path)) return base.replace(/^http/, 'ws').replace(/\/wd\/hub$/, '') + path;
  const direct = (capabilities['goog:chromeOptions'] ?? capabilities['ms:edgeOptions'])?.debuggerAddress;
  // That port is on the driver's own machine. On ours, it could be someone else's browser.
  const local = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(base).hostname);
  const endpoint = proxied ?? (direct && local && `http://${direct}`);
  if (endpoint) return endpoint;
  throw new PagehandError(
    'unsupported',
    'The session has no DevTools endpoint that can be reached from here. Use Chrome or Edge on Grid 4, or a chromedriver on this machine.',
  );
}

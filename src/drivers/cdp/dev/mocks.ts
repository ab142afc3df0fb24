import type { Protocol } from 'devtools-protocol';
import escapeRegExp from 'escape-string-regexp';
import { encode } from 'js-base64';
import { quote } from '../../../snapshot/format';
import { delay } from '../../../utils/waiting';
import type { Mock } from '../../devtools';
import type { CdpSession } from '../connection';
import { intercept } from '../interception';
import type { CdpTab } from '../tab';
import type { Target } from '../targets';

type Paused = Protocol.Fetch.RequestPausedEvent;

const TYPES: Record<string, string> = {
  Document: 'text/html',
  Script: 'text/javascript',
  Stylesheet: 'text/css',
  EventSource: 'text/event-stream',
};

/** A dedicated worker's requests pass through its page's session. */
export function applyMocks(
  tab: CdpTab,
  { session, type }: Target,
  owner: { mocks: readonly Mock[] },
): Promise<unknown> {
  if (!/^(page|iframe|service_worker|shared_worker)$/.test(type)) return Promise.resolve();
  const onRequest = (paused: Paused): Promise<void> | undefined => {
    if (paused.responseStatusCode || paused.responseErrorReason) return undefined;
    const { url, method } = paused.request;
    const announced = method === 'OPTIONS' && headerOf(paused, 'access-control-request-method');
    const mock = owner.mocks.findLast(
      (each) => (each.method ?? (announced || method)) === (announced || method) && matches(each.url, url),
    );
    if (!mock) return undefined;
    if (announced) return onlyDelays(mock) ? undefined : fulfil(session, paused, 204);
    return answer(tab, session, paused, mock);
  };
  const any = owner.mocks.length > 0;
  return Promise.all([
    // What is in the page's memory would not be asked for.
    session.tell('Network.setCacheDisabled', { cacheDisabled: any }),
    intercept(session, owner, any ? { patterns: [{ urlPattern: '*' }], onRequest } : undefined),
  ]);
}

/** `*` stays within a step of the path, and `**` does not. The origin and the query count only if the glob has them. */
export function matches(glob: string, address: string): boolean {
  const { origin, host, pathname, search } = new URL(address);
  const path = pathname + (glob.includes('?') ? search : '');
  const source = glob
    .split(/(\*+)/)
    .map((part) => (part === '*' ? '[^/]*' : part.startsWith('*') ? '.*' : escapeRegExp(part)));
  const pattern = new RegExp(`^${source.join('')}$`);
  const forms = [
    origin + path,
    host + path,
    path,
    path.slice(1),
    origin + pathname + search,
    ...(path === '/' ? [origin] : []),
  ];
  return forms.some(
    (form) => pattern.test(form) || pattern.test(form.replace(/(%[89a-f][\da-f])+|%20/gi, decodeQuietly)),
  );
}

function decodeQuietly(escaped: string): string {
  return new URLSearchParams(`a=${escaped}`).get('a') as string;
}

function onlyDelays({ status, body, fail }: Mock): boolean {
  return status === undefined && body === undefined && !fail;
}

function answer(tab: CdpTab, session: CdpSession, paused: Paused, mock: Mock): Promise<void> | undefined {
  const { requestId, request, resourceType, networkId = '' } = paused;
  const { status = 200, body = '', fail, delay: ms } = mock;
  const what = `${request.method} ${quote(new URL(request.url).pathname, 80)}`;
  if (body && !mock.mayBeCode && /^(Document|Script|Other)$/.test(resourceType)) {
    tab.notice(`A mock did not answer ${what}: while secrets are set, its body may not be a page or a script.`);
    return undefined;
  }
  if (onlyDelays(mock)) tab.notice(`A mock delayed ${what} by ${ms} ms.`);
  else tab.notice(fail ? `A mock failed ${what}.` : `A mock answered ${what} with ${status}.`);
  return delay(ms ?? 0).then(async () => {
    if (onlyDelays(mock)) return session.tell('Fetch.continueRequest', { requestId });
    tab.log.markMocked(networkId);
    await (fail
      ? session.tell('Fetch.failRequest', { requestId, errorReason: 'Failed' })
      : fulfil(session, paused, status, body));
  });
}

function fulfil(session: CdpSession, paused: Paused, responseCode: number, body = ''): Promise<void> {
  const headers = {
    'content-type': `${TYPES[paused.resourceType] ?? typeOf(body)}; charset=utf-8`,
    'cache-control': 'no-store',
    // The page may read it from any origin.
    'access-control-allow-origin': headerOf(paused, 'origin') ?? '*',
    'access-control-allow-credentials': 'true',
    'access-control-allow-methods': headerOf(paused, 'access-control-request-method'),
    'access-control-allow-headers': headerOf(paused, 'access-control-request-headers'),
  };
  const responseHeaders = Object.entries(headers).flatMap(([name, value]) => (value ? { name, value } : []));
  // Chromium refuses a status for which it knows no phrase.
  const response = { responseCode, responsePhrase: 'Mocked', responseHeaders, body: encode(body) };
  return session.tell('Fetch.fulfillRequest', { requestId: paused.requestId, ...response });
}

function typeOf(body: string): string {
  if (/^\s*[[{]/.test(body)) return 'application/json';
  return /^\s*<svg/.test(body) ? 'image/svg+xml' : /^\s*</.test(body) ? 'text/html' : 'text/plain';
}

function headerOf({ request }: Paused, wanted: string): string | undefined {
  return Object.entries(request.headers).find(([name]) => name.toLowerCase() === wanted)?.[1];
}

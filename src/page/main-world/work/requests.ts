import { dom } from '../../dom/native';
import { type Ledger, type OpenJob, shapeOf } from './ledger';
import type { Cause, PageRequest } from './report';
import { follow } from './tasks';

const KEPT = 200;

/** Gives the latest requests, by id. */
export function trackRequests(ledger: Ledger): Record<number, PageRequest | undefined> {
  const { win } = ledger;
  const { URL: Address, Request: Asked, WeakMap: Weak } = win;
  const requests = ledger.table<PageRequest>();
  let [sent, failing] = [ledger.table<true>(), ledger.table<number>()];
  /** The request of each cause that was answered last, whose body a stream is likely to be. */
  const latest = new Weak<Cause, PageRequest>();
  let ids = 0;

  const placeOf = ({ method, url }: Pick<PageRequest, 'method' | 'url'>): string =>
    `${method} ${shapeOf(url.split('?')[0] as string)}`;

  const send = (method: string, address: unknown, body: unknown, how?: RequestInit): [PageRequest, OpenJob] => {
    const given = typeof address === 'string' || address instanceof Address ? `${address}` : '';
    const url = Address.canParse(given, dom(win.document).baseURI)
      ? new Address(given, dom(win.document).baseURI).href
      : given;
    const asked = { method: method.toUpperCase(), url: url.split('#')[0] as string };
    const sign = `${asked.method} ${shapeOf(asked.url)} ${typeof body === 'string' ? shapeOf(body) : ''}`;
    const job = ledger.open('request', sign);
    const place = placeOf(asked);
    const isAbroad = !url.startsWith(`${win.location.origin}/`);
    const beacon = how?.mode === 'no-cors' || Boolean(how?.keepalive && (isAbroad || sent[place]));
    const request = {
      id: ++ids,
      ...asked,
      cause: job.cause,
      at: job.at,
      novel: !sent[sign],
      beacon,
      failingSince: failing[place],
    };
    if (ids % (10 * KEPT) === 0) [sent, failing] = [ledger.table(), ledger.table()];
    sent[sign] = sent[place] = true;
    delete requests[ids - KEPT];
    if (/^https?:/.test(url)) requests[ids] = request;
    job.request = request;
    return [request, job];
  };

  const answer = (request: PageRequest, status: number, error?: string): void => {
    request.endedAt = ledger.now();
    if (status) request.status = status;
    request.error = error;
    if (error || status >= 400) failing[placeOf(request)] ??= request.endedAt;
  };

  ledger.wrap(win, 'fetch', (promise: Promise<Response>, _, [first, second]) => {
    const [asked, init] = [first instanceof Asked ? first : undefined, second as RequestInit | undefined];
    const method = typeof init?.method === 'string' ? init.method : (asked?.method ?? 'GET');
    const [request, job] = send(method, asked?.url ?? first, init?.body, init ?? asked);
    const noted = promise.then(
      (response) => {
        answer(request, response.status);
        if (!request.beacon) latest.set(job.cause, request);
        return response;
      },
      (error) => {
        answer(
          request,
          0,
          error?.name === 'AbortError' ? undefined : error?.name === 'TimeoutError' ? 'timed out' : 'no answer',
        );
        if (error?.name === 'TypeError') ledger.requestErrors.add(error);
        throw error;
      },
    );
    return follow(ledger, job, noted);
  });

  const reading = (owner: object | undefined, kind: 'request' | 'stream', names: string): void => {
    for (const name of names.split(' ')) {
      ledger.wrap(owner, name, (promise: Promise<unknown>) => {
        const cause = ledger.cause(name);
        const request = latest.get(cause);
        return follow(ledger, ledger.open(kind, `${name} ${request && placeOf(request)}`, { request }, cause), promise);
      });
    }
  };
  reading(win.Response.prototype, 'request', 'json text blob arrayBuffer bytes formData');
  reading(win.ReadableStream.prototype, 'stream', 'pipeTo');
  reading(win.ReadableStreamDefaultReader.prototype, 'stream', 'read');
  reading(win.ReadableStreamBYOBReader?.prototype, 'stream', 'read');
  const iterator = (new win.ReadableStream() as ReadableStream & { values?(): object }).values?.();
  reading(iterator && win.Object.getPrototypeOf(iterator), 'stream', 'next');

  const opened = new Weak<XMLHttpRequest, unknown[]>();
  ledger.wrap(win.XMLHttpRequest.prototype, 'open', (_, xhr: XMLHttpRequest, args) => void opened.set(xhr, args));
  ledger.wrap(win.XMLHttpRequest.prototype, 'send', (_, xhr: XMLHttpRequest, [body]) => {
    const [method, address] = opened.get(xhr) ?? [];
    const [request, job] = send(typeof method === 'string' ? method : 'GET', address, body);
    const end = ({ type }: { type: string }): void => {
      if (request.endedAt) return;
      answer(request, xhr.status, type === 'error' ? 'no answer' : type === 'timeout' ? 'timed out' : undefined);
      ledger.finish(job, xhr.readyState === 4);
    };
    ledger.owners.set(xhr, job.cause);
    if (xhr.readyState === 4) end({ type: 'load' });
    // In the capture phase these run before the page's own handlers, which may open it anew.
    else
      for (const type of ['load', 'error', 'timeout', 'abort'])
        xhr.addEventListener(type, end, { capture: true, once: true });
  });
  return requests;
}

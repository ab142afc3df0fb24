import type { Protocol } from 'devtools-protocol';
import { shorten } from '../../snapshot/format';
import { within } from '../../utils/waiting';
import type { RequestListener } from '../devtools';
import {
  type Bodies,
  type ConsoleEntry,
  isProblem,
  type Log,
  type LogEntry,
  type RequestEntry,
  type SourcePlace,
} from '../log';
import type { CdpSession } from './connection';
import { fromBrowser, fromConsoleCall, fromException, placeOf } from './console-entries';
import type { SourceMaps } from './source-maps';
import { isDocument, type Target, type Targets } from './targets';

const KEPT = 1000;
const LONGEST_TEXT = 10_000;
/** Characters of bodies that are kept here, beyond the life of their page. */
const KEPT_BODIES = 5_000_000;
const BUFFERS = { maxTotalBufferSize: 20_000_000, maxResourceBufferSize: 5_000_000, maxPostDataSize: 65_536 };
const ANSWER_WAIT = 2000;
/** Where a developer's own application runs. */
const LOCAL =
  /^(file:|https?:\/\/(([^/:]+\.)?(localhost|test|local)|\[::1\]|0\.0\.0\.0|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+)[:/])/;

interface Origin {
  session: CdpSession;
  requestId: string;
  /** On the browser's own clock, in seconds. */
  timestamp: number;
  hasBody: boolean;
}

/** A tab's requests and console messages. */
export class TabLog implements Log {
  dropped = 0;
  onRequest: RequestListener | undefined;
  private readonly entries = new Set<LogEntry>();
  /** By the protocol's id for a request, and by its time and text for a message. */
  private readonly byKey = new Map<string, LogEntry>();
  private readonly keys = new WeakMap<LogEntry, string>();
  private readonly origins = new WeakMap<RequestEntry, Origin>();
  private readonly listeners = new WeakMap<RequestEntry, (() => void) | undefined>();
  private readonly bodies = new Map<RequestEntry, Bodies>();
  /** Mocked requests that their page has yet to tell of: it does so only when its script ends. */
  private readonly mockedEarly = new Set<string>();
  private readonly watched = new WeakSet<CdpSession>();
  private sourceMaps: Promise<SourceMaps> | undefined;
  private turn = 0;
  private requests = 0;
  private asked = false;
  private listening = false;

  constructor(private readonly targets: Targets) {}

  setUp(target: Target): void {
    const { session, type } = target;
    if (!isDocument(target) && !type.endsWith('worker')) return;
    if (!this.watched.has(session)) this.watch(target);
    void session.tell('Network.enable', BUFFERS);
    if (this.listening) void listen(session, true);
  }

  async read(): Promise<LogEntry[]> {
    this.asked = true;
    await within(ANSWER_WAIT, this.listen(true));
    return [...this.entries];
  }

  async bodiesOf(entry: RequestEntry): Promise<Bodies> {
    const kept = { ...this.bodies.get(entry) };
    const { session, requestId, hasBody } = this.origins.get(entry) as Origin;
    // The hops of a redirect share an id, which stands for the last.
    if (entry.status && entry.status >= 300 && entry.status < 400 && entry.status !== 304) return kept;
    const ask = <Value>(asked: Promise<Value>) => within(ANSWER_WAIT, asked).catch(() => undefined);
    if (hasBody) kept.request ??= (await ask(session.send('Network.getRequestPostData', { requestId })))?.postData;
    if (kept.response !== undefined) return kept;
    const { body, base64Encoded } = (await ask(session.send('Network.getResponseBody', { requestId }))) ?? {};
    return { ...kept, response: body, base64: base64Encoded };
  }

  async originalOf(place: SourcePlace): Promise<SourcePlace> {
    const { session, id } = this.targets.page;
    this.sourceMaps ??= import('./source-maps').then(({ SourceMaps }) => new SourceMaps(session, id));
    return (await within(ANSWER_WAIT, (await this.sourceMaps).originalOf(place))) ?? place;
  }

  /** The tab is about to open this address. A page that overtakes our commands would run its first lines unheard. */
  async expect(url: string): Promise<void> {
    if (LOCAL.test(url)) await within(ANSWER_WAIT, this.listen(true));
  }

  /** Notes that a mock answers this request. */
  markMocked(requestId: string): void {
    const entry = this.request(requestId);
    if (entry) entry.mocked = true;
    else this.mockedEarly.add(requestId);
  }

  /** A site can tell when its console is watched, so that waits until it is asked for, unless the site is local. */
  private async listen(on: boolean): Promise<void> {
    if (on === this.listening) return;
    this.listening = on;
    await Promise.all(
      this.targets.all.flatMap(({ session }) => (this.watched.has(session) ? listen(session, on) : [])),
    );
  }

  private watch({ session, id, type }: Target): void {
    this.watched.add(session);
    session.on('Network.requestWillBeSent', (event) => this.onSent(session, event));
    session.on('Network.responseReceived', ({ requestId, response, timestamp }) =>
      this.onAnswer(requestId, response, timestamp),
    );
    session.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers }) => {
      const entry = this.request(requestId);
      if (entry && !entry.status) entry.requestHeaders = headers;
    });
    session.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength: size }) =>
      this.onEnd(session, requestId, timestamp, { size }),
    );
    session.on('Network.loadingFailed', ({ requestId, timestamp, errorText, blockedReason, corsErrorStatus }) => {
      const failure = corsErrorStatus
        ? `CORS: ${corsErrorStatus.corsError}`
        : blockedReason
          ? `blocked: ${blockedReason}`
          : errorText;
      this.onEnd(session, requestId, timestamp, { failure });
    });
    session.on('Runtime.consoleAPICalled', (event) => {
      if (!event.context?.startsWith('pagehand')) this.onMessage(event.timestamp, fromConsoleCall(event));
      // The page's objects would stay alive for as long as we could ask about them.
      if (this.turn % 100 === 0) void session.tell('Runtime.releaseObjectGroup', { objectGroup: 'console' });
    });
    session.on('Runtime.exceptionThrown', ({ timestamp, exceptionDetails }) =>
      this.onMessage(timestamp, fromException(exceptionDetails)),
    );
    session.on('Log.entryAdded', ({ entry }) => this.onMessage(entry.timestamp, fromBrowser(entry)));
    if (type !== 'page') return;
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== id) return;
      this.sourceMaps = undefined;
      // A blank page may arrive after `expect`, and is no site.
      if (/^(https?|file):/.test(frame.url)) void this.listen(this.asked || LOCAL.test(frame.url));
    });
  }

  private onMessage(timestamp: number, message: Omit<ConsoleEntry, 'kind' | 'turn'> | undefined): void {
    if (!message) return;
    const text = shorten(message.text, LONGEST_TEXT);
    // The browser replays a page's messages each time that they are asked for.
    const key = `${timestamp} ${text.slice(0, 200)}`;
    if (!this.byKey.has(key)) this.add(key, { kind: 'console', ...message, text, turn: ++this.turn });
  }

  private onSent(session: CdpSession, event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, request, type = 'Other', redirectResponse, timestamp, wallTime, initiator } = event;
    if (redirectResponse) {
      this.onAnswer(requestId, redirectResponse, timestamp);
      this.onEnd(session, requestId, timestamp, {});
    }
    if (!/^(https?|file):/.test(request.url)) return;
    const entry: RequestEntry = {
      kind: 'request',
      id: ++this.requests,
      turn: ++this.turn,
      type,
      method: request.method,
      url: shorten(request.url, LONGEST_TEXT),
      started: wallTime * 1000,
      requestHeaders: request.headers,
      place: placeOf(initiator.stack),
      mocked: this.mockedEarly.delete(requestId),
    };
    this.origins.set(entry, { session, requestId, timestamp, hasBody: Boolean(request.hasPostData) });
    this.add(requestId, entry);
    if (request.postData) this.keep(entry, { request: request.postData });
    if (this.onRequest) this.listeners.set(entry, this.onRequest(entry, this));
  }

  private onAnswer(requestId: string, response: Protocol.Network.Response, timestamp: number): void {
    const entry = this.request(requestId);
    if (!entry) return;
    const { status, statusText, protocol, mimeType, headers: responseHeaders } = response;
    const waited = this.since(entry, timestamp);
    Object.assign(entry, { status, statusText, protocol, mimeType, responseHeaders, waited, turn: ++this.turn });
  }

  private onEnd(
    session: CdpSession,
    requestId: string,
    timestamp: number,
    end: Pick<RequestEntry, 'size' | 'failure'>,
  ): void {
    const entry = this.request(requestId);
    if (!entry) return;
    // A frame's document, or a worker's script, is asked for in one session and arrives in another.
    (this.origins.get(entry) as Origin).session = session;
    // Chromium calls an answer with no body aborted.
    if (entry.status && end.failure === 'net::ERR_ABORTED') delete end.failure;
    Object.assign(entry, end, { ms: this.since(entry, timestamp) });
    if (end.failure) entry.turn = ++this.turn;
    this.listeners.get(entry)?.();
    // The browser forgets bodies with their page, and these are the ones that are asked about afterwards.
    if (isProblem(entry) && entry.status) void this.bodiesOf(entry).then((bodies) => this.keep(entry, bodies));
  }

  private request(requestId: string): RequestEntry | undefined {
    return this.byKey.get(requestId) as RequestEntry | undefined;
  }

  private since(entry: RequestEntry, timestamp: number): number {
    return Math.max(0, Math.round((timestamp - (this.origins.get(entry) as Origin).timestamp) * 1000));
  }

  private add(key: string, entry: LogEntry): void {
    this.entries.add(entry);
    this.byKey.set(key, entry);
    this.keys.set(entry, key);
    if (this.entries.size <= KEPT) return;
    // A chatty page must not push out its errors, nor a failing one all else.
    const older = [...this.entries].slice(0, KEPT / 2);
    const plain = older.filter((each) => !isProblem(each));
    for (const old of (plain.length >= KEPT / 10 ? plain : older).slice(0, KEPT / 10)) {
      const oldKey = this.keys.get(old) as string;
      if (this.byKey.get(oldKey) === old) this.byKey.delete(oldKey);
      if (old.kind === 'request') this.bodies.delete(old);
      this.entries.delete(old);
      this.dropped++;
    }
  }

  private keep(entry: RequestEntry, bodies: Bodies): void {
    this.bodies.set(entry, bodies);
    let size = 0;
    for (const [each, { request = '', response = '' }] of [...this.bodies].reverse()) {
      size += request.length + response.length;
      if (size > KEPT_BODIES) this.bodies.delete(each);
    }
  }
}

function listen(session: CdpSession, on: boolean): Promise<unknown> {
  return Promise.all([
    session.tell(on ? 'Runtime.enable' : 'Runtime.disable'),
    session.tell(on ? 'Log.enable' : 'Log.disable'),
  ]);
}

import type { Protocol } from 'devtools-protocol';
import { within } from '../../utils/waiting';
import type { LogEntry } from '../types';
import type { CdpSession } from './connection';

type Request = Extract<LogEntry, { kind: 'request' }>;

const KEPT = 300;
/** The page cannot see these being fetched, so it cannot tell us to wait for them. */
const AWAITED = /^(Document|Script|Stylesheet)$/;

/** A tab's navigations, requests and console messages. */
export class Traffic {
  private readonly entries: LogEntry[] = [];
  private readonly open = new Map<
    string,
    { entry: Request; since: number; awaited: boolean; frameId: string | undefined }
  >();
  /** When each frame's coming navigation was asked for. */
  private readonly navigations = new Map<string, number>();
  private readonly sessions = new Set<CdpSession>();
  private listening = false;

  watch(session: CdpSession): void {
    this.sessions.add(session);
    session.ended.addEventListener('abort', () => this.sessions.delete(session));
    const arrived = ({ frameId }: { frameId: string }): void => void this.navigations.delete(frameId);
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (disposition === 'currentTab' && /^(https?|file|blob|about):/.test(url)) this.expect(frameId);
    });
    session.on('Page.frameStartedNavigating', ({ frameId }) => this.expect(frameId));
    session.on('Page.frameStoppedLoading', arrived);
    session.on('Page.navigatedWithinDocument', arrived);
    session.on('Page.frameDetached', ({ frameId }) => this.forget(frameId));
    session.on('Page.frameNavigated', ({ frame }) => this.forget(frame.id));
    session.on('Network.requestWillBeSent', (event) => this.request(event));
    session.on('Network.responseReceived', ({ requestId, response, type }) => {
      const request = this.open.get(requestId);
      if (!request) return;
      Object.assign(request.entry, { status: response.status, responseHeaders: response.headers });
      if (type === 'Document') request.awaited = false;
    });
    session.on('Network.loadingFinished', ({ requestId }) => this.open.delete(requestId));
    session.on('Network.loadingFailed', ({ requestId, errorText, type }) => {
      const request = this.open.get(requestId);
      if (request) request.entry.failure = errorText;
      if (request?.frameId && type === 'Document' && errorText === 'net::ERR_ABORTED')
        this.navigations.delete(request.frameId);
      this.open.delete(requestId);
    });
    session.on('Runtime.consoleAPICalled', ({ type, args }) =>
      this.log({ kind: 'console', level: type, text: args.map(show).join(' ') }),
    );
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) => {
      this.log({ kind: 'console', level: 'error', text: exception ? show(exception) : text });
    });
    if (this.listening) void session.tell('Runtime.enable');
  }

  /** The debugger was away, and what was under way then will never be heard to end. */
  resume(session: CdpSession): void {
    this.open.clear();
    this.navigations.clear();
    this.sessions.clear();
    this.sessions.add(session);
    // Chrome replays its console to each new session.
    if (this.listening) this.entries.splice(0, KEPT, ...this.entries.filter(({ kind }) => kind !== 'console'));
    this.listening = false;
  }

  expect(frameId: string): void {
    this.navigations.set(frameId, Date.now());
  }

  /** The frame's document is gone, or its navigation was called off. */
  forget(frameId: string): void {
    this.navigations.delete(frameId);
    for (const request of this.open.values()) if (request.frameId === frameId) request.awaited = false;
  }

  isNavigating(frameId: string): boolean {
    return this.navigations.has(frameId);
  }

  isLoading(since: number): boolean {
    const requests = [...this.open.values()].filter(({ awaited }) => awaited).map((request) => request.since);
    return [...this.navigations.values(), ...requests].some((time) => time >= since);
  }

  /** Sites can tell when the console is watched, so that starts only here. Chrome then replays what it has kept. */
  async logs(): Promise<LogEntry[]> {
    if (!this.listening)
      await within(1000, Promise.all([...this.sessions].map((session) => session.tell('Runtime.enable'))));
    this.listening = true;
    return [...this.entries];
  }

  private request({
    requestId,
    request,
    type = 'Other',
    frameId,
    loaderId,
  }: Protocol.Network.RequestWillBeSentEvent): void {
    if (!/^(https?|file):/.test(request.url)) return;
    const entry: Request = {
      kind: 'request',
      method: request.method,
      url: request.url,
      requestHeaders: request.headers,
    };
    if (!/^(Image|Font|Media)$/.test(type)) this.log(entry);
    // A worker's script has no loader, and its end is told to the worker and not to us.
    const awaited = AWAITED.test(type) && Boolean(frameId && loaderId);
    this.open.set(requestId, { entry, since: Date.now(), awaited, frameId });
    if (this.open.size > KEPT) this.open.delete(this.open.keys().next().value as string);
  }

  private log(entry: LogEntry): void {
    if (this.entries.push(entry) > KEPT) this.entries.shift();
  }
}

function show({ value, description, preview, type, subtype }: Protocol.Runtime.RemoteObject): string {
  if (!preview || subtype === 'error') return String(value ?? description ?? type);
  const fields = preview.properties.map(({ name, value }) => (subtype === 'array' ? value : `${name}: ${value}`));
  return `{${fields.join(', ')}}`;
}

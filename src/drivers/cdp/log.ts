import type { Protocol } from 'devtools-protocol';
import { within } from '../../utils/waiting';
import type { LogEntry } from '../types';
import type { CdpSession } from './connection';

type Request = Extract<LogEntry, { kind: 'request' }>;

const KEPT = 300;

/** A tab's requests and console messages. */
export class TabLog {
  private readonly entries: LogEntry[] = [];
  private readonly open = new Map<string, Request>();
  private readonly sessions = new Set<CdpSession>();
  private listening = false;

  watch(session: CdpSession): void {
    this.sessions.add(session);
    session.ended.addEventListener('abort', () => this.sessions.delete(session));
    session.on('Network.requestWillBeSent', ({ requestId, request: { method, url, headers }, type = 'Other' }) => {
      if (!/^(https?|file):/.test(url) || /^(Image|Font|Media)$/.test(type)) return;
      const entry: Request = { kind: 'request', method, url, requestHeaders: headers };
      this.add(entry);
      this.open.set(requestId, entry);
      if (this.open.size > KEPT) this.open.delete(this.open.keys().next().value as string);
    });
    session.on('Network.responseReceived', ({ requestId, response }) => {
      Object.assign(this.open.get(requestId) ?? {}, { status: response.status, responseHeaders: response.headers });
    });
    session.on('Network.loadingFailed', ({ requestId, errorText }) => {
      Object.assign(this.open.get(requestId) ?? {}, { failure: errorText });
    });
    session.on('Runtime.consoleAPICalled', ({ type, args }) =>
      this.add({ kind: 'console', level: type, text: args.map(show).join(' ') }),
    );
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) => {
      this.add({ kind: 'console', level: 'error', text: exception ? show(exception) : text });
    });
    if (this.listening) void session.tell('Runtime.enable');
  }

  /** The debugger was away. Chrome replays its console to each new session. */
  resume(session: CdpSession): void {
    this.sessions.clear();
    this.sessions.add(session);
    if (this.listening) this.entries.splice(0, KEPT, ...this.entries.filter(({ kind }) => kind !== 'console'));
    this.listening = false;
  }

  /** Sites can tell when the console is watched, so that starts only here. Chrome then replays what it has kept. */
  async read(): Promise<LogEntry[]> {
    if (!this.listening)
      await within(1000, Promise.all([...this.sessions].map((session) => session.tell('Runtime.enable'))));
    this.listening = true;
    return [...this.entries];
  }

  private add(entry: LogEntry): void {
    if (this.entries.push(entry) > KEPT) this.entries.shift();
  }
}

function show({ value, description, preview, type, subtype }: Protocol.Runtime.RemoteObject): string {
  if (!preview || subtype === 'error') return String(value ?? description ?? type);
  const fields = preview.properties.map(({ name, value }) => (subtype === 'array' ? value : `${name}: ${value}`));
  return `{${fields.join(', ')}}`;
}

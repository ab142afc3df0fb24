import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping';
import { PagehandError } from '../../utils/errors';

export interface Message {
  id?: number;
  sessionId?: string | undefined;
  method?: string;
  params?: unknown;
  result?: unknown;
  /** A transport's own PagehandError is passed on as it is. */
  error?: { code?: number; message: string } | PagehandError;
}

/** Carries protocol messages: a pipe, a WebSocket or chrome.debugger. */
export interface Transport {
  send(message: Message): void;
  close(): void;
  onMessage?: (message: Message) => void;
  onClose?: () => void;
}

type Commands = ProtocolMapping.Commands;
export type Events = ProtocolMapping.Events;
type Listener = (params: never) => void;

/** The browser refused a command. */
export class ProtocolError extends Error {}

/** One target's commands and events. The session without an id is the transport's own. */
export class CdpSession {
  private readonly listeners = new Map<string, Set<Listener>>();
  private readonly pending = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  private readonly ending = new AbortController();

  constructor(
    private readonly connection: CdpConnection,
    readonly id?: string,
  ) {}

  /** Aborts, with the error to report, when the target is gone. */
  get ended(): AbortSignal {
    return this.ending.signal;
  }

  send<M extends keyof Commands>(
    method: M,
    ...[params]: Commands[M]['paramsType']
  ): Promise<Commands[M]['returnType']> {
    return new Promise((resolve, reject) => {
      this.ended.throwIfAborted();
      const id = this.connection.nextId++;
      this.pending.set(id, { resolve, reject });
      this.connection.transport.send({ id, method, params, sessionId: this.id });
    });
  }

  /** For a command whose failure changes nothing. */
  tell<M extends keyof Commands>(method: M, ...params: Commands[M]['paramsType']): Promise<void> {
    const ignore = (): void => undefined;
    return this.send(method, ...params).then(ignore, ignore);
  }

  /** Gives a function that removes the listener. */
  on<E extends keyof Events>(event: E, listener: (params: Events[E][0]) => void): () => void {
    const listeners = this.listeners.get(event) ?? new Set();
    this.listeners.set(event, listeners.add(listener));
    return () => listeners.delete(listener);
  }

  child(sessionId: string): CdpSession {
    return this.connection.session(sessionId);
  }

  receive({ id, method = '', params, result, error }: Message): void {
    if (id === undefined) {
      for (const listener of [...(this.listeners.get(method) ?? [])]) listener(params as never);
      return;
    }
    const call = this.pending.get(id);
    this.pending.delete(id);
    if (error) call?.reject(error instanceof PagehandError ? error : new ProtocolError(error.message));
    else call?.resolve(result as never);
  }

  end(error: PagehandError): void {
    if (this.ended.aborted) return;
    this.ending.abort(error);
    for (const { reject } of this.pending.values()) reject(error);
    this.pending.clear();
  }
}

export class CdpConnection {
  nextId = 1;
  readonly root = new CdpSession(this);
  private readonly sessions = new Map<string, CdpSession>();

  constructor(readonly transport: Transport) {
    transport.onMessage = (message) => {
      (message.sessionId ? this.sessions.get(message.sessionId) : this.root)?.receive(message);
      if (message.method !== 'Target.detachedFromTarget') return;
      const { sessionId } = message.params as { sessionId: string };
      this.sessions
        .get(sessionId)
        ?.end(new PagehandError('gone', 'The tab was closed. List the tabs to see which are open.'));
      this.sessions.delete(sessionId);
    };
    transport.onClose = () => {
      const error = new PagehandError(
        'gone',
        'The browser has gone away, and its pages with it. Open an address to start again.',
      );
      this.end(error);
    };
  }

  end(error: PagehandError): void {
    for (const session of [this.root, ...this.sessions.values()]) session.end(error);
  }

  session(id: string): CdpSession {
    const session = this.sessions.get(id) ?? new CdpSession(this, id);
    this.sessions.set(id, session);
    return session;
  }
}

import { type ErrorCode, messageOf, PagehandError } from '../utils/errors';
import type { PeerMessage } from './protocol';

type Methods<T> = { [M in keyof T]: (...args: never[]) => unknown };
/** What one end does for the other. Each method gets a signal that fires when the caller no longer wants the answer. */
export type Handlers<T extends Methods<T>> = {
  [M in keyof T]: (signal: AbortSignal, ...args: Parameters<T[M]>) => ReturnType<T[M]> | Promise<ReturnType<T[M]>>;
};

/** The connection broke after a request was sent, so nobody knows whether it was carried out. */
export class Broken extends Error {}

/** Calls in both directions over one connection. It ends with that connection, so nothing is ever sent twice. */
export class Peer<Ours extends Methods<Ours>, Theirs extends Methods<Theirs>> {
  private lastId = 0;
  private ended = false;
  private readonly awaited = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  private readonly running = new Map<number, AbortController>();

  constructor(
    private readonly send: (message: PeerMessage) => void,
    private readonly handlers: Handlers<Ours>,
  ) {}

  /** After `signal` fires, the other end still answers, with how far it got. */
  request<M extends keyof Theirs & string>(
    method: M,
    args: Parameters<Theirs[M]>,
    signal?: AbortSignal,
  ): Promise<ReturnType<Theirs[M]>> {
    if (this.ended) return Promise.reject(new Broken('The bridge broke.'));
    const id = ++this.lastId;
    const cancel = () => this.send({ type: 'cancel', id });
    signal?.addEventListener('abort', cancel);
    return new Promise<ReturnType<Theirs[M]>>((resolve, reject) => {
      this.awaited.set(id, { resolve, reject });
      this.send({ type: 'request', id, method, args });
    }).finally(() => {
      this.awaited.delete(id);
      signal?.removeEventListener('abort', cancel);
    });
  }

  receive(message: PeerMessage): void {
    switch (message.type) {
      case 'request':
        void this.serve(message.id, message.method as keyof Ours, message.args);
        break;
      case 'cancel':
        this.running.get(message.id)?.abort();
        break;
      case 'result':
        this.awaited.get(message.id)?.resolve(message.value as never);
        break;
      case 'error':
        this.awaited
          .get(message.id)
          ?.reject(
            message.code ? new PagehandError(message.code as ErrorCode, message.message) : new Error(message.message),
          );
    }
  }

  /** Stops the work that the other end asked for, and fails our own requests with `Broken`. */
  end(): void {
    this.ended = true;
    for (const controller of this.running.values()) controller.abort();
    for (const { reject } of this.awaited.values()) reject(new Broken('The bridge broke.'));
  }

  private async serve(id: number, method: keyof Ours, args: unknown[]): Promise<void> {
    const controller = new AbortController();
    this.running.set(id, controller);
    let answer: PeerMessage;
    try {
      answer = { type: 'result', id, value: await this.handlers[method](controller.signal, ...(args as never)) };
    } catch (error) {
      answer = {
        type: 'error',
        id,
        code: error instanceof PagehandError ? error.code : undefined,
        message: messageOf(error),
      };
    }
    this.running.delete(id);
    if (!this.ended) this.send(answer);
  }
}

import { PagehandError } from '../utils/errors';
import { abortable, within } from '../utils/waiting';
import type { Dialog } from './types';

const LONGEST_CALL = 20_000;

/** Ends the calls that need a page's thread when a dialog or an endless script holds it. */
export class CallGuard {
  dialog: Dialog | undefined;
  /** The last call went unanswered. */
  hung = false;
  private blocked = new AbortController();

  /** `explainSilence` gives the likely cause of a call that goes unanswered, and the next step. */
  constructor(private readonly explainSilence: () => string) {}

  async run<Value>(work: () => Promise<Value>, limit = LONGEST_CALL): Promise<Value> {
    this.throwIfBlocked();
    const { signal } = this.blocked;
    const done = await within(
      limit,
      abortable(work(), signal).then((value) => ({ value })),
    );
    this.hung = !done;
    if (done) return done.value;
    throw new PagehandError('timeout', `The page did not respond within ${limit / 1000} s. ${this.explainSilence()}`);
  }

  throwIfBlocked(): void {
    this.blocked.signal.throwIfAborted();
  }

  /** Fails the calls under way, and all others until `unblock`. */
  block(cause: Dialog | PagehandError): void {
    const isError = cause instanceof PagehandError;
    if (!isError) this.dialog = cause;
    this.blocked.abort(
      isError ? cause : new PagehandError('dialog', 'A dialog is open. Answer it with act: accept or dismiss.'),
    );
  }

  unblock(): void {
    this.dialog = undefined;
    if (this.blocked.signal.aborted) this.blocked = new AbortController();
  }
}

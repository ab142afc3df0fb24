import type { Evidence, PendingWork, SentRequest } from '../session/reply';
import { isOpen, isWrite, latestOf } from './writes';

/** What has come of a step so far, over its own reply and those of the waits that follow it. */
export class StepLog {
  /** Undefined while no reply has had evidence. */
  requests: SentRequest[] | undefined;
  readonly messages: string[] = [];
  readonly errors: string[] = [];
  pending: PendingWork[] = [];
  /** Whether it has had work that outlasted a reply. */
  lingered = false;

  add(evidence: Evidence | undefined, pending: PendingWork[] = []): void {
    this.pending = pending;
    this.lingered ||= pending.length > 0;
    if (!evidence) return;
    this.requests = latestOf([...(this.requests ?? []), ...evidence.requests]);
    this.messages.push(...evidence.messages);
    this.errors.push(...evidence.errors);
  }

  /** A write, or a form on its way to the next page, has had no answer yet. */
  get writing(): boolean {
    const open = this.requests?.some((request) => isWrite(request) && isOpen(request));
    return open || this.pending.some(({ kind }) => kind === 'document');
  }

  /** An answer is awaited, so what the page shows is not yet the outcome. A timer may only be a toast's. */
  get awaitsAnswer(): boolean {
    return this.writing || this.pending.some(({ kind }) => kind !== 'timer' && kind !== 'animation');
  }
}

import type { Evidence, PendingWork, SentRequest } from '../session/reply';
import { isAlike, isOpen, isWrite, latestOf } from './writes';

/** How long a write that has gone out is waited for, whatever the timeout. Leaving the page would lose its answer. */
export const LONGEST_WRITE_MS = 60_000;

/** What has come of a step so far, over its own reply and those of the waits that follow it. */
export class StepLog {
  requests: SentRequest[] = [];
  readonly messages: string[] = [];
  readonly errors: string[] = [];
  pending: PendingWork[] = [];
  /** Whether it has had work that outlasted a reply. */
  lingered = false;

  add(evidence: Evidence | undefined, pending: PendingWork[] = []): void {
    this.pending = pending;
    this.lingered ||= pending.length > 0;
    if (!evidence) return;
    this.requests = latestOf([...this.requests, ...evidence.requests]);
    this.messages.push(...evidence.messages);
    this.errors.push(...evidence.errors);
  }

  /** Takes from a later step's evidence the answers to this one's writes, and gives the rest. */
  claim(evidence: Evidence): Evidence {
    const requests = evidence.requests.filter((request) => {
      const at = this.requests.findIndex((own) => isWrite(own) && isOpen(own) && isAlike(own, request));
      if (at >= 0) this.requests[at] = request;
      return at < 0;
    });
    return { ...evidence, requests };
  }

  /** The next page has not arrived yet. */
  get leaving(): boolean {
    return this.pending.some(({ kind }) => kind === 'document');
  }

  /** A write, or a form on its way, has had no answer yet. One that the page called off is not pending. */
  get writing(): boolean {
    const open = this.requests.some((request) => isWrite(request) && isOpen(request));
    return this.leaving || (open && this.pending.some(({ kind }) => kind === 'request'));
  }

  /** An answer is awaited, so what the page shows is not yet the outcome. A timer may only be a toast's. */
  get awaitsAnswer(): boolean {
    return this.writing || this.pending.some(({ kind }) => kind !== 'timer' && kind !== 'animation');
  }
}

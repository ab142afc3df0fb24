import type { Win } from './tree';

const MOST_KEPT = 300;

/** Collects a document's mutations between two readings, and stops watching when they are too many to be of use. */
export class Changes {
  private readonly observer: MutationObserver;
  private records: MutationRecord[] | undefined;

  constructor(
    private readonly win: Win,
    private readonly what: MutationObserverInit,
    signal: AbortSignal,
  ) {
    this.observer = new win.MutationObserver((records) => this.note(records));
    signal.addEventListener('abort', () => this.observer.disconnect());
  }

  /** Those since the last call, or undefined if anything may have changed. */
  take(): MutationRecord[] | undefined {
    this.note(this.observer.takeRecords());
    const { records } = this;
    this.records = [];
    if (!records) this.watch([this.win.document]);
    return records;
  }

  watch(roots: Node[]): void {
    if (this.records) for (const root of roots) this.observer.observe(root, { ...this.what, subtree: true });
  }

  private note(records: MutationRecord[]): void {
    if (this.records && this.records.length + records.length <= MOST_KEPT) this.records.push(...records);
    else {
      this.records = undefined;
      this.observer.disconnect();
    }
  }
}

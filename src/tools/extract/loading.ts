import type { Frame } from '../../drivers/types';
import type { Evidence, PendingWork, SentRequest } from '../../session/reply';
import { hasFailed } from '../../session/requests';
import { Work } from '../../session/work';
import type { Extraction } from './extraction';

/** For one page or one batch of rows. */
const LONGEST_WAIT = 30_000;

/** Work that is more often a notice fading or a scroll bar hiding than rows on their way. */
const isIdle = ({ kind }: PendingWork) => kind === 'timer' || kind === 'animation' || kind === 'task';

/** The work that a scroll or a click starts, seen as rows that may be on their way. */
export class Loading {
  private failure: SentRequest | undefined;

  /** By default, the work of the session's last action. */
  constructor(
    private readonly extraction: Extraction,
    private readonly work = extraction.session.work,
  ) {}

  /**
   * Gives the page input by script, such as a scroll, and waits for what that fetches.
   * @param isDone Spares the wait, if the page shows at once what was wanted.
   */
  static async after(
    frame: Frame,
    input: () => Promise<unknown>,
    extraction: Extraction,
    isDone?: () => Promise<boolean>,
  ): Promise<Loading> {
    extraction.signal.throwIfAborted();
    const work = new Work(extraction.session);
    const loading = new Loading(extraction, work);
    await work.begin(frame);
    await input();
    await frame.call('pause');
    if (await isDone?.()) return loading;
    await work.settle(extraction.signal);
    return loading.fetched(work.takeEvidence());
  }

  get isOver(): boolean {
    return !this.work?.pending.length;
  }

  get hasFailed(): boolean {
    return Boolean(this.failure);
  }

  /** Why rows may not have come, as the end of a sentence. Undefined if the work is over, and went well. */
  get trouble(): string | undefined {
    const { failure } = this;
    if (failure) return `${failure.method} ${failure.path} failed (${failure.status ?? failure.error})`;
    const what = this.work?.pending[0]?.what;
    return this.isOver ? undefined : `the page is still loading${what ? ` (${what})` : ''}`;
  }

  /** Waits for requests and the like. `evidence` is what has come of the work so far. */
  async fetched(evidence: Evidence | undefined): Promise<this> {
    this.note(evidence);
    await this.follow((pending) => !isIdle(pending));
    return this;
  }

  /** Waits for all of it, as one must before saying that nothing more comes. Gives whether there was any. */
  finish(): Promise<boolean> {
    return this.follow(() => true);
  }

  private async follow(counts: (pending: PendingWork) => boolean): Promise<boolean> {
    const { work, extraction } = this;
    const limit = Date.now() + LONGEST_WAIT;
    let hasWaited = false;
    while (work?.pending.some(counts) && !extraction.isRestless) {
      await work.settle(extraction.signal, { follows: true });
      this.note(work.takeEvidence());
      hasWaited = true;
      extraction.isRestless = work.pending.some(counts) && (Date.now() > limit || extraction.runningOut());
    }
    return hasWaited;
  }

  private note(evidence: Evidence | undefined): void {
    this.failure ??= evidence?.requests.find(hasFailed);
  }
}

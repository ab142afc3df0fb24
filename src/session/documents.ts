import type { Frame, PageResult } from '../drivers/types';
import type { Findings, OpenWork, Watch } from '../page/evidence/watcher';
import { PATIENCE } from '../page/evidence/weigh';
import type { Policy } from '../policy/policy';
import { within } from '../utils/waiting';
import type { Told } from './requests';

/** For a frame that was stuck before the action. Such an advertisement is no reason to wait. */
const FRAME_WAIT = 250;
const MOST_FRAMES = 16;
const RELOADS = 2;

/** Since when each frame has owed an answer. */
const owing = new WeakMap<Frame, number>();
let ids = 0;

/** Asks a tab's documents about one action's work, and keeps what they last said. */
export class Documents {
  /** Those that were given input. */
  readonly touched = new Set<Frame>();
  readonly findings = new Map<Frame, Findings>();
  readonly requests = new Map<string, Told>();
  /** The top one's address, and when it last answered. */
  url = '';
  toldAt = 0;
  copied: string | undefined;
  private readonly id = ++ids;
  private readonly numbers = new Map<Frame, number>();
  private readonly loads = new Map<Frame, string>();
  /** Frames that have stopped answering since the input, and so may be working on it. */
  private readonly stalled = new Set<Frame>();

  constructor(
    private readonly policy: Policy,
    private readonly since: number,
  ) {}

  /** Looks in each, waiting up to `ms` in those that were given input. Gives whether that may have missed something. */
  async look(top: Frame, ms: number, follows: boolean): Promise<boolean> {
    const { touched } = this;
    const isAction = touched.has(top);
    let stirred = false;
    let count = 0;
    const visit = async (frame: Frame, shown: boolean): Promise<void> => {
      const aside = Boolean(frame.owner) && !touched.has(frame);
      const watch = { id: this.id, since: this.since, now: Date.now(), aside, follows };
      const result = await (aside ? this.askAside(frame, watch, isAction) : frame.call('settle', watch, ms));
      if (!result) return;
      const { frames, url, copied, ...found } = result;
      if (copied && !aside) this.copied = copied;
      if (!frame.owner) [this.url, this.toldAt] = [url, Date.now()];
      // A frame that nobody sees, and that has only just loaded, is a tracker's or an advertisement's.
      // So is one that goes on loading itself anew.
      if (aside && found.loaded && (!shown || this.documentsAt(url) >= RELOADS)) return;
      if (aside && found.loaded) this.loads.set(frame, url);
      stirred ||= Boolean(frame.owner) && found.open.some(({ awaited }) => awaited);
      this.note(frame, found);
      const children = frames.map(async ({ token, shown }) => {
        if ((found.loaded && !shown) || ++count > MOST_FRAMES) return;
        const opening = frame.child(token).catch(() => '');
        const child = await within(isAction ? PATIENCE : FRAME_WAIT, opening);
        if (typeof child === 'object' && !touched.has(child)) await visit(child, shown);
      });
      await Promise.all(children);
    };
    const inner = [...touched].filter((frame) => frame.owner && frame.tab === top.tab && !frame.gone);
    await Promise.all([top, ...inner].map((frame) => visit(frame, true)));
    if (stirred || !isAction || !count) return stirred;
    // A frame's answer may have come between the look at the page and the look at the frame.
    return (await Promise.all([top, ...inner].map((frame) => frame.call('heardSinceLook')))).includes(true);
  }

  /** What the frames that do not answer may be doing. */
  unknown(follows: boolean): OpenWork[] {
    const stalled = [...this.stalled].filter((frame) => !frame.gone);
    return stalled.map(() => ({ kind: 'task', ms: Date.now() - this.since, awaited: follows }));
  }

  /** Lets them stop watching. */
  release(): void {
    for (const frame of new Set([...this.touched, ...this.findings.keys()]))
      if (!frame.gone) frame.call('stopWork').catch(() => undefined);
  }

  private async askAside(frame: Frame, watch: Watch, isAction: boolean): Promise<PageResult<'settle'> | undefined> {
    const askedAt = owing.get(frame) ?? Date.now();
    owing.set(frame, askedAt);
    const ask = async (): Promise<PageResult<'settle'> | null> => {
      const answer = (await this.policy.refusalOf(frame)) ? null : await frame.call('settle', watch, 0);
      owing.delete(frame);
      return answer;
    };
    const isSuspect = isAction && askedAt >= this.since;
    const wait = Math.max(FRAME_WAIT, isSuspect ? askedAt + PATIENCE - Date.now() : 0);
    const answer = await within(
      wait,
      ask().catch(() => null),
    );
    if (isSuspect && answer === undefined) this.stalled.add(frame);
    else this.stalled.delete(frame);
    return answer ?? undefined;
  }

  private documentsAt(url: string): number {
    return [...this.loads].filter(([frame, address]) => frame.gone && address === url).length;
  }

  private note(frame: Frame, found: Findings): void {
    if (!this.numbers.has(frame)) this.numbers.set(frame, this.numbers.size);
    this.findings.set(frame, found);
    for (const request of found.requests)
      this.requests.set(`${this.numbers.get(frame)} ${request.id}`, { ...request, frame });
  }
}

import type { Frame, Tab } from '../drivers/types';
import { hasCode } from '../utils/errors';
import { abortable, delay, within } from '../utils/waiting';
import type { PendingWork } from './reply';
import type { Session } from './session';

const ACTION_WAIT = 3000;
export const NAVIGATION_WAIT = 10_000;
/** Left of each wait for reading the page afterwards. */
const MARGIN = 300;
const SLICE = 400;

/** Frames whose loading has been waited for. */
const awaited = new WeakSet<Frame>();

export interface Waiting {
  /** When the work began, in epoch ms. */
  since: number;
  /** How far back requests count, if they may be older than that. */
  loadingSince?: number;
  /** The top document then. Once it is another, the longer limit holds. */
  top: Frame | undefined;
  /** Other documents that the work may be in. */
  frames?: Iterable<Frame>;
  /** More input may follow, whose work counts too. The caller then ends the count itself. */
  goesOn?: boolean;
  signal: AbortSignal;
}

/** Waits for the work that an action or a navigation started. Gives what is still going on at the limit. */
export async function settle(
  session: Session,
  { since, loadingSince = since, top: before, frames = [], goesOn, signal }: Waiting,
): Promise<PendingWork[]> {
  const start = before ? Date.now() : since;
  const given = new Set(frames);
  const watched = new Set(given);
  for (let limit = ACTION_WAIT; ; ) {
    const tab = await session.tab();
    if (tab.dialog) return [];
    const top = await tab.top();
    if (top !== before || tab.isLeaving?.()) limit = NAVIGATION_WAIT;
    const left = start + limit - MARGIN - Date.now();
    if (left <= 0) return [{ kind: 'task', ms: Date.now() - since }];
    watched.add(top);
    const live = [...watched].filter((frame) => frame.tab === tab && !frame.gone);
    try {
      const wasLoading = tab.isLoading(loadingSince);
      const quiet = await abortable(within(left, round(tab, live, watched, Math.min(left, SLICE))), signal);
      if (!quiet || wasLoading || tab.isLoading(loadingSince) || top.gone) continue;
      stopWork(live.filter((frame) => !goesOn || !given.has(frame)));
      return [];
    } catch (error) {
      // A popup that closes itself ends here too. A crash is the browser's to report.
      if (!hasCode(error, 'navigated', 'dialog', 'gone')) throw error;
      await delay(10);
      const loss = hasCode(error, 'gone') && session.browser.takeLoss?.();
      if (loss) throw loss;
    }
  }
}

/** From here on, what these documents start is background. */
export function stopWork(frames: Iterable<Frame>): void {
  for (const frame of frames) frame.call('stopWork').catch(() => undefined);
}

/** Whether all these frames went quiet, and none has a new frame in it. New ones join `watched`. */
async function round(tab: Tab, frames: Frame[], watched: Set<Frame>, ms: number): Promise<boolean> {
  const known = watched.size;
  const results = await Promise.all(
    frames.map(async (frame) => {
      const settled = frame.call('settle', ms);
      // An advertisement that is stuck is no reason to wait.
      const result = frame.owner ? await within(ms + SLICE, settled) : await settled;
      awaited.add(frame);
      for (const token of result?.frames ?? []) {
        const child = await frame.child(token);
        if (typeof child !== 'string' && child.tab === tab && !awaited.has(child)) watched.add(child);
      }
      return result?.quiet ?? true;
    }),
  );
  return results.every(Boolean) && watched.size === known;
}

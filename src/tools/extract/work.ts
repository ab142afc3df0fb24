// Waits for the work that a scroll or a click starts.
import type { Frame } from '../../drivers/types';
import type { PendingWork, SentRequest } from '../../session/reply';
import { settle, stopWork } from '../../session/settle';
import { perform } from '../act/perform';
import type { Extraction } from './extraction';

/** Where the page's work stands. */
export interface Work {
  /** What still goes on. */
  pending: PendingWork[];
  failed: SentRequest[];
  /** Why the input was not given. */
  refusal?: string | undefined;
}

/** For one page or one batch of rows. */
const LONGEST_WAIT = 30_000;

export const NO_WORK: Work = { pending: [], failed: [] };

/**
 * Gives the page input by script, such as a scroll.
 * @param isDone Spares the wait, if the page shows at once what was wanted.
 */
export async function afterInput(
  frame: Frame,
  input: () => Promise<unknown>,
  extraction: Extraction,
  isDone?: () => Promise<boolean>,
): Promise<Work> {
  const { session, signal } = extraction;
  signal.throwIfAborted();
  const since = Date.now();
  await frame.call('startWork');
  await input();
  await frame.call('pause');
  if (await isDone?.()) {
    stopWork([frame]);
    return NO_WORK;
  }
  const wait = async () => settle(session, { since, top: await frame.tab.top(), frames: [frame], signal });
  return toTheEnd(
    { pending: await wait(), failed: [] },
    async () => ({ pending: await wait(), failed: [] }),
    extraction,
  );
}

/** As the `act` tool would, under the same rules. */
export async function afterClick(frame: Frame, uid: number, extraction: Extraction): Promise<Work> {
  const { session, signal } = extraction;
  const since = Date.now();
  const press = () => perform({ do: 'click', uid }, extraction);
  const { outcome, pending } = await (frame.tab.holdPage?.(press) ?? press());
  if (outcome.failure) return { pending, failed: [], refusal: outcome.text };
  const wait = async () => ({
    pending: await settle(session, { since, top: await frame.tab.top(), frames: [frame], signal }),
    failed: [],
  });
  return toTheEnd({ pending, failed: [] }, wait, extraction);
}

async function toTheEnd(first: Work, wait: () => Promise<Work>, extraction: Extraction): Promise<Work> {
  let work = first;
  const limit = Date.now() + LONGEST_WAIT;
  while (work.pending.length && !extraction.isRestless) {
    const { pending, failed } = await wait();
    work = { pending, failed: [...work.failed, ...failed] };
    extraction.isRestless = pending.length > 0 && (Date.now() > limit || extraction.runningOut());
  }
  return work;
}

/** Why rows may not have come, as the end of a sentence. Undefined if the work is over, and went well. */
export function troubleIn({ pending, failed: [request] }: Work): string | undefined {
  if (request) return `${request.method} ${request.path} failed (${request.status ?? request.error})`;
  const what = pending.find(({ what }) => what)?.what;
  return pending.length ? `the page is still loading${what ? ` ${what}` : ''}` : undefined;
}

// Follows a Next control or an endless scroll.
import type { Frame } from '../../drivers/types';
import { panesOf } from '../../extract/collect';
import type { Collection } from '../../extract/collections';
import { findNext } from '../../extract/next';
import { labelOf, type OutlineNode } from '../../snapshot/outline';
import { messageOf } from '../../utils/errors';
import { delay } from '../../utils/waiting';
import { perform } from '../act/perform';
import { extra } from '../extras';
import { type Extraction, type Page, readMainPage, readPage, scrollTo } from './page';

/** What is being gathered over the pages. */
export interface Gatherer {
  /** The latest reading, and where the content is in it. */
  page: Page;
  place: Pick<Collection, 'holder' | 'records'>;
  /** Takes what is new in a later reading, and says whether anything was. */
  take(page: Page): Promise<boolean>;
}

export interface Paged {
  pages: number;
  /** Why it stopped, as a sentence. */
  ending: string;
}

/** A page may bring its rows by means that settling cannot see, such as a socket. */
const PATIENCE = 1500;
const END = 'Reached the end.';

/** @param label The words on the Next control, if the caller named it. */
export async function follow(
  gatherer: Gatherer,
  maxPages: number,
  label: string | undefined,
  extraction: Extraction,
): Promise<Paged> {
  let pages = 1;
  const stop = (ending: string): Paged => ({ pages, ending });
  try {
    for (let clicked = false; ; pages++) {
      const { page, place } = gatherer;
      const next = findNext(page.root, place, label);
      if (next === 'disabled' || (!next && clicked)) return stop(END);
      const more = next ? 'There are more pages' : 'Scrolling may bring more';
      if (pages >= maxPages) return stop(`Stopped at maxPages. ${more}: call again to go on from here.`);
      if (Date.now() > extraction.deadline) return stop(`Stopped for time. ${more}: call again to go on from here.`);
      const failure = next ? await click(page.frame, next, extraction) : await scrollToEnd(page, place, extraction);
      if (failure) return stop(`Stopped before the end. ${failure}`);
      clicked = Boolean(next);
      if (await awaitNews(gatherer, extraction)) continue;
      if (next) return stop(await afterNothingNew(gatherer, label));
      return stop(
        pages > 1
          ? END
          : 'Found no Next control, and scrolling brought nothing. If there is one, give its UID as "next".',
      );
    }
  } catch (error) {
    // The pages that were read are still worth having.
    extraction.signal.throwIfAborted();
    return stop(`Stopped before the end. ${messageOf(error)}`);
  }
}

async function afterNothingNew({ page, place }: Gatherer, label: string | undefined): Promise<string> {
  const next = findNext(page.root, place, label);
  return next === 'disabled'
    ? END
    : 'Stopped, as Next brought nothing new. That may be the end or a fault: a snapshot will show.';
}

/** As the `act` tool would, under the same rules. Gives the reason if it failed. */
async function click(frame: Frame, control: OutlineNode, extraction: Extraction): Promise<string | undefined> {
  const uid = extraction.session.uids.uidOf(frame, await extra(frame, 'pinPart', control.id, labelOf(control)));
  const press = () => perform({ do: 'click', uid }, extraction);
  const { outcome } = await (frame.tab.holdPage?.(press) ?? press());
  return outcome.failure && outcome.text;
}

async function scrollToEnd(
  { frame, root }: Page,
  place: Gatherer['place'],
  extraction: Extraction,
): Promise<undefined> {
  const panes = panesOf(root, place);
  for (const { id } of panes) await scrollTo(frame, await extra(frame, 'keepPart', id), { y: 1e9 }, extraction);
}

async function awaitNews(gatherer: Gatherer, extraction: Extraction): Promise<boolean> {
  for (const deadline = Date.now() + PATIENCE; ; await delay(PATIENCE / 5)) {
    extraction.signal.throwIfAborted();
    const isLast = Date.now() > deadline;
    const { frame } = gatherer.page;
    const tab = await extraction.session.tab();
    const stays = !frame.gone && frame.tab === tab;
    const successor =
      frame.gone && frame.owner && !frame.owner.frame.gone && (await frame.owner.frame.child(frame.owner.token));
    const same = stays ? frame : typeof successor === 'object' && successor;
    if (await gatherer.take(await (same ? readPage(same, extraction) : readMainPage(await tab.top(), extraction))))
      return true;
    if (isLast) return false;
  }
}

// Follows a Next control or an endless scroll.
import { findNext, likelyNext, loadsMore } from '../../extract/next';
import { isLoading, panesOf } from '../../extract/panes';
import type { Shortfall } from '../../session/reply';
import { quote } from '../../snapshot/format';
import { labelOf, type OutlineNode } from '../../snapshot/outline';
import { messageOf, PagehandError } from '../../utils/errors';
import { delay } from '../../utils/waiting';
import { perform } from '../act/perform';
import { extra } from '../extras';
import { type Extraction, fallShort, morePages } from './extraction';
import type { Gatherer } from './gather';
import { Loading } from './loading';
import { type Page, readMainPage, readPage } from './page';

/** A page with no work that is known of may still get its rows, as by a socket that it has long had open. */
const PATIENCE = 1500;
/** For one that shows that it is loading. */
const LONG_PATIENCE = 10_000;
const PAGES = 10;
const GO_ON = 'call again to go on from here';

const stopped = (why: string): Shortfall => ({
  kind: 'stopped',
  message: `Stopped before the end: ${why.replace(/\.$/, '')}.`,
});

/**
 * Gathers page after page, and gives how many. Unless it saw the end, it notes why it stopped.
 * @param label The words on the Next control, if the caller named it.
 */
export async function follow(gatherer: Gatherer, label: string | undefined, extraction: Extraction): Promise<number> {
  let pages = 1;
  const turnPages = async (): Promise<Shortfall | undefined> => {
    let loading: Loading | undefined;
    for (let clicked = false; ; pages++) {
      const findControl = () => findNext(gatherer.page.root, gatherer.place, label);
      let next = findControl();
      // Next is also taken away while its page loads.
      if (clicked && typeof next !== 'object' && !gatherer.isAtEnd && (await loading?.finish())) {
        await gatherer.take(await readAgain(gatherer.page, extraction), {});
        next = findControl();
      }
      if (gatherer.isAtEnd) return undefined;
      if (next === 'disabled' || (!next && (clicked || gatherer.isSwept)))
        return loading?.isOver === false ? stopped(loading.trouble as string) : unfollowed(gatherer, !next && !clicked);
      const more = next ? 'There are more pages' : 'Scrolling may bring more';
      if (pages >= (extraction.maxPages ?? PAGES))
        return morePages(extraction, `Stopped at maxPages. ${more}: ${GO_ON}.`);
      if (extraction.runningOut()) return { kind: 'time', message: `Stopped for time. ${more}: ${GO_ON}.` };

      loading = await (next ? click(gatherer.page, next, extraction) : scrollToEnd(gatherer, extraction));
      clicked = Boolean(next);
      const outcome = await awaitRows(gatherer, loading, !next, extraction);
      if (outcome === 'new') continue;
      const trouble =
        loading.trouble ??
        (isLoading(gatherer.page.root, gatherer.place) ? 'the page still shows that it is loading' : undefined);
      if (trouble) return stopped(trouble);
      if (outcome === 'absent') return stopped('the next page does not have the same table or list');
      if (!next) return unfollowed(gatherer, true);
      const after = findControl();
      // "Load more" may learn only by asking that there is no more.
      if (outcome === 'empty' || (loadsMore(next) && (!after || after === 'disabled'))) return undefined;
      return {
        kind: 'stopped',
        message: 'Next brought nothing new, which may be the end or a fault: a snapshot will show.',
      };
    }
  };
  const shortfall = await turnPages().catch((error) => {
    // The pages that were read are still worth having.
    extraction.signal.throwIfAborted();
    return stopped(messageOf(error));
  });
  if (shortfall) fallShort(extraction, shortfall);
  return pages;
}

/** With no Next control, the end is seen unless a link looks like one. */
function unfollowed({ page, place }: Gatherer, foundNone: boolean): Shortfall | undefined {
  const link = foundNone && likelyNext(page.root, place, page.url);
  if (!link) return undefined;
  const message = `Found no Next control, but the link ${quote(labelOf(link), 40)} may be one. If so, give its UID as "next".`;
  return { kind: 'pages', message };
}

/** As the `act` tool would, under the same rules. */
async function click({ frame }: Page, control: OutlineNode, extraction: Extraction): Promise<Loading> {
  const uid = extraction.session.uids.uidOf(frame, await extra(frame, 'pinPart', control.id, labelOf(control)));
  const press = () => perform({ do: 'click', uid }, extraction);
  const { outcome } = await (frame.tab.keepDocument?.(press) ?? press());
  if (outcome.failure) throw new PagehandError('refused', outcome.text);
  return new Loading(extraction).fetched(outcome.evidence);
}

async function scrollToEnd({ page: { frame, root }, place }: Gatherer, extraction: Extraction): Promise<Loading> {
  const panes = await Promise.all(panesOf(root, place).map(({ id }) => extra(frame, 'keepPart', id)));
  return Loading.after(
    frame,
    () => Promise.all(panes.map((pane) => extra(frame, 'scrollKept', pane, { y: 1e9 }))),
    extraction,
  );
}

/** Reads the page once its work is over. Rows that are not there by then get a little longer. */
async function awaitRows(
  gatherer: Gatherer,
  loading: Loading,
  isScrolled: boolean,
  extraction: Extraction,
): ReturnType<Gatherer['take']> {
  for (const start = Date.now(); ; await delay(PATIENCE / 10)) {
    extraction.signal.throwIfAborted();
    const waited = Date.now() - start;
    const page = await readAgain(gatherer.page, extraction);
    if (page.status >= 400 && page.frame !== gatherer.page.frame)
      throw new PagehandError('navigation', `the next page came with status ${page.status}`);
    const outcome = await gatherer.take(page, { isScrolled, hasFailed: loading.hasFailed });
    const patience = isLoading(gatherer.page.root, gatherer.place) ? LONG_PATIENCE : PATIENCE;
    if (outcome === 'new' || loading.hasFailed) return outcome;
    if (await loading.finish()) continue;
    if (loading.trouble || waited > patience || extraction.runningOut()) return outcome;
  }
}

/** The same document, or the one that has taken its place. */
async function readAgain({ frame }: Page, extraction: Extraction): Promise<Page> {
  const tab = await extraction.session.tab();
  if (!frame.gone && frame.tab === tab) return readPage(frame, extraction);
  const { owner } = frame;
  const successor = frame.gone && owner && !owner.frame.gone && (await owner.frame.child(owner.token));
  return typeof successor === 'object' ? readPage(successor, extraction) : readMainPage(await tab.top(), extraction);
}

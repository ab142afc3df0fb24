import { messageOf, PagehandError } from '../../utils/errors';
import { abortable, delay, within } from '../../utils/waiting';
import { navigationFailure } from '../navigation-failure';
import { ProtocolError } from './connection';
import type { CdpTab } from './tab';

const LONGEST_WAIT = 10_000;
const ERROR_PAGE_WAIT = 2000;

/** Starts a navigation, and returns once its document has arrived or the wait is over. */
export async function navigate(tab: CdpTab, to: string, signal: AbortSignal): Promise<void> {
  const { session, traffic, topId } = tab;
  if (tab.guard.hung) await within(1000, session.tell('Runtime.terminateExecution'));
  if (to === 'reload') await checkReload(tab);
  tab.prompts.clear();
  await tab.log.expect(to);
  const started = Date.now();
  traffic.expect(topId);
  const unwatch = to === 'back' || to === 'forward' ? watchTraversal(tab) : undefined;
  try {
    await abortable(
      tab.guarded(() => within(LONGEST_WAIT, start(tab, to))),
      signal,
    );
    while (tab.isLeaving() && !tab.dialog && Date.now() - started < LONGEST_WAIT) await abortable(delay(5), signal);
  } catch (error) {
    if (!tab.dialog) traffic.forget(topId);
    if (signal.aborted) void session.tell('Page.stopLoading');
    throw error instanceof ProtocolError ? navigationFailure(to, messageOf(error)) : error;
  } finally {
    unwatch?.();
  }
}

/** A browser asks a person before it sends a form twice, and the protocol does not. */
async function checkReload(tab: CdpTab): Promise<void> {
  const { isPosted } = tab.posted;
  if (isPosted) {
    throw new PagehandError(
      'refused',
      'Did not reload: this page answered a form, which a reload would send again. Navigate to its address to load it without the form, or go back to send the form again.',
    );
  }
  // Replacing the step in the history takes any form out of it.
  const expression = 'history.replaceState(history.state, "")';
  if (isPosted === undefined) await within(1000, tab.session.tell('Runtime.evaluate', { expression }));
}

/** A step in the history may have been taken in a frame, and the top document then stays. Gives the way to stop. */
function watchTraversal({ targets, traffic, topId }: CdpTab): () => void {
  let topMoves = false;
  const stops = targets.documents.map(({ session }) =>
    session.on('Page.frameStartedNavigating', ({ frameId, navigationType }) => {
      topMoves ||= frameId === topId;
      if (!topMoves && /^(history|restore)/.test(navigationType)) traffic.forget(topId);
    }),
  );
  return () => {
    for (const stop of stops) stop();
  };
}

async function start(tab: CdpTab, to: string): Promise<void> {
  const { session, traffic, topId } = tab;
  if (to === 'reload') return session.send('Page.reload', {});
  if (to === 'back' || to === 'forward') {
    const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
    const entry = entries[currentIndex + (to === 'back' ? -1 : 1)];
    if (!entry)
      throw new PagehandError('navigation', `There is no page to go ${to} to in this tab. Give an address instead.`);
    return session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
  }
  const { errorText, isDownload } = await session.send('Page.navigate', { url: to });
  if (isDownload) traffic.forget(topId);
  // An error status with an empty body is still an answer, and Chrome's own page says which.
  if (isDownload || !errorText || errorText.includes('HTTP_RESPONSE_CODE')) return;
  // A login prompt comes up with the error page, and only a navigation that begins after that closes it.
  const deadline = Date.now() + ERROR_PAGE_WAIT;
  while (/AUTH_/.test(errorText) && tab.isLeaving() && Date.now() < deadline) await delay(5);
  // These tell of the same failure.
  if (/AUTH_|CERT_/.test(errorText)) tab.takeNotices();
  throw navigationFailure(to, errorText);
}

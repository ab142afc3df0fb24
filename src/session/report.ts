// What a reply says after the page was acted on or moved: news, then a dialog, the changes or the new page.
import { fenceDialog } from '../drivers/dialogs';
import type { BrowserEvent, Dialog } from '../drivers/types';
import { changedLines } from '../snapshot/diff';
import { shortenLine } from '../snapshot/excerpt';
import { attribute, escapeText, fence, quote } from '../snapshot/format';
import { countFitting, estimateTokens } from '../snapshot/tokens';
import { hasCode } from '../utils/errors';
import { Capture } from './capture';
import type { Session } from './session';
import { settle } from './settle';
import { fits, pageView } from './view';

export interface Aftermath {
  /** Whether the page came to rest. */
  quiet: boolean;
  /** `page` shows the default snapshot; `screen` does if the page is too long to have been seen whole. */
  show: 'changes' | 'page' | 'screen';
  /** After a failure, no change is no news. */
  failed?: boolean;
  /** When the work began, in epoch ms. */
  since: number;
  budget: number;
  signal: AbortSignal;
}

const STILL_LOADING = 'The page is still loading. To go on waiting, act with "wait".';
const LONGEST_CHANGED_LINE = 1500;

export function describeDialog({ policy }: Session, { type, message, url = '' }: Dialog): string {
  if (!policy.allowsSite(url)) return 'A dialog of a site that is off limits blocks the page. Act with "dismiss".';
  if (type === 'beforeunload')
    return 'A dialog asks whether to leave and lose unsaved changes. Act with "accept" to leave or "dismiss" to stay.';
  const answers = {
    alert: '"accept"',
    confirm: '"accept" or "dismiss"',
    prompt: '"accept" (value is the answer) or "dismiss"',
  };
  return `A dialog (${type}) blocks the page. Act with ${answers[type]}.\n${fenceDialog(message)}`;
}

export function describeEvent(news: BrowserEvent): string {
  if (news.type === 'notice') return news.text;
  if (news.type === 'opened') return `The page opened tab ${news.id}, which is now current.`;
  if (news.type === 'closed') return `Tab ${news.id} closed.`;
  const name = quote(news.name);
  if (news.state === 'saved') return `Downloaded ${name}${news.path ? ` to ${escapeText(news.path)}` : ''}`;
  return news.state === 'failed' ? `The download of ${name} failed.` : `${name} is still downloading.`;
}

export function remember(session: Session, { top, url, lines }: Capture): void {
  session.seen.set(top.tab, { top, url, lines });
}

export async function report(session: Session, aftermath: Aftermath): Promise<string[]> {
  const { since, signal } = aftermath;
  let { quiet, show } = aftermath;
  const news = await session.browser.takeEvents();
  if (news.some(({ type }) => type === 'opened' || type === 'closed')) {
    quiet = await settle(session, { since, top: undefined, signal });
    news.push(...(await session.browser.takeEvents()));
    show = 'page';
  }
  const said = news.map(describeEvent);
  const tab = await session.tab();
  // Until the next document arrives, the browser holds back every question to the tab.
  if (!tab.dialog && !quiet && tab.isLeaving?.()) return [...said, `The server has not answered yet. ${STILL_LOADING}`];
  try {
    const budget = aftermath.budget - estimateTokens(said.join('\n'));
    const page = await describePage(session, await Capture.take(session), { ...aftermath, show, budget });
    return [...said, ...(quiet ? [] : [STILL_LOADING]), ...page];
  } catch (error) {
    if (tab.dialog && hasCode(error, 'dialog')) return [...said, describeDialog(session, tab.dialog)];
    throw error;
  }
}

async function describePage(
  session: Session,
  capture: Capture,
  { show, budget, failed }: Aftermath,
): Promise<string[]> {
  const { top, url, lines } = capture;
  const seen = session.seen.get(top.tab);
  remember(session, capture);
  const whole = show === 'page' || seen?.top !== top || (show === 'screen' && !fits(lines, budget));
  const changes = whole || !seen ? undefined : changedLines(seen.lines, lines);
  const moved = seen?.url !== url;
  // An application that swaps most of the page under a new address has navigated.
  if (!changes || (moved && changes.length > Math.max(lines.length / 2, 5)))
    return [await pageView(session, capture, budget)];
  const head = moved ? `changes ${attribute('url', url, 300)}` : 'changes';
  if (!changes.length && !moved) return failed ? [] : ['Nothing changed on the page.'];
  const short = changes.map((line) => shortenLine(line, LONGEST_CHANGED_LINE));
  const count = countFitting(short, budget - 60);
  const rest =
    count < short.length ? [`${short.length - count} more lines changed. Read them with take_snapshot.`] : [];
  return [fence(head, short.slice(0, count)), ...rest];
}

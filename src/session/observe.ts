// Looks at the browser after a page was acted on or moved.
import type { BrowserEvent, Tab } from '../drivers/types';
import { hasCode } from '../utils/errors';
import { Capture } from './capture';
import type { Facts, PendingWork, Reply } from './reply';
import type { Session } from './session';
import { settle } from './settle';

export interface Observation {
  /** The work that was still going on when the wait ended. */
  pending: PendingWork[];
  show: 'changes' | 'snapshot';
  scrolled?: boolean;
  /** When the work began, in epoch ms. */
  since: number;
  signal: AbortSignal;
}

export function switchesTab({ type }: BrowserEvent): boolean {
  return type === 'opened' || type === 'closed';
}

export function dialogOf({ policy }: Session, { dialog }: Tab): Facts['dialog'] {
  if (!dialog) return undefined;
  return policy.allowsSite(dialog.url ?? '') ? { type: dialog.type, message: dialog.message } : { type: 'forbidden' };
}

/** What the browser did, what is still open, and the dialog or the page that is there now. */
export async function observe(session: Session, observation: Observation): Promise<Reply> {
  const { since, scrolled, signal } = observation;
  let { pending, show } = observation;
  const notices = await session.browser.takeEvents();
  if (notices.some(switchesTab)) {
    pending = await settle(session, { since, top: undefined, signal });
    notices.push(...(await session.browser.takeEvents()));
    show = 'snapshot';
  }
  const tab = await session.tab();
  // Until the next document arrives, the browser holds back every question to the tab.
  if (!tab.dialog && pending.length && tab.isLeaving?.()) return { notices, pending };
  try {
    const capture = await Capture.take(session);
    return { notices, pending, view: show === 'changes' ? { kind: show, capture, scrolled } : { kind: show, capture } };
  } catch (error) {
    if (tab.dialog && hasCode(error, 'dialog')) return { notices, dialog: dialogOf(session, tab) };
    throw error;
  }
}

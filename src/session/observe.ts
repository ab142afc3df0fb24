// Looks at the browser after a page was acted on or moved.
import type { BrowserEvent, Tab } from '../drivers/types';
import { hasCode } from '../utils/errors';
import { Capture } from './capture';
import type { Facts, Reply } from './reply';
import type { Session } from './session';
import type { Work } from './work';

export interface Observation {
  /** What was started, once it has been waited for. */
  work?: Work | undefined;
  show: 'changes' | 'snapshot';
  scrolled?: boolean;
  /** A reading that was taken just now. */
  capture?: Capture | undefined;
  signal: AbortSignal;
}

export function switchesTab({ type }: BrowserEvent): boolean {
  return type === 'opened' || type === 'closed';
}

export function dialogOf({ policy }: Session, { dialog }: Tab): Facts['dialog'] {
  if (!dialog) return undefined;
  return policy.mayRead(dialog.url ?? '') ? { type: dialog.type, message: dialog.message } : { type: 'forbidden' };
}

/** What the browser did, what is still open, and the dialog or the page that is there now. */
export async function observe(session: Session, observation: Observation): Promise<Reply> {
  const { work, scrolled, signal } = observation;
  let { show, capture } = observation;
  const notices = await session.takeEvents();
  if (notices.some(switchesTab)) {
    await work?.settle(signal);
    capture = undefined;
    notices.push(...(await session.takeEvents()));
    show = 'snapshot';
  }
  const tab = await session.tab();
  const pending = work?.pending.length ? work.pending : undefined;
  // Until the next document arrives, the browser holds back every question to the tab.
  if (!tab.dialog && pending && tab.isLeaving?.()) return { notices, pending };
  try {
    capture ??= await Capture.take(session);
    return { notices, pending, view: show === 'changes' ? { kind: show, capture, scrolled } : { kind: show, capture } };
  } catch (error) {
    if (tab.dialog && hasCode(error, 'dialog')) return { notices, dialog: dialogOf(session, tab) };
    throw error;
  }
}

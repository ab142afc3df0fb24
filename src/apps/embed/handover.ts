// What one page leaves for the next in the same tab. It is in storage only between the two, so a tab that is
// duplicated or restored never takes up the same task.
import type { SessionState } from '../../session/state';
import type { PanelState, Work } from '../../ui/state';
import type { Visibility } from './panel';

const VERSION = 1;
/** How long after a page is shown its handover may still come, in milliseconds. */
const LATEST = 10_000;

export interface Handover extends Work, SessionState {
  /** When the page was left, in epoch ms. */
  at: number;
  chat?: Pick<PanelState, 'entries' | 'draft' | 'tokens' | 'typed' | 'flow'> & { visibility: Visibility };
  /** The rest did not fit the browser's storage. */
  lost?: boolean;
}

/** A frame shares its storage with a page of the same origin. */
const keyOf = (win: Window): string => (win === win.top ? 'pagehand:tab' : 'pagehand:frame');

export function leaveHandover(win: Window, state: SessionState, work: Omit<Handover, keyof SessionState | 'at'>): void {
  for (const each of [work, { lost: true }]) {
    try {
      win.sessionStorage.setItem(keyOf(win), JSON.stringify({ version: VERSION, ...state, at: Date.now(), ...each }));
      return;
    } catch {
      // Storage is full, or the browser allows this page none.
    }
  }
}

/** A browser may show a page from its cache before the page that it replaces has said its last word. */
export function onLateHandover(win: Window, listener: () => void, signal: AbortSignal): void {
  win.addEventListener('storage', ({ key, newValue }) => key === keyOf(win) && newValue && listener(), {
    signal: AbortSignal.any([signal, AbortSignal.timeout(LATEST)]),
  });
}

export function takeHandover(win: Window): Handover | undefined {
  try {
    const stored = JSON.parse(win.sessionStorage.getItem(keyOf(win)) ?? 'null');
    win.sessionStorage.removeItem(keyOf(win));
    return stored?.version === VERSION ? stored : undefined;
  } catch {
    return undefined;
  }
}

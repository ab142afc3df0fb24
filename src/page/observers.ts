import type { Win } from './dom/tree';
import { Counters } from './identity/counters';
import { Privacy } from './read/privacy';

export type Observers = ReturnType<typeof observeDocument>;

/** What cannot be learnt later: a password before the page reveals it, and which numbers tick. */
export function observeDocument(win: Win) {
  const lifetime = new win.AbortController();
  return { lifetime, counters: new Counters(win, lifetime.signal), privacy: new Privacy(win, lifetime.signal) };
}

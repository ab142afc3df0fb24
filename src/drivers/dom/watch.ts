// What a debugger can ask the browser, a page script learns only by being there when it happens.
import { closedRoots, type Win } from '../../page/dom/tree';
import { hookClosedRoots, hookListeners } from '../../page/main-world/hooks';
import { serveMainWorld } from '../../page/main-world/server';
import type { Handles } from '../../page/read/inferred';

/** The elements that were given listeners while `watchPage` was on. */
export const handles: Handles = { clicks: new WeakSet(), drops: new WeakSet() };

const watched = new WeakSet<object>();
let paused = false;

/** Runs `listen`, whose listeners are our own and make nothing clickable. */
export function unwatched(listen: () => void): void {
  paused = true;
  listen();
  paused = false;
}

export function isUnwatched(): boolean {
  return paused;
}

/** From now on, notes the page's work, and the listeners and closed shadow roots that it makes. */
export function watchPage(win: Win): void {
  if (watched.has(win.EventTarget)) return;
  watched.add(win.EventTarget);
  serveMainWorld(win);
  hookListeners(win, (element, handle) => paused || handles[handle].add(element));
  hookClosedRoots(win, (root) => closedRoots.known.set(root.host, root));
}

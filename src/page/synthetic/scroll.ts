import type { Point } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, styleOf, windowOf } from '../dom/tree';
import { LIKE_REAL } from './events';

/** False if the page took it. */
export function sendWheel(target: Element, { x, y }: Point, init: MouseEventInit): boolean {
  // Some editors read only the old properties, which count the other way.
  const wheel = { ...LIKE_REAL, ...init, deltaX: x, deltaY: y, wheelDeltaX: -x, wheelDeltaY: -y };
  return dom(target).dispatchEvent(new (windowOf(target).WheelEvent)('wheel', wheel));
}

/** Scrolls the nearest pane round `target` that can move that way, as the wheel and the paging keys do. */
export function scrollFrom(target: Element, distance: (paneHeight: number) => number): void {
  const panes = ancestry(target).filter((element) => /auto|scroll/.test(styleOf(element).overflowY));
  for (const pane of [...panes, dom(windowOf(target).document).scrollingElement]) {
    const before = dom(pane)?.scrollTop;
    if (pane) dom(pane).scrollBy({ top: distance(dom(pane).clientHeight), behavior: 'instant' });
    if (dom(pane)?.scrollTop !== before) return;
  }
}

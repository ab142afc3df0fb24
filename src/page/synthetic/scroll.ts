import { ancestry, type Win } from '../dom/tree';

/** Scrolls the nearest pane round `target` that can move that way, as the wheel and the paging keys do. */
export function scrollFrom(view: Win, target: Element, distance: (paneHeight: number) => number): void {
  const panes = ancestry(target).filter((element) => /auto|scroll/.test(view.getComputedStyle(element).overflowY));
  for (const pane of [...panes, view.document.scrollingElement]) {
    const before = pane?.scrollTop;
    pane?.scrollBy({ top: distance(pane.clientHeight), behavior: 'instant' });
    if (pane?.scrollTop !== before) return;
  }
}

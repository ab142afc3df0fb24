import { boxOf, intersection, viewportOf } from '../dom/geometry';
import { ancestry, findAll, styleOf, type Win } from '../dom/tree';
import { codeEditorOf } from '../editors/editors';

export interface Scrolled {
  /** Whether anything here can scroll at all. */
  found: boolean;
  moved: boolean;
  sideways: boolean;
  /** From 0 at the start to 1 at the end. */
  position: number;
}

function range(pane: Element, sideways: boolean): number {
  return sideways ? pane.scrollWidth - pane.clientWidth : pane.scrollHeight - pane.clientHeight;
}

function canScroll(pane: Element, sideways: boolean): boolean {
  if (range(pane, sideways) <= 1) return false;
  if (pane === pane.ownerDocument.scrollingElement) return true;
  // The body's overflow belongs to the viewport, unless the root has its own.
  if (pane.localName === 'body' && styleOf(pane.ownerDocument.documentElement).overflow === 'visible') return false;
  return /auto|scroll/.test(styleOf(pane)[sideways ? 'overflowX' : 'overflowY']);
}

/** The pane for a target: itself or the nearest around it. With no target, the page or its largest pane. */
function paneFor(win: Win, target: Node | undefined): Element | undefined {
  const { scrollingElement, documentElement } = win.document;
  if (target) {
    const [own, ...around] = ancestry(target);
    if (own && (canScroll(own, false) || canScroll(own, true))) return own;
    // A grid or a list box often scrolls in a wrapper inside it.
    const inner = own?.matches('[role$=grid], [role=listbox], [role=tree], [role$=dialog], dialog')
      ? largest(own)
      : undefined;
    return inner ?? around.find((each) => canScroll(each, false)) ?? around.find((each) => canScroll(each, true));
  }
  return scrollingElement && canScroll(scrollingElement, false) ? scrollingElement : largest(documentElement);
}

function largest(root: Element): Element | undefined {
  const area = (pane: Element): number => {
    const box = intersection(boxOf(pane), viewportOf(pane));
    return box ? box.width * box.height : 0;
  };
  return findAll(root, '*')
    .filter((each) => canScroll(each, false) && area(each))
    .sort((a, b) => area(b) - area(a))[0];
}

export function scroll(win: Win, target: Node | undefined, screens: number): Scrolled {
  const pane = paneFor(win, target);
  return pane ? scrollPane(pane, screens) : { found: false, moved: false, sideways: false, position: 0 };
}

export function scrollPane(pane: Element, screens: number): Scrolled {
  const sideways = range(pane, false) <= 1 || (!canScroll(pane, false) && canScroll(pane, true));
  const offset = (): number => (sideways ? pane.scrollLeft : pane.scrollTop);
  const before = offset();
  const { width, height } = viewportOf(pane);
  const by = sideways
    ? { left: screens * Math.min(pane.clientWidth, width) }
    : { top: screens * Math.min(pane.clientHeight, height) };
  pane.scrollBy({ ...by, behavior: 'instant' });
  const total = range(pane, sideways);
  // Offsets are negative in a reversed or right-to-left pane.
  const position = offset() < 0 ? 1 + offset() / total : offset() / total;
  return { found: true, moved: Math.abs(offset() - before) >= 1, sideways, position };
}

/** The box around the target that clips its content and may move it on the wheel, if no real pane is nearer. */
export function wheelPane(target: Node): HTMLElement | undefined {
  const clips = (each: Element): boolean =>
    styleOf(each).overflowY === 'hidden' && range(each, false) > 40 && each.clientHeight > 60;
  const pane = codeEditorOf(target) ?? ancestry(target).find((each) => canScroll(each, false) || clips(each));
  return pane && !canScroll(pane, false) && pane.localName !== 'body' ? pane : undefined;
}

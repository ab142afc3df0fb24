import { boxOf, centre, intersection, type Point, viewportOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, elementAt, elementOf, findAll, isTag, isWithin, styleOf, type Win, windowOf } from '../dom/tree';
import { codeEditorOf } from '../editors/code-editors';
import { sendWheel } from '../synthetic/scroll';
import { flagsOf, type Modifier } from './keys';
import { nextFrame } from './timing';

const FARTHEST = 1e6;
/** A pane may draw itself anew a few frames after the wheel. */
const WHEEL_FRAMES = 8;

export interface Movement {
  screens: number;
  /** Without it, a pane moves down, or sideways if that is the only way it can. */
  sideways?: boolean | undefined;
}

export interface Scrolled {
  /** Whether anything here can scroll at all. */
  found: boolean;
  moved: boolean;
  sideways: boolean;
  /** From 0 at the start to 1 at the end. */
  position: number;
}

function range(pane: Element, sideways: boolean): number {
  return sideways ? dom(pane).scrollWidth - dom(pane).clientWidth : dom(pane).scrollHeight - dom(pane).clientHeight;
}

function canScroll(pane: Element, sideways: boolean): boolean {
  if (range(pane, sideways) <= 1) return false;
  if (pane === dom(dom(pane).ownerDocument).scrollingElement) return true;
  // The body's overflow belongs to the viewport, unless the root has its own.
  if (dom(pane).localName === 'body' && styleOf(dom(dom(pane).ownerDocument).documentElement).overflow === 'visible')
    return false;
  return /auto|scroll/.test(styleOf(pane)[sideways ? 'overflowX' : 'overflowY']);
}

/** The pane for a target: itself or the nearest around it. With no target, the page or its largest pane. */
function paneFor(win: Win, target: Node | undefined, sideways = false): Element | undefined {
  const { scrollingElement, documentElement } = dom(win.document);
  if (target) {
    const [own, ...around] = ancestry(target);
    if (own && (canScroll(own, sideways) || canScroll(own, true))) return own;
    // A grid or a list box often scrolls in a wrapper inside it.
    const inner =
      own && dom(own).matches('[role$=grid], [role=listbox], [role=tree], [role=table], [role$=dialog], dialog')
        ? largest(own, sideways)
        : undefined;
    return inner ?? around.find((each) => canScroll(each, sideways)) ?? around.find((each) => canScroll(each, true));
  }
  return scrollingElement && canScroll(scrollingElement, sideways)
    ? scrollingElement
    : largest(documentElement, sideways);
}

export function largest(root: Element, sideways: boolean): Element | undefined {
  const area = (pane: Element): number => {
    const box = intersection(boxOf(pane), viewportOf(pane));
    return box ? box.width * box.height : 0;
  };
  return findAll(root, '*')
    .filter((each) => canScroll(each, sideways) && area(each))
    .sort((a, b) => area(b) - area(a))[0];
}

export function scroll(win: Win, target: Node | undefined, movement: Movement): Scrolled {
  const pane = paneFor(win, target, movement.sideways);
  return pane ? scrollPane(pane, movement) : { found: false, moved: false, sideways: false, position: 0 };
}

export function scrollPane(pane: Element, movement: Movement): Scrolled {
  const { screens } = movement;
  const sideways = movement.sideways || range(pane, false) <= 1 || (!canScroll(pane, false) && canScroll(pane, true));
  const offset = (): number => (sideways ? dom(pane).scrollLeft : dom(pane).scrollTop);
  const before = offset();
  const { width, height } = viewportOf(pane);
  const by = sideways
    ? { left: screens * Math.min(dom(pane).clientWidth, width) }
    : { top: screens * Math.min(dom(pane).clientHeight, height) };
  dom(pane).scrollBy({ ...by, behavior: 'instant' });
  const total = range(pane, sideways);
  // Offsets are negative in a reversed or right-to-left pane.
  const position =
    offset() < 0 || (sideways && styleOf(pane).direction === 'rtl') ? 1 + offset() / total : offset() / total;
  return { found: true, moved: Math.abs(offset() - before) >= 1, sideways, position };
}

/** The box around the target that clips its content and may move it on the wheel, if no real pane is nearer. */
export function wheelPane(target: Node, sideways = false): HTMLElement | undefined {
  const clips = (each: Element): boolean =>
    styleOf(each).overflowY === 'hidden' && range(each, sideways) > 40 && dom(each).clientHeight > 60;
  const pane = codeEditorOf(target) ?? ancestry(target).find((each) => canScroll(each, sideways) || clips(each));
  return pane && !canScroll(pane, sideways) && dom(pane).localName !== 'body' ? pane : undefined;
}

export function deltaOf(pane: Element, { screens, sideways }: Movement): Point {
  const { width, height } = intersection(boxOf(pane), viewportOf(pane)) ?? boxOf(pane);
  const distance = Math.max(-FARTHEST, Math.min(FARTHEST, screens * (sideways ? width : height)));
  return sideways ? { x: distance, y: 0 } : { x: 0, y: distance };
}

/** Changes whenever what is drawn in the element moves on the page. */
export function lookOf(element: Element): string {
  const { scrollX, scrollY } = windowOf(element);
  const boxes = [element, ...dom(element).querySelectorAll('*')]
    .slice(0, 300)
    .map((part) => dom(part).getBoundingClientRect());
  return (
    boxes.map(({ x, y }) => `${Math.round(x + scrollX)} ${Math.round(y + scrollY)}`).join() +
    dom(element).textContent?.slice(0, 2000)
  );
}

/**
 * Nothing marks a pane that draws other rows on the wheel, so the page is sent a wheel event, which scrolls nothing by
 * itself. `drawn` is for a canvas that took it, where a change cannot be seen from here.
 */
export async function offerWheel(
  win: Win,
  target: Node | undefined,
  movement: Movement,
  keys: Modifier[],
): Promise<'moved' | 'drawn' | 'taken' | 'ignored'> {
  const { documentElement } = dom(win.document);
  const native = keys.length ? undefined : paneFor(win, target, movement.sideways);
  if (native && (!target || isWithin(native, target))) return 'ignored';
  const { x, y } = centre(boxOf(target ?? documentElement));
  const hit = elementAt(win.document, x, target ? y : win.innerHeight / 2);
  const under = hit && (!target || isWithin(hit, target)) ? hit : elementOf(target ?? documentElement);
  const pane = ancestry(under).find((each) => boxOf(each).height > 60) ?? documentElement;
  const look = (): string => lookOf(pane) + win.scrollY;
  const before = look();
  const taken = !sendWheel(under, deltaOf(pane, movement), { clientX: x, clientY: y, ...flagsOf(keys) });
  // A passive listener cannot take the event, which tells only where nothing else scrolls.
  if (!taken && native) return 'ignored';
  for (let frames = 0; frames < WHEEL_FRAMES && look() === before; frames++) await nextFrame(win);
  if (look() !== before) return 'moved';
  if (!taken) return 'ignored';
  return isTag(under, 'canvas') || dom(pane).querySelector('canvas') ? 'drawn' : 'taken';
}

import type { PartKind, Widget } from '../../snapshot/tree';
import { boxOf, coversCentre } from '../dom/geometry';
import { dom } from '../dom/native';
import { closest } from '../dom/tree';
import { ariaName, hintFor } from './names';
import { statesOf } from './widgets';

/** What only the page's scripts know about its elements, as far as the driver could find out. */
export interface Handles {
  clicks: WeakSet<Node>;
  drops: WeakSet<Node>;
}

export interface Surroundings {
  cursor: string;
  /** The role of the control that the element is in, if any. */
  control: string;
  /** It has an attribute that bears on its role, name or state. */
  marked: boolean;
}

const MOST_STOPS = 100;
const DIVIDER = '[role=separator], [role=presentation], [role=none]';
const GRABS = /^(grab|move|all-scroll|crosshair|col-resize|row-resize)$/;

/** Finds what can be clicked, dragged, dropped on or scrolled without saying so. `region` is what it does say. */
export function inferWidget(
  element: HTMLElement,
  tag: string,
  kind: PartKind,
  style: CSSStyleDeclaration,
  { cursor, marked }: Surroundings,
  outer: Surroundings,
  handles: Handles,
  tabStops: TabStops,
  region: Widget | undefined,
): Widget | undefined {
  if (tag === 'body' || tag === 'html') return region;
  const make = (role: string, shape: Widget['shape']): Widget => {
    return { role, states: statesOf(element, tag), label: ariaName(element), shape };
  };
  if (kind !== 'inline' && kind !== 'cell' && kind !== 'row' && scrolls(element, style)) {
    if (!region) return make('scrollable', 'region');
    region.states.push('scrollable');
  }
  if (region) return region;

  if (isPlainControl(outer.control)) return undefined;
  const own = dom(element);
  if ((marked && own.getAttribute('draggable') === 'true') || (cursor !== outer.cursor && GRABS.test(cursor))) {
    if (draggedControl(own.closest('[draggable=true]'))) return undefined;
    if (!isList(tag)) return make('draggable', 'loose');
  }
  const listens = handles.clicks.has(element) || (marked && own.hasAttribute('onclick')) || Boolean(own.onclick);
  if (listens && isFaceOfItem(element, outer.control)) return undefined;
  // A list's cursor is meant for its items.
  const inherited = outer.cursor === cursor && !(tag === 'li' && !outer.control);
  if (!inherited && !isList(tag)) {
    if (cursor === 'pointer' && (!outer.control || listens)) return make('clickable', 'loose');
    if (GRABS.test(cursor)) return make('draggable', 'loose');
  }
  // What is dropped on a part of a tab is dropped on the tab.
  const drops = handles.drops.has(element) || (marked && own.hasAttribute('ondrop'));
  if (drops) return outer.control === 'tab' ? undefined : make('dropzone', 'region');
  if (listens && isDormant(element, style)) return undefined;
  if (listens && !isList(tag)) return make('clickable', kind === 'row' ? 'loose' : 'listener');
  if (outer.control) return undefined;
  // A menu's dividing line is built as its items are.
  if (tag === 'li' && marked && element.matches(DIVIDER) && !element.textContent.trim()) return undefined;
  if (tag === 'li' && handles.clicks.has(element.parentElement as Node)) return make('clickable', 'listener');
  const tabIndex = marked && own.getAttribute('tabindex');
  if (tabIndex === '0') return make('clickable', 'listener');
  const role = tabIndex === '-1' && tabStops.roleOf(element);
  return role ? make(role, 'listener') : undefined;
}

/** The button that fills a draggable wrapper. To a person the two are one thing. */
export function draggedControl(wrapper: Element | null): Element | undefined {
  const control = dom(wrapper)?.getAttribute('draggable') === 'true' && dom(wrapper)?.querySelector(':scope > button');
  if (!wrapper || !control) return undefined;
  const [outer, inner] = [boxOf(wrapper), boxOf(control)];
  return inner.width * inner.height > 0.7 * outer.width * outer.height ? control : undefined;
}

/** It has all the words of the item around it, and lies where a click on that lands. */
function isFaceOfItem(element: HTMLElement, role: string): boolean {
  const item = /^(treeitem|option|tab|menuitem)$/.test(role) && closest(element, `[role=${role}]`);
  const text = item && dom(element).textContent.trim();
  if (!text || text !== dom(item).textContent.trim()) return false;
  return coversCentre(boxOf(element), boxOf(item));
}

/** It says nothing and takes no pointer, as a hidden scrollbar or a locked splitter. */
function isDormant(element: HTMLElement, style: CSSStyleDeclaration): boolean {
  if (style.pointerEvents !== 'none' || dom(element).textContent.trim()) return false;
  return !ariaName(element) && !hintFor(element, 'clickable');
}

/** Kept, as the current item may be away for a while, such as when it is being renamed. */
const rovingRoles = new WeakMap<Element, string>();

/** In a list that the arrow keys move through, only the current item is a stop for Tab, and only it may have a role. */
export class TabStops {
  private readonly byRoot = new Map<Node, Element[]>();

  roleOf(element: Element): string | undefined {
    const stop = !rovingRoles.has(element) && this.like(element);
    if (stop) rovingRoles.set(element, dom(stop).role === 'button' ? 'button' : 'clickable');
    return rovingRoles.get(element);
  }

  /** The stop that is built as this element is, in the same place of its row. */
  private like(element: Element): Element | undefined {
    const { localName, classList, parentElement } = dom(element);
    if (!classList.length) return undefined;
    const root = dom(element).getRootNode() as Document;
    const stops =
      this.byRoot.get(root) ?? [...dom(root).querySelectorAll('[class][tabindex="0"]')].slice(0, MOST_STOPS);
    this.byRoot.set(root, stops);
    return stops.find(
      (stop) =>
        dom(stop).localName === localName &&
        dom(dom(stop).parentElement)?.classList[0] === dom(parentElement)?.classList[0] &&
        [...classList].every((name) => dom(stop).classList.contains(name)),
    );
  }
}

/** Nothing inside one of these is taken for a control unless it says so. */
export function isPlainControl(role: string): boolean {
  return role === 'link' || role === 'button' || role === 'label';
}

function isList(tag: string): boolean {
  return tag === 'ul' || tag === 'ol';
}

/** Whether a person could scroll it. */
export function scrolls(element: Element, style: CSSStyleDeclaration): boolean {
  // If either axis scrolls, neither is visible, and the shorthand is slow to read.
  if (style.overflowY === 'visible' || !/auto|scroll/.test(style.overflow)) return false;
  const own = dom(element);
  return own.scrollHeight > own.clientHeight + 4 || own.scrollWidth > own.clientWidth + 4;
}

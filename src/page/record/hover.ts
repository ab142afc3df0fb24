import { type Box, boxOf } from '../dom/geometry';
import { ancestry, closest, elementAt, isWithin, styleOf } from '../dom/tree';
import { type Moment, textTarget } from './moment';
import type { TextTarget } from './reports';

const LONGEST_TRAIL = 40;
const GAP = 20;
const ROW = 'tr, li, article, [role=row], [role=listitem]';

/** What the pointer has crossed since the last press, to find what brought up a menu or a row's buttons. */
export class Trail {
  private crossed: HTMLElement[] = [];

  add(element: HTMLElement): void {
    this.crossed = [...this.crossed.slice(-LONGEST_TRAIL), element];
  }

  /** What may have to be hovered over for `target` to show, outermost first. Starts a new trail. */
  take(target: HTMLElement, moment: Moment): (number | TextTarget)[] {
    const crossed = this.crossed.splice(0).filter((each) => each.isConnected);
    const openers: (number | TextTarget)[] = [];
    for (let inner: HTMLElement | undefined = target; inner && openers.length < 3; ) {
      const menu: HTMLElement | undefined = ancestry(inner).find((each) =>
        /absolute|fixed/.test(styleOf(each).position),
      );
      if (!menu || menu.matches('dialog, [role$=dialog]')) break;
      const opens = (each: HTMLElement): boolean =>
        !isWithin(each, menu) && touches(boxOf(each), boxOf(menu)) && isExposed(each) && Boolean(nameOf(each, moment));
      const near = crossed.filter(opens);
      // The pointer may have brushed a neighbour on its way in.
      inner = near.findLast((each) => isOpenerOf(each, menu)) ?? near.at(-1);
      if (inner) openers.unshift(nameOf(inner, moment) as number | TextTarget);
      crossed.splice(inner ? crossed.lastIndexOf(inner) : 0);
    }
    if (openers.length) return openers;
    const row = closest(target.parentElement ?? target, ROW);
    const first = row && moment.all.find(({ element }) => element !== target && row.contains(element));
    const handle = row && (first?.role === 'link' ? first.uid : textTarget(row, true));
    return handle ? [handle] : [];
  }
}

function nameOf(element: HTMLElement, moment: Moment): number | TextTarget | undefined {
  return moment.controlAround(element)?.uid ?? textTarget(element);
}

function isOpenerOf(element: HTMLElement, menu: HTMLElement): boolean {
  const holder = menu.parentElement;
  return Boolean(
    closest(element, '[aria-expanded=true]') || (holder?.localName !== 'body' && holder?.contains(element)),
  );
}

function touches(a: Box, b: Box): boolean {
  const apart = (start: number, size: number, other: number, otherSize: number): boolean =>
    start > other + otherSize + GAP || other > start + size + GAP;
  return !apart(a.x, a.width, b.x, b.width) && !apart(a.y, a.height, b.y, b.height);
}

function isExposed(element: HTMLElement): boolean {
  const { x, y, width, height } = boxOf(element);
  const hit = elementAt(element.ownerDocument, x + width / 2, y + height / 2);
  return hit !== null && isWithin(hit, element);
}

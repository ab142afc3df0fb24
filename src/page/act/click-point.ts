import {
  type Box,
  boxOf,
  centre,
  fromFrame,
  imageOf,
  intersection,
  type Point,
  rangeOf,
  viewportOf,
} from '../dom/geometry';
import { dom } from '../dom/native';
import {
  ancestry,
  closest,
  elementAt,
  elementOf,
  findAll,
  isDisabled,
  isField,
  isTag,
  isText,
  isWithin,
  styleOf,
  type Win,
} from '../dom/tree';
import { scrolls } from '../read/inferred';
import { Labels } from '../read/names';
import { isUnderWay, nextFrame } from './timing';

export interface ClickTarget {
  node: Node;
  /** Characters of a text node. */
  passage?: [number, number] | undefined;
}

export type Obstacle = 'disabled' | 'inert' | 'hidden' | 'covered' | 'untouchable' | 'outside';

export interface Attempt {
  point?: Point;
  obstacle?: Obstacle;
  cover?: Element | undefined;
  scrolled?: boolean;
}

const CONTROL =
  'a[href], button, input, select, textarea, [role=button], [role=link], [role=checkbox], [role=option], [role=menuitem], [role=tab]';
const FIELD = '[role=combobox], [role=checkbox], [role=radio], [role=switch], [role=textbox], [role=slider], select';
/** Where in a viewport or a pane to try putting an element, to get it clear of sticky bars. */
const STOPS = [0.7, 0.3, 0.85, 0.15, 0.6, 0.4, 0.95, 0.05];
const LONGEST_MOVE = 1500;

/** Finds a point where the pointer really meets the target, scrolling if it must. */
export async function findClickPoint(
  win: Win,
  target: ClickTarget,
  at: Point | undefined,
  passive: boolean,
): Promise<Attempt> {
  const element = elementOf(target.node);
  if (!passive && (isDisabled(element) || (isTag(element, 'label') && element.control?.matches(':disabled')))) {
    return { obstacle: 'disabled' };
  }
  const modal = [...dom(win.document).querySelectorAll('dialog:modal')].at(-1);
  if (closest(element, '[inert]')) return { obstacle: 'inert', cover: modal };
  await stillness(win, element);
  const accepts = acceptor(element);
  if (!at)
    return reach(
      win,
      element,
      () => boxOf(target.node),
      () => probe(win, target, accepts),
    );

  const origin = (): Box => (isText(target.node) ? passageOf(target).getBoundingClientRect() : boxOf(target.node));
  const { width, height } = origin();
  if (!width && !height) return { obstacle: 'hidden' };
  if (at.x < 0 || at.y < 0 || at.x > width + 1 || at.y > height + 1) return { obstacle: 'outside' };
  const spot = (): Box => ({ x: origin().x + at.x, y: origin().y + at.y, width: 0, height: 0 });
  // What is drawn on a surface, such as a shape on a canvas layer, need not be its child.
  const onSurface = (hit: Element): boolean =>
    accepts(hit) || (!closest(hit, 'dialog, [role$=dialog]') && isInside(boxOf(hit), boxOf(element)));
  return reach(win, element, spot, () => probePoint(win, spot(), onSurface));
}

/** Brings a point of a frame's viewport into this one's, and checks that nothing lies over it. */
export async function findPointThrough(win: Win, frame: HTMLElement, point: Point): Promise<Attempt> {
  await stillness(win, frame);
  const spot = (): Box => ({ ...fromFrame(frame, point), width: 0, height: 0 });
  return reach(win, frame, spot, () => probePoint(win, spot(), (hit) => hit === frame));
}

/** The nearest thing around an element that a pointer could rest on, unless that is most of the page. */
export function holderOf(element: HTMLElement, cover?: Node): HTMLElement | undefined {
  const holder = ancestry(element)
    .slice(1)
    .find((each) => {
      const { x, y, width, height } = dom(each).getBoundingClientRect();
      const { visibility, pointerEvents } = styleOf(each);
      return (
        width > 3 &&
        height > 3 &&
        x + width > 0 &&
        // A menu may wait above the top of the page, where no scrolling goes.
        ancestry(each).reduce((bottom, pane) => bottom + dom(pane).scrollTop, y + height) > 0 &&
        visibility === 'visible' &&
        pointerEvents !== 'none' &&
        (!cover || isWithin(cover, each))
      );
    });
  return dom(holder)?.matches('html, body') ? undefined : holder;
}

/** Says whether a pointer that meets an element works the target. */
export function acceptor(target: HTMLElement): (hit: Element) => boolean {
  const isFieldLike = isField(target) || dom(target).matches(FIELD);
  const labels = isFieldLike ? new Labels().of(target) : [];
  return (hit) => {
    if (isWithin(hit, target)) return true;
    const control = closest(hit, CONTROL);
    if (control && !isWithin(target, control)) return false;
    if (labels.some((label) => isWithin(hit, label))) return true;
    // Text and pictures often let the pointer through to the control that they are in.
    if (isWithin(target, hit) && !dom(target).matches(CONTROL))
      return styleOf(target).pointerEvents === 'none' && isSnug(hit, target);
    return (
      isFieldLike &&
      ancestry(target)
        .slice(1, 6)
        .some((wrapper) => isSnug(wrapper, target) && isWithin(hit, wrapper))
    );
  };
}

/** Whether a wrapper is one widget's own frame, where a placeholder or a drawn box may lie over the real field. */
function isSnug(wrapper: Element, target: Element): boolean {
  if (dom(wrapper).localName === 'body' || dom(wrapper).localName === 'html') return false;
  const others = findAll(wrapper, 'input:not([type=hidden]), textarea').filter(
    (field) => field !== target && boxOf(field).width > 2,
  );
  return !others.length && boxOf(wrapper).height <= Math.max(boxOf(target).height * 1.5, boxOf(target).height + 40);
}

function isInside(inner: Box, outer: Box): boolean {
  return inner.width * inner.height < outer.width * outer.height && Boolean(intersection(inner, outer));
}

async function stillness(win: Win, element: Element): Promise<void> {
  const moving = (): boolean => ancestry(element).some((each) => dom(each).getAnimations().some(isUnderWay));
  for (const deadline = Date.now() + LONGEST_MOVE; moving() && Date.now() < deadline; ) await nextFrame(win);
}

async function reach(win: Win, element: HTMLElement, box: () => Box, attempt: () => Attempt): Promise<Attempt> {
  const first = attempt();
  if (first.point || first.obstacle === 'hidden') return first;
  const panes = ancestry(element)
    .slice(1)
    .filter((each) => dom(each).scrollHeight > dom(each).clientHeight || dom(each).scrollWidth > dom(each).clientWidth);
  const offsets = panes.map((pane) => ({ left: dom(pane).scrollLeft, top: dom(pane).scrollTop }));
  const settled = async (): Promise<Attempt> => {
    await nextFrame(win);
    return { ...attempt(), scrolled: true };
  };

  dom((isTag(element, 'area') && imageOf(element)) || element).scrollIntoView({
    block: 'center',
    inline: 'nearest',
    behavior: 'instant',
  });
  let last = attempt();
  if (last.point) return settled();
  const { scrollingElement } = dom(win.document);
  for (const pane of [element, ...panes].filter((each) => each === scrollingElement || scrolls(each, styleOf(each)))) {
    const stops = [0.5, ...STOPS];
    const across = dom(pane).scrollWidth > dom(pane).clientWidth ? stops : [];
    // Sticky columns are avoided as bars are, and then both at once.
    const places = [
      ...stops.map((stop) => [undefined, stop]),
      ...across.flatMap((side) => [0.5, 0.8].map((stop) => [side, stop])),
    ] as [number | undefined, number][];
    for (const [side, stop] of places) {
      const frame =
        pane === scrollingElement ? viewportOf(pane) : (intersection(boxOf(pane), viewportOf(pane)) ?? boxOf(pane));
      const { x, y } = centre(box());
      const left = side || x < frame.x || x > frame.x + frame.width ? x - frame.x - frame.width * (side ?? 0.5) : 0;
      dom(pane).scrollBy({ left, top: y - frame.y - frame.height * stop, behavior: 'instant' });
      const next = attempt();
      if (next.point) return settled();
      if (!last.cover) last = next;
    }
  }
  for (const [index, pane] of panes.entries()) dom(pane).scrollTo({ ...offsets[index], behavior: 'instant' });
  return last;
}

function probePoint(win: Win, { x, y }: Point, accepts: (hit: Element) => boolean): Attempt {
  const hit = elementAt(win.document, x, y);
  if (hit && accepts(hit)) return { point: { x, y } };
  return hit ? { obstacle: 'covered', cover: hit } : { obstacle: 'untouchable' };
}

function probe(win: Win, target: ClickTarget, accepts: (hit: Element) => boolean): Attempt {
  const element = elementOf(target.node);
  const boxes = boxesOf(target);
  if (!boxes.length) return { obstacle: 'hidden' };
  const viewport = viewportOf(element);
  let cover: Element | undefined;
  let nested: Point | undefined;
  for (const point of pointsOn(
    element,
    boxes.flatMap((box) => intersection(box, viewport) ?? []),
  )) {
    const hit = elementAt(win.document, point.x, point.y);
    if (!hit) continue;
    if (!accepts(hit)) {
      if (!isWithin(element, hit)) cover ??= hit;
      continue;
    }
    // A card's own button, or a tree item's child, would do something else.
    const control = closest(hit, `${CONTROL}, [role=treeitem], [role=group]`);
    if (!control || control === element || !isWithin(control, element) || isTag(element, 'label')) return { point };
    nested ??= point;
  }
  if (nested) return { point: nested };
  return cover ? { obstacle: 'covered', cover } : { obstacle: 'untouchable' };
}

function passageOf({ node, passage }: ClickTarget): Range {
  const range = rangeOf(node);
  if (isText(node) && passage && passage[1] <= node.length) {
    range.setStart(node, passage[0]);
    range.setEnd(node, passage[1]);
  }
  return range;
}

function boxesOf(target: ClickTarget): Box[] {
  const { node } = target;
  if (isTag(node, 'area')) return [boxOf(node)];
  const element = elementOf(node);
  if (styleOf(element).visibility !== 'visible') return [];
  const rects = (owner: Element | Range): Box[] =>
    [...dom(owner).getClientRects()].filter(({ width, height }) => width && height).slice(0, 8);
  const range = passageOf(target);
  if (isText(node)) return rects(range);
  const own = rects(element);
  const labels = isField(element) ? new Labels().of(element).flatMap(rects) : [];
  const tiny = own.every(({ width, height }) => width < 4 || height < 4);
  if (!tiny) return [...own, ...labels];
  // An element without a size is worked through what overflows it, its label, or its widget's frame.
  const inner = findAll(element, '*').slice(0, 20).flatMap(rects);
  const isFieldLike = dom(element).checkVisibility() && (isField(element) || dom(element).matches(FIELD));
  const wrappers = isFieldLike
    ? ancestry(element)
        .slice(1, 4)
        .filter((each) => isSnug(each, element))
    : [];
  return [...labels, ...rects(range), ...inner, ...own, ...wrappers.flatMap(rects)];
}

/** The middle first, then ever finer grids, for shapes that are hollow, thin or partly covered. */
function* pointsOn(element: Element, boxes: Box[]): Generator<Point> {
  for (const steps of [1, 3, 9]) {
    for (const { x, y, width, height } of steps > 3 ? boxes.slice(0, 2) : boxes) {
      for (let n = 0; n < steps * steps; n++) {
        const [column, row] = [(n + (steps >> 1)) % steps, (Math.floor(n / steps) + (steps >> 1)) % steps];
        yield { x: x + (width * (column + 0.5)) / steps, y: y + (height * (row + 0.5)) / steps };
      }
    }
  }
  for (const shape of [element, ...dom(element).children].slice(0, 5) as SVGGeometryElement[]) {
    const matrix = 'getTotalLength' in shape && shape.getScreenCTM();
    if (!matrix) continue;
    for (const part of [0.5, 0.3, 0.7, 0.1, 0.9]) {
      const { x, y } = shape.getPointAtLength(shape.getTotalLength() * part).matrixTransform(matrix);
      yield { x, y };
    }
  }
}

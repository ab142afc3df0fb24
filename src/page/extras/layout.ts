import { untracked } from '../../utils/waiting';
import { sleep } from '../act/timing';
import type { PageContext } from '../api';
import { type Box, boxOf, centre, fromFrame, intersection, type Point, viewportOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, elementAt, elementOf, findAll, isField, isWithin, styleOf } from '../dom/tree';

/** The browser works on several frames at once, and starts the last of these only when the first is on screen. */
const FRAMES_UNDER_WAY = 4;
const LONGEST_DRAWING = 2000;

export interface Metrics {
  /** What is on screen, in pixels of the document. */
  viewport: Box;
  page: Box;
  /** Device pixels to one CSS pixel. */
  density: number;
}

/** What is left of an element after the panes around it have clipped it, in viewport pixels. */
function clippedBox(node: Node): Box | undefined {
  let box: Box | undefined = boxOf(node);
  const [own, ...around] = ancestry(node);
  let { position } = styleOf(own as Element);
  for (const element of around) {
    if (!box || position === 'fixed' || /^(body|html)$/.test(dom(element).localName)) break;
    const style = styleOf(element);
    if (position === 'absolute' && style.position === 'static') continue;
    position = style.position;
    if (style.overflow !== 'visible' && style.display !== 'inline') box = intersection(box, boxOf(element));
  }
  return box?.width && box.height ? box : undefined;
}

/** Where things are, for screenshots. Boxes are in viewport pixels. */
export function layoutMethods({ win, node, registry, reader, privacy }: PageContext) {
  function isCovered(element: HTMLElement, box: Box): boolean {
    const shown = intersection(box, viewportOf(element));
    if (!shown) return false;
    const corners = [0.1, 0.9].flatMap((across) =>
      [0.2, 0.8].map((down) => ({ x: shown.x + across * shown.width, y: shown.y + down * shown.height })),
    );
    return [centre(shown), ...corners].every(({ x, y }) => {
      const hit = elementAt(win.document, x, y);
      // A styled checkbox or a placeholder lies over its own control.
      return hit && !isWithin(element, hit) && !isWithin(hit, element) && !isBeside(hit, element);
    });
  }

  return {
    metrics(): Metrics {
      const { scrollWidth, scrollHeight, clientWidth } =
        dom(win.document).scrollingElement ?? dom(win.document).documentElement;
      const { scrollX: x, scrollY: y, innerWidth: width, innerHeight: height } = win;
      // A right-to-left page grows to the left of its origin.
      const left =
        styleOf(dom(win.document).documentElement).direction === 'rtl' ? Math.min(0, clientWidth - scrollWidth) : 0;
      return {
        viewport: { x, y, width, height },
        page: { x: left, y: 0, width: Math.max(scrollWidth, clientWidth), height: Math.max(scrollHeight, height) },
        density: win.devicePixelRatio,
      };
    },

    bringIntoView(handle: number, to: ScrollLogicalPosition): void {
      elementOf(node(handle)).scrollIntoView({ block: to, inline: to, behavior: 'instant' });
      const element = elementOf(node(handle));
      const box = boxOf(element);
      const hit = elementAt(win.document, box.x + box.width / 2, box.y + 2);
      // A header that stays in place hides what is at the very edge.
      if (hit && !isWithin(hit, element) && !isWithin(element, hit))
        dom(element).scrollIntoView({ block: 'center', behavior: 'instant' });
    },

    /** A point of the document in viewport pixels, scrolled into view if it is not. */
    showPoint({ x, y }: Point): Point {
      const outside = (offset: number, size: number): number => (offset < 0 || offset >= size ? offset - size / 2 : 0);
      win.scrollBy({
        left: outside(x - win.scrollX, win.innerWidth),
        top: outside(y - win.scrollY, win.innerHeight),
        behavior: 'instant',
      });
      return { x: x - win.scrollX, y: y - win.scrollY };
    },

    /** Resolves once the document is on screen as it is now. A screenshot does not wait for a frame of another site. */
    async drawn(): Promise<void> {
      if (dom(win.document).hidden) return;
      const late = sleep(win, LONGEST_DRAWING);
      for (let frames = 0; frames < FRAMES_UNDER_WAY; frames++)
        await Promise.race([late, new Promise((resolve) => untracked(() => win.requestAnimationFrame(resolve)))]);
    },

    /** With `uncovered`, what lies under something else has no box. */
    boxesOf(handles: number[], uncovered: boolean): (Box | null)[] {
      return handles.map((handle) => {
        const found = registry.find(handle);
        const box = found && clippedBox(found);
        return !box || (uncovered && isCovered(elementOf(found), box)) ? null : box;
      });
    },

    /** Moves boxes from the viewport of one of this document's frames into its own. */
    throughFrame(token: number, boxes: (Box | null)[]): (Box | null)[] {
      const frame = reader.frameOf(token);
      const opening = frame?.isConnected && clippedBox(frame);
      return boxes.map((box) => {
        if (!box || !opening) return null;
        const start = fromFrame(frame, box);
        const end = fromFrame(frame, { x: box.x + box.width, y: box.y + box.height });
        const [x, y] = [Math.min(start.x, end.x), Math.min(start.y, end.y)];
        return (
          intersection({ x, y, width: Math.abs(end.x - start.x), height: Math.abs(end.y - start.y) }, opening) ?? null
        );
      });
    },

    /** Held numbers for the fields that show in the clear what snapshots mask. */
    secretFields: (): number[] =>
      findAll(dom(win.document).documentElement, 'input:not([type=password]), textarea')
        .filter((field) => isField(field) && field.value && privacy.isSecret(field))
        .map((field) => registry.hold(field)),

    frameTokens: (): number[] =>
      findAll(dom(win.document).documentElement, 'iframe, frame')
        .filter((frame) => frame.checkVisibility())
        .map((frame) => reader.tokenOf(frame)),
  };
}

function isBeside(hit: HTMLElement, element: HTMLElement): boolean {
  const parent = dom(element).parentElement;
  return Boolean(dom(parent)?.contains(hit)) && boxOf(hit).height < 2 * boxOf(element).height + 20;
}

// Scrolls a page or its main pane past the camera, and puts it back.
import { within } from '../../utils/waiting';
import { largest } from '../act/scroll';
import { nextFrame } from '../act/timing';
import type { PageContext } from '../api';
import { type Box, boxOf, centre, intersection, viewportOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { elementAt, elementOf, findAll, isWithin, styleOf } from '../dom/tree';

const PICTURE_WAIT = 2000;

/** What scrolls, as it stands. */
export interface Scroller {
  /** The opening that its content shows in, without scroll bars, in viewport pixels. */
  opening: Box;
  /** The point of the content that is at the opening's corner. */
  x: number;
  y: number;
  height: number;
}

export function panningMethods({ win, node, registry, reader }: PageContext) {
  const starts = new Map<Element, { left: number; top: number }>();
  let restyled: Animation[] = [];
  const all = (selector: string): HTMLElement[] => findAll(dom(win.document).documentElement, selector);
  const root = (): Element => dom(win.document).scrollingElement ?? dom(win.document).documentElement;
  const onScreen = (element: Element): Box | undefined => intersection(boxOf(element), viewportOf(element));

  /** An animation changes a style and leaves nothing in the DOM. */
  function restyle(element: Element, style: Keyframe): void {
    restyled.push(dom(element).animate([style, style], { fill: 'forwards' }));
  }

  function unstyle(): void {
    for (const animation of restyled) animation.cancel();
    restyled = [];
  }

  function measure(pane: Element): Scroller {
    const { clientLeft, clientTop, clientWidth: width, clientHeight: height, scrollHeight, scrollTop } = dom(pane);
    if (pane === root())
      return { opening: { x: 0, y: 0, width, height }, x: win.scrollX, y: win.scrollY, height: scrollHeight };
    const { x, y } = boxOf(pane);
    // A reversed column counts from its end.
    const reversed = styleOf(pane).flexDirection === 'column-reverse' && styleOf(pane).display.includes('flex');
    const opening = { x: x + clientLeft, y: y + clientTop, width, height };
    return { opening, x: opening.x, y: scrollTop + (reversed ? scrollHeight - height : 0), height: scrollHeight };
  }

  function isOnTop(element: Element): boolean {
    const box = onScreen(element);
    const hit = box && elementAt(win.document, centre(box).x, centre(box).y);
    return Number.parseInt(styleOf(element).zIndex, 10) > 0 || (!!hit && isWithin(hit, element));
  }

  return {
    /** The largest pane that scrolls by itself, if it fills a good part of the screen. */
    mainPane(): number | null {
      const pane = largest(dom(win.document).documentElement, false);
      if (!pane || pane === root()) return null;
      const { clientWidth, clientHeight } = dom(pane);
      return clientWidth * clientHeight > (win.innerWidth * win.innerHeight) / 5 ? registry.hold(pane) : null;
    },

    /** How many panes, other than the downward run of `whole`, have more in them than they show. */
    cutPanes(whole: number | null): number {
      const taken = whole && node(whole);
      return all('body, body *').filter((each) => {
        const { scrollHeight, clientHeight, scrollWidth, clientWidth } = dom(each);
        const { overflowX, overflowY } = styleOf(each);
        const scrolls = (overflow: string, more: number): boolean => /auto|scroll/.test(overflow) && more > 8;
        const down = each !== taken && scrolls(overflowY, scrollHeight - clientHeight);
        return each !== root() && clientHeight > 0 && (down || scrolls(overflowX, scrollWidth - clientWidth));
      }).length;
    },

    /** Scrolls a pane, or with no `handle` the document, towards a point of its content. */
    pan(handle: number | null, x: number | null, y: number | null): Scroller {
      const pane = handle ? elementOf(node(handle)) : root();
      const { scrollLeft: left, scrollTop: top } = dom(pane);
      if (!starts.has(pane)) starts.set(pane, { left, top });
      const now = measure(pane);
      dom(pane).scrollTo({ left: left + (x ?? now.x) - now.x, top: top + (y ?? now.y) - now.y, behavior: 'instant' });
      return measure(pane);
    },

    /**
     * Takes away what would be in every shot, but for the `edges` of the picture that this shot has. What holds
     * `subject`, or lies behind the content, stays.
     */
    unpin(subject: number | null, isPane: boolean, edges: { top: boolean; bottom: boolean }): void {
      unstyle();
      const held = subject ? elementOf(node(subject)) : undefined;
      for (const element of all('body *')) {
        const { position } = styleOf(element);
        if (position === 'sticky') restyle(element, { inset: 'auto' });
        const stays = position === 'fixed' || (isPane && position === 'absolute' && held && !isWithin(element, held));
        if (!stays || (held && isWithin(held, element)) || !isOnTop(element)) continue;
        if (!edges[boxOf(element).y < win.innerHeight / 2 ? 'top' : 'bottom']) restyle(element, { opacity: 0 });
      }
    },

    /** Waits for the pictures on screen. Gives how many have not come, and the frames on screen. */
    async awaitPictures(): Promise<{ late: number; frames: number[] }> {
      // A page's own lazy loading hears of a scroll only after a frame.
      await nextFrame(win);
      await nextFrame(win);
      const coming = (): HTMLImageElement[] =>
        (all('img') as HTMLImageElement[]).filter((image) => !image.complete && onScreen(image));
      await within(PICTURE_WAIT, Promise.allSettled(coming().map((image) => image.decode())));
      const frames = all('iframe, frame').filter((frame) => frame.checkVisibility() && onScreen(frame));
      return { late: coming().length, frames: frames.map((frame) => reader.tokenOf(frame)) };
    },

    endPanning(): void {
      unstyle();
      for (const [pane, start] of starts) dom(pane).scrollTo({ ...start, behavior: 'instant' });
      starts.clear();
    },
  };
}

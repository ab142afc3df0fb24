import type { PageContext } from '../api';
import { boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { shadowOf, styleOf } from '../dom/tree';

const MOST_ELEMENTS = 50_000;

export interface Overflow {
  /** Of the layout viewport, and of what is in it, in CSS pixels. */
  width: number;
  content: number;
  /** As a selector. */
  cause?: string;
}

export function overflowMethods({ win }: PageContext) {
  return {
    /** Whether the page is wider than its window, and the outermost element that sticks out furthest. */
    overflow(): Overflow {
      const root = dom(win.document).scrollingElement ?? dom(win.document).documentElement;
      const { clientWidth: width, scrollWidth: content } = root;
      if (content <= width + 1) return { width, content: width };
      const leftwards = styleOf(root).direction === 'rtl';
      let [furthest, reach] = [undefined as Element | undefined, width];
      const queue: Element[] = [...(dom(win.document).body?.children ?? [])];
      for (let index = 0; index < Math.min(queue.length, MOST_ELEMENTS); index++) {
        const element = queue[index] as HTMLElement;
        const { overflowX, position, display } = styleOf(element);
        if (display === 'none' || position === 'fixed') continue;
        const box = boxOf(element);
        const spills = overflowX === 'visible';
        // Text that cannot wrap sticks out of its own element.
        const own =
          spills && !dom(element).firstElementChild ? Math.max(box.width, dom(element).scrollWidth) : box.width;
        const edge = leftwards ? width - (box.x + win.scrollX + box.width) + own : box.x + win.scrollX + own;
        if (edge > reach + 1) [furthest, reach] = [element, edge];
        if (spills)
          for (const child of [...(shadowOf(element)?.children ?? []), ...dom(element).children]) queue.push(child);
      }
      if (!furthest) return { width, content };
      const { localName, id, classList } = dom(furthest);
      const classes = [...classList].slice(0, 2).map((name) => `.${name}`);
      return { width, content, cause: localName + (id ? `#${id}` : classes.join('')) };
    },
  };
}

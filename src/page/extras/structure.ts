import type { OutlineNode } from '../../snapshot/outline';
import { SCREEN, terminalText } from '../adapters/xterm';
import type { PageContext } from '../api';
import { boxOf, centre, intersection, type Point } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, closest, elementOf, findAll, isField, isTag } from '../dom/tree';
import { codeEditorOf } from '../editors/code-editors';
import { richText } from '../editors/editors';
import { listingText } from './listing';
import { Outline, paneOf } from './outline';

export interface Reading {
  title: string;
  url: string;
  /** The HTTP status that the document came with, or 0. */
  status: number;
  /** Missing if nothing is drawn. */
  root: OutlineNode | undefined;
  /** The id of the part that the UID stands for. */
  focus: number | undefined;
  /** The limit that was reached, in words. */
  cut: string | undefined;
}

export interface Scroll extends Point {
  /** The height of the pane's content. */
  extent: number;
}

/** The page's half of `extract`. An `id` is that of a part in the last outline. */
export function structureMethods(context: PageContext) {
  const { win, node, registry, reader, editors, privacy } = context;
  let elements: WeakRef<HTMLElement>[] = [];
  const kept: WeakRef<HTMLElement>[] = [];
  const { documentElement } = dom(win.document);
  const part = (id: number): HTMLElement => elements[id]?.deref() ?? documentElement;

  return {
    /** The document, or only what is `within` a kept element. */
    readOutline({ uid, within }: { uid?: number | undefined; within?: number | undefined }): Reading {
      const top = within === undefined ? dom(win.document).documentElement : kept[within]?.deref();
      const outline = top?.isConnected ? new Outline(context, top) : undefined;
      const found = outline?.elements ?? [];
      elements = found.map((element) => new WeakRef(element));
      const around = uid === undefined ? [] : ancestry(node(uid));
      const focus = around.map((element) => found.indexOf(element)).find((id) => id >= 0);
      const [{ responseStatus: status = 0 } = {}] = win.performance.getEntriesByType(
        'navigation',
      ) as PerformanceNavigationTiming[];
      return {
        title: dom(win.document).title,
        url: win.location.href,
        status,
        root: outline?.root,
        focus,
        cut: outline?.cut,
      };
    },

    /** The exact text of the editor, field or code block that a UID is in. Null for anything else. */
    rawText(uid: number): { text: string; whole: boolean } | null {
      const element = elementOf(node(uid));
      const editor = codeEditorOf(element);
      if (editor) return editors.read(editor, true);
      const terminal = terminalText(closest(element, `.${SCREEN}`));
      if (terminal !== undefined) return { text: terminal, whole: true };
      if (isTag(element, 'textarea') || (isField(element) && /^(text|password|email|url)$/.test(element.type))) {
        const isFilter = dom(element).closest('table, [role$=grid]') && !element.value;
        return isFilter ? null : { text: privacy.valueOf(element), whole: true };
      }
      const listing = listingText(closest(element, 'table'));
      if (listing !== undefined) return { text: listing, whole: true };
      const host = ancestry(element).findLast((each) => dom(each).isContentEditable) ?? closest(element, 'pre');
      return host ? { text: privacy.screen(richText(host)), whole: true } : null;
    },

    /** A number for a part's element that outlasts the outline. */
    keepPart: (id: number): number => kept.push(new WeakRef(part(id))) - 1,
    framePart: (id: number): number => reader.tokenOf(part(id)),
    /** The key of a control, which it is given if no reading has. */
    pinPart(id: number, name: string): number {
      const element = part(id);
      reader.readPart(element);
      return registry.entryOf(element)?.key ?? registry.keyOf(element, 'clickable', name);
    },

    /** Moves a kept pane as far towards `to` as it goes, and says where it is then. */
    scrollKept(number: number, to: Partial<Point>): Scroll {
      const pane = paneOf(kept[number]?.deref() ?? documentElement);
      dom(pane).scrollTo({ left: to.x, top: to.y, behavior: 'instant' });
      return { x: dom(pane).scrollLeft, y: dom(pane).scrollTop, extent: dom(pane).scrollHeight };
    },

    /** Turns the wheel over a kept part. The event is not trusted, so only the part's own script answers it. */
    wheelKept(number: number, { x: deltaX = 0, y: deltaY = 0 }: Partial<Point>): void {
      const pane = kept[number]?.deref() ?? documentElement;
      const box = boxOf(pane);
      const { x: clientX, y: clientY } = centre(box);
      const inner = findAll(pane, '*').findLast((each) =>
        intersection(boxOf(each), { x: box.x + 10, y: clientY, width: box.width / 2, height: 1 }),
      );
      // A script that scrolls the whole page smoothly listens further out.
      const stop = (event: Event) => event.stopPropagation();
      dom(win.document).body.addEventListener('wheel', stop);
      const init = { deltaX, deltaY, clientX, clientY, bubbles: true, cancelable: true, composed: true };
      dom(inner ?? pane).dispatchEvent(new win.WheelEvent('wheel', init));
      dom(win.document).body.removeEventListener('wheel', stop);
    },
  };
}

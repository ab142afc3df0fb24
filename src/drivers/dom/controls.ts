import { dom } from '../../page/dom/native';
import { ancestry } from '../../page/dom/tree';
import { ariaName } from '../../page/read/names';
import type { PageOptions } from '../../page/read/reader';
import type { Widget } from '../../snapshot/tree';
import { PagehandError } from '../../utils/errors';
import { USE_EXTENSION } from './limits';
import { isSealed } from './sealed';
import { handles } from './watch';

/** An element, a CSS selector, or a function that gives the element as the page is now. */
export type ElementRef = Element | string | (() => Element | null | undefined);

export interface ControlLists {
  /** These, and all inside them, are read as text and cannot be acted on. */
  interactiveBlacklist?: ElementRef[] | undefined;
  /** These are listed as clickable even if nothing in the page shows that they are. */
  interactiveWhitelist?: ElementRef[] | undefined;
}

/** How a site that used page-agent has marked its blacklist. */
const NOT_INTERACTIVE = '[data-page-agent-not-interactive]';
const SEALED = `Not read: a page script cannot enter a closed shadow root. ${USE_EXTENSION}`;

/** What the site's developer, and the limits of a page script, change about which elements are controls. */
export class Controls implements PageOptions {
  readonly handles = handles;

  constructor(
    private readonly document: Document,
    private readonly lists: ControlLists,
  ) {}

  overruler(): (element: HTMLElement, widget: Widget | undefined) => Widget | undefined {
    const barred = this.barred();
    const added = matcher(this.lists.interactiveWhitelist);
    return (element, widget) => {
      if (widget?.shape === 'region' || widget?.role === 'img') return widget;
      // A field keeps its element, as its name and value are nowhere else.
      if (widget && barred && ancestry(element).some(barred))
        return widget.shape === 'leaf'
          ? { ...widget, states: [...new Set([...widget.states, 'disabled'])] }
          : undefined;
      if (added?.(element) && (!widget || widget.shape === 'listener'))
        return { role: 'clickable', states: [], label: ariaName(element), shape: 'loose' };
      return widget ?? (isSealed(element) ? { role: 'group', states: [], label: SEALED, shape: 'region' } : undefined);
    };
  }

  /** Throws if the site has put `node` out of bounds. */
  check(node: Node): void {
    const barred = this.barred();
    if (barred && ancestry(node).some(barred))
      throw new PagehandError('forbidden', 'this site does not let the agent use it. Ask the user to do this step.');
  }

  private barred(): ReturnType<typeof matcher> {
    const marked = dom(this.document).querySelector(NOT_INTERACTIVE) ? [NOT_INTERACTIVE] : [];
    return matcher([...(this.lists.interactiveBlacklist ?? []), ...marked]);
  }
}

function matcher(refs: ElementRef[] | undefined): ((element: Element) => boolean) | undefined {
  if (!refs?.length) return undefined;
  const resolved = refs.map((ref) => (typeof ref === 'function' ? ref() : ref));
  return (element) => resolved.some((ref) => (typeof ref === 'string' ? dom(element).matches(ref) : ref === element));
}

// A control that is in no row still belongs to a record: the one that its heading names, or the text beside it.
import { boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import {
  ancestry,
  closest,
  elementOf,
  findAll,
  headingLevel,
  isElement,
  isRendered,
  isWithin,
  rawText,
  type Win,
} from '../dom/tree';
import type { Counters } from './counters';
import { type Rewrite, Rewrites } from './rewrites';

const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
/** Nothing, or a word or two that trail off, as "Loading…" does. */
const PLACEHOLDER = /^\s*(\P{N}{1,16}(…|\.{3})\s*)?$/u;
const SECTION = 'section, article, [role=region], [role=tabpanel]';
/** A heading in one of these says nothing of what is outside it. */
const APART = 'aside, nav, [role=complementary], [role=log], [role=marquee], [role=status], [aria-roledescription]';
const ROW = 'li, tr, [role=row], [role=listitem], [role=option]';
/** How many levels above a control its caption is looked for. */
const REACH = 6;
/** A caption that changes between any two calls must not keep its control from ever being used. */
const MOST_REFUSALS = 2;

const touchesHeading = (node: Node): boolean =>
  Boolean(closest(node, HEADING) || (isElement(node) && dom(node).querySelector(HEADING)));

/** Notices a caption that the page has replaced by itself since the model last saw the page. */
export class Captions {
  readonly rewrites: Rewrites;
  /** How many checks in a row each key has failed. */
  private readonly refusals = new Map<number, number>();

  constructor(
    win: Win,
    private readonly counters: Counters,
    signal: AbortSignal,
  ) {
    this.rewrites = new Rewrites(win, touchesHeading, signal);
  }

  /** The model knows the page as it is now, or has brought that about. */
  accept(): void {
    this.rewrites.clear();
  }

  /** The new captions of `control`, which then count as shown. `findTwin` gives another that only its place tells it from. */
  replaced(key: number, control: HTMLElement, findTwin: () => Node | undefined): Element[] {
    const refusals = this.refusals.get(key) ?? 0;
    this.refusals.delete(key);
    if (refusals >= MOST_REFUSALS) return [];
    const around = ancestry(control)
      .slice(0, REACH + 1)
      .at(-1) as HTMLElement;
    const rewrites = this.rewrites
      .list((parent) => !isWithin(parent, control) && isWithin(parent, around))
      .filter(({ parent, before, added }) => !this.isSame(before, rawText(added), parent));
    const headings = newHeadings(control, around, rewrites);
    const twin = rewrites.length && !headings.length ? findTwin() : undefined;
    const captions = twin ? newLabel(control, twin, rewrites) : headings;
    if (captions.length) this.refusals.set(key, refusals + 1);
    for (const rewrite of rewrites) if (captions.some((each) => wrote(rewrite, each))) this.rewrites.forget(rewrite);
    return captions;
  }

  private isSame(before: string, now: string, scope: Node): boolean {
    return (
      PLACEHOLDER.test(before) ||
      !now.trim() ||
      this.counters.isAge(now.trim()) ||
      this.counters.same(before, now, scope)
    );
  }
}

function wrote({ added }: Rewrite, caption: Element): boolean {
  return added.some((node) => isWithin(caption, node) || isWithin(node, caption));
}

function newHeadings(control: HTMLElement, around: HTMLElement, rewrites: Rewrite[]): Element[] {
  if (dom(control).closest(ROW) || !rewrites.some(({ added }) => added.some(touchesHeading))) return [];
  return headingsOf(control, around).filter((heading) =>
    rewrites.some(({ before, added }) =>
      added.some((node) => (isWithin(heading, node) ? !before.includes(rawText([heading])) : isWithin(node, heading))),
    ),
  );
}

/** Those that it comes under, and that of its section, which a toolbar may stand above. */
function headingsOf(control: HTMLElement, around: HTMLElement): HTMLElement[] {
  const inOrder = findAll(around, `${HEADING}, ${CSS.escape(dom(control).localName)}`);
  const counts = (each: HTMLElement): boolean =>
    dom(each).matches(HEADING) && isRendered(each) && isWithin(control, closest(each, APART) ?? around);
  const section = closest(control, SECTION);
  const headings = inOrder.filter((each) => section && counts(each) && isWithin(each, section)).slice(0, 1);
  let level = Number.POSITIVE_INFINITY;
  for (const each of inOrder.slice(0, inOrder.indexOf(control)).filter(counts).reverse()) {
    const own = headingLevel(each);
    if (own < level) headings.push(each);
    level = Math.min(level, own);
  }
  return inOrder.filter((each) => headings.includes(each));
}

/** New text on its line, or before it in the list or table that it shares with its twin. */
function newLabel(control: HTMLElement, twin: Node, rewrites: Rewrite[]): Element[] {
  const list = closest(control, 'table') ?? ancestry(control).find((each) => isWithin(twin, each));
  const { y, height } = boxOf(control);
  const label = rewrites
    .flatMap(({ added }) => added)
    .find((node) => {
      const box = boxOf(node);
      const isNear = box.y + box.height > y || (list && isWithin(node, list));
      return box.height > 0 && box.y < y + height && isNear && !isWithin(control, node);
    });
  return label ? [elementOf(label)] : [];
}

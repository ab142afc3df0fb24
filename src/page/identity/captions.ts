// A control that is in no row still belongs to a record: the one that its heading names, or the text beside it.
import { Changes } from '../dom/changes';
import { boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, closest, elementOf, findAll, isElement, isRendered, isWithin, type Win } from '../dom/tree';
import type { Counters } from './counters';

/** Text that the page put in the place of other text. */
interface Rewrite {
  parent: Node;
  before: string;
  added: Node[];
  times: number;
}

const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
/** Nothing, or a word or two that trail off, as "Loading…" does. */
const PLACEHOLDER = /^\s*(\P{N}{1,16}(…|\.{3})\s*)?$/u;
const SECTION = 'section, article, [role=region], [role=tabpanel]';
/** A heading in one of these says nothing of what is outside it. */
const APART = 'aside, nav, [role=complementary], [role=log], [role=marquee], [role=status], [aria-roledescription]';
const ROW = 'li, tr, [role=row], [role=listitem], [role=option]';
/** How many levels above a control its caption is looked for. */
const REACH = 6;
/** Text that is rewritten more often than this is an animation or a live figure. */
const MOST_TIMES = 2;

const textOf = (nodes: Iterable<Node>): string => Array.from(nodes, (node) => dom(node).textContent).join('');

/** Notices a caption that the page has replaced by itself since the model last saw the page. */
export class Captions {
  readonly changes: Changes;
  private refusedLast = false;

  constructor(
    win: Win,
    private readonly counters: Counters,
    signal: AbortSignal,
  ) {
    this.changes = new Changes(win, { childList: true, characterData: true, characterDataOldValue: true }, signal);
    this.accept();
  }

  /** The model knows the page as it is now, or has brought that about. */
  accept(): void {
    this.changes.take();
  }

  /** The caption of `control`, if it is a new one. `findTwin` gives another that only its place tells it from. */
  replaced(control: HTMLElement, findTwin: () => Node | undefined): Element | undefined {
    const around = ancestry(control)
      .slice(0, REACH + 1)
      .at(-1) as HTMLElement;
    const rewrites = rewritesIn(this.changes.take() ?? []).filter(
      ({ parent, before, added, times }) =>
        times <= MOST_TIMES &&
        !isWithin(parent, control) &&
        isWithin(parent, around) &&
        !this.isSame(before, textOf(added), parent),
    );
    // A caption that changes between any two calls must not keep its control from ever being used.
    const asks = rewrites.length > 0 && !this.refusedLast;
    const twin = asks ? findTwin() : undefined;
    const caption = asks
      ? (newHeading(control, around, rewrites) ?? (twin && newLabel(control, twin, rewrites)))
      : undefined;
    this.refusedLast = Boolean(caption);
    return caption;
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

/** One for each node whose text or children changed. A framework may remove and add in two steps. */
function rewritesIn(records: MutationRecord[]): Rewrite[] {
  const rewrites = new Map<Node, Rewrite>();
  for (const { target, oldValue, addedNodes, removedNodes } of records) {
    const rewrite = rewrites.get(target) ?? { parent: target, before: '', added: [], times: 0 };
    const removed = oldValue ?? textOf(removedNodes);
    rewrite.before ||= removed;
    rewrite.times += Number(Boolean(removed));
    const added = new Set([...rewrite.added, ...(oldValue === null ? addedNodes : [target])]);
    rewrite.added = [...added].filter((node) => dom(node).isConnected);
    if (dom(target).isConnected) rewrites.set(target, rewrite);
  }
  return [...rewrites.values()];
}

function newHeading(control: HTMLElement, around: HTMLElement, rewrites: Rewrite[]): Element | undefined {
  const mayBeOne = (node: Node): unknown =>
    closest(node, HEADING) || (isElement(node) && dom(node).querySelector(HEADING));
  if (dom(control).closest(ROW) || !rewrites.some(({ added }) => added.some(mayBeOne))) return undefined;
  return headingsOf(control, around).find((heading) =>
    rewrites.some(({ before, added }) =>
      added.some((node) => (isWithin(heading, node) ? !before.includes(textOf([heading])) : isWithin(node, heading))),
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
    const own = Number(each.ariaLevel) || Number(each.localName[1]) || 2;
    if (own < level) headings.push(each);
    level = Math.min(level, own);
  }
  return headings;
}

/** New text on its line, or before it in the list or table that it shares with its twin. */
function newLabel(control: HTMLElement, twin: Node, rewrites: Rewrite[]): Element | undefined {
  const list = closest(control, 'table') ?? ancestry(control).find((each) => isWithin(twin, each));
  const { y, height } = boxOf(control);
  const label = rewrites
    .flatMap(({ added }) => added)
    .find((node) => {
      const box = boxOf(node);
      const isNear = box.y + box.height > y || (list && isWithin(node, list));
      return box.height > 0 && box.y < y + height && isNear && !isWithin(control, node);
    });
  return label && elementOf(label);
}

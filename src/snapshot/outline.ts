import { squeeze } from './format';

/** A rendered element, as plain JSON. What is hidden or ignored is not in the tree, and shadow roots are flattened. */
export interface OutlineNode {
  /** Its number in the reading that it came from, by which the page can find it again. */
  id: number;
  tag: string;
  /** Only those that bear on structure. Addresses are resolved, and `jump` is a link within the page. */
  attributes: Record<string, string | undefined>;
  children: Child[];
  /** In CSS pixels, from the top left of the viewport. */
  box: { x: number; y: number; width: number; height: number };
  /** It flows in a line of text. */
  inline?: true;
  /** Its font size, a little more if it is bold. */
  emphasis: number;
  /** It has a pointer cursor of its own. */
  clickable?: true;
  /** The size of its content and how far that is scrolled, where it overflows. */
  scroll?: { x: number; y: number; width: number; height: number };
  /** What overflows it is cut off, and no scroll bar of the browser's leads there. */
  clips?: true;
  /** It keeps its height on the screen while its pane scrolls. */
  stuck?: true;
  /** It is laid out, but cannot be seen: transparent, clipped away or moved off the page. */
  concealed?: true;
}

export type Child = OutlineNode | string;

export function isPart(child: Child): child is OutlineNode {
  return typeof child !== 'string';
}

export function partsOf(part: OutlineNode): OutlineNode[] {
  return part.children.filter(isPart);
}

export function classesOf(part: OutlineNode): string[] {
  return part.attributes.class?.split(/\s+/).filter(Boolean) ?? [];
}

/** Its tag and its role, to test with one pattern. */
export function is(part: OutlineNode, kinds: RegExp): boolean {
  return kinds.test(part.tag) || kinds.test(part.attributes.role ?? '');
}

/** The parts below `root` that pass `test`, in reading order. Nothing is sought inside a part that `stop` passes. */
export function findAll(
  root: OutlineNode,
  test: (part: OutlineNode) => unknown,
  stop?: (part: OutlineNode) => unknown,
): OutlineNode[] {
  const found: OutlineNode[] = [];
  const visit = (part: OutlineNode): void => {
    for (const child of part.children) {
      if (!isPart(child)) continue;
      if (test(child)) found.push(child);
      if (!stop?.(child)) visit(child);
    }
  };
  visit(root);
  return found;
}

export function findOutermost(root: OutlineNode, test: (part: OutlineNode) => unknown): OutlineNode[] {
  return findAll(root, test, test);
}

/** The parts from `root` down to `target`, both included. Empty if it is not there. */
export function pathTo(root: OutlineNode, target: OutlineNode): OutlineNode[] {
  if (root === target) return [root];
  for (const child of partsOf(root)) {
    const rest = pathTo(child, target);
    if (rest.length) return [root, ...rest];
  }
  return [];
}

/** Makes a function of a part work once for each, which keeps passes over a tree linear. */
export function memoize<T>(compute: (part: OutlineNode) => T): (part: OutlineNode) => T {
  const known = new WeakMap<OutlineNode, T>();
  return (part) => {
    if (!known.has(part)) known.set(part, compute(part));
    return known.get(part) as T;
  };
}

/** The text with its white space as it is, and a line break round each block. */
export function rawText(child: Child): string {
  if (!isPart(child)) return child;
  if (child.tag === 'br') return '\n';
  const text = child.children.map(rawText).join('');
  return child.inline ? text : `\n${text}\n`;
}

export const textOf = memoize((part) => squeeze(rawText(part)));

/** Without what waits unseen beside the rest, such as a row's actions before a hover. */
export const asSeen: (part: OutlineNode) => OutlineNode = memoize((part) => {
  const seen = withoutConcealed(part);
  return textOf(seen) ? seen : part;
});

const withoutConcealed: (part: OutlineNode) => OutlineNode = memoize((part) => {
  const children = part.children.map((child) =>
    !isPart(child) ? child : child.concealed ? ' ' : withoutConcealed(child),
  );
  return children.every((child, at) => child === part.children[at]) ? part : { ...part, children };
});

/** What a person reads in it or, for an icon, what it is called. */
export function labelOf(part: OutlineNode): string {
  const { alt, title, 'aria-label': label } = part.attributes;
  return (
    textOf(asSeen(part)) || squeeze(label ?? alt ?? title ?? '') || partsOf(part).map(labelOf).filter(Boolean).join(' ')
  );
}

/** An `a` that only marks a place is none. */
export function isLink({ tag, attributes, clickable }: OutlineNode): boolean {
  return tag === 'a' && Boolean(attributes.href || attributes.jump || clickable);
}

/** The links in a part, itself included. */
export function linksOf(part: OutlineNode): OutlineNode[] {
  return part.attributes.href ? [part] : findOutermost(part, ({ attributes }) => attributes.href);
}

/** How much there is to read. A Chinese or Japanese character says as much as several letters. */
export function weigh(text: string): number {
  return text.replace(/\s+/g, '').length + 1.5 * (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0);
}

export const weightOf: (part: OutlineNode) => number = memoize((part) =>
  sum(part.children, (child) => (isPart(child) ? weightOf(child) : weigh(child))),
);

export const linkWeightOf: (part: OutlineNode) => number = memoize((part) =>
  isLink(part) ? weightOf(part) : sum(partsOf(part), linkWeightOf),
);

export function sum<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

export function best<T>(items: readonly T[], score: (item: T) => number): T | undefined {
  let top: { item: T; score: number } | undefined;
  for (const item of items) {
    const scored = { item, score: score(item) };
    if (!top || scored.score > top.score) top = scored;
  }
  return top?.item;
}

/** The share that two sets have in common, from 0 to 1. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return a.size + b.size ? shared / (a.size + b.size - shared) : 1;
}

/** Navigation and the like, which is never what a page is about. */
export function isFurniture(part: OutlineNode): boolean {
  return is(part, /^(nav|navigation|aside|complementary|footer|contentinfo|banner|menu|menubar|search)$/);
}

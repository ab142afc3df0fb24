import {
  classesOf,
  findAll,
  findOutermost,
  is,
  isPart,
  memoize,
  type OutlineNode,
  overlap,
  partsOf,
  sum,
  weightOf,
} from '../snapshot/outline';

/** How alike two parts must be to count as records of one list. */
const ALIKE = 0.4;
/** The most kinds of child that are told apart under one parent, which bounds the work. */
const MAX_KINDS = 30;

/** Class names without the numbers that differ from one record to the next. */
export const namesOf = memoize((part) => new Set(classesOf(part).map((name) => name.replace(/\d+/g, ''))));

/** What a part is made of: the tag paths, a few levels deep, and the class names of what shows something. */
export const shapeOf = memoize((part) => {
  const shape = new Set<string>();
  const visit = (parent: OutlineNode, path: string, depth: number): void => {
    for (const child of partsOf(parent).slice(0, 20)) {
      if (!weightOf(child) && child.tag !== 'img' && !partsOf(child).length) continue;
      shape.add(`${path}/${child.tag}`);
      const [name] = namesOf(child);
      if (name) shape.add(`.${name}`);
      if (depth < 4) visit(child, `${path}/${child.tag}`, depth + 1);
    }
  };
  visit(part, '', 1);
  return shape;
});

export function likeness(a: OutlineNode, b: OutlineNode): number {
  if (a.tag !== b.tag) return 0;
  const heading = [...shapeOf(a)].find((path) => /\/h[1-6]$/.test(path));
  // Search results differ in all but their heading.
  if (heading && shapeOf(b).has(heading) && overlap(namesOf(a), namesOf(b)))
    return Math.max(ALIKE, overlap(shapeOf(a), shapeOf(b)));
  const named = namesOf(a).size + namesOf(b).size > 0 || a.tag === 'li';
  const shape = overlap(shapeOf(a), shapeOf(b));
  return named ? Math.max(shape * 0.8, 0.3 * overlap(namesOf(a), namesOf(b)) + 0.7 * shape) : shape;
}

/** The runs of like records among the children of `parent`. */
export function listsIn(parent: OutlineNode): OutlineNode[][] {
  const children = partsOf(parent).filter(
    (child) => weightOf(child) || findAll(child, ({ tag }) => tag === 'img').length,
  );
  const loose = weightOf(parent) - sum(children, weightOf);
  // Links and emphasis in running text repeat too.
  if (children.length < 2 || loose > weightOf(parent) / 4) return [];
  const kinds = sortIntoKinds(children);
  const lists = kinds.filter((kind) => kind.length > 1 && !is(kind[0] as OutlineNode, /^(p|td|th|pre|option|h[1-6])$/));
  const spread = spreadRecords(parent, children, kinds);
  if (spread) return [spread];
  return lists.map((list) => unwrap(list) ?? list);
}

function sortIntoKinds(parts: OutlineNode[]): OutlineNode[][] {
  const kinds: OutlineNode[][] = [];
  for (const part of parts) {
    const kind = kinds.find((others) =>
      [others[0], others.at(-1)].some((other) => likeness(other as OutlineNode, part) >= ALIKE),
    );
    if (kind) kind.push(part);
    else if (kinds.length < MAX_KINDS) kinds.push([part]);
  }
  return kinds;
}

/** Records with no element of their own: a term and its definition, or a title row and a row of details. */
function spreadRecords(
  parent: OutlineNode,
  children: OutlineNode[],
  kinds: OutlineNode[][],
): OutlineNode[] | undefined {
  const [leaders, ...others] = kinds.filter((kind) => kind.length > 2);
  if (!leaders || !others.length || is(leaders[0] as OutlineNode, /^p$/)) return undefined;
  const leads = new Set(leaders);
  const groups: OutlineNode[][] = [];
  for (const child of children) {
    if (leads.has(child)) groups.push([child]);
    else groups.at(-1)?.push(child);
  }
  const size = groups[groups.length >> 1]?.length ?? 0;
  if (
    size < 2 ||
    size > 5 ||
    groups.slice(0, -1).filter(({ length }) => length === size).length < 0.7 * (groups.length - 1)
  ) {
    return undefined;
  }
  // What trails the last record, such as a More link, is not part of it.
  groups.at(-1)?.splice(size);
  return groups.map((members) => {
    const [first, last] = [members[0] as OutlineNode, members.at(-1) as OutlineNode];
    const box = { ...first.box, height: last.box.y + last.box.height - first.box.y };
    return { id: first.id, tag: 'record', attributes: {}, children: members, box, emphasis: parent.emphasis };
  });
}

/** Cards that are laid out in rows or columns, each with a wrapper of its own, are one list. */
function unwrap(wrappers: OutlineNode[]): OutlineNode[] | undefined {
  const inner = wrappers.flatMap((wrapper) => partsOf(innermost(wrapper)).filter(weightOf));
  const [first] = inner;
  if (!first || inner.length < wrappers.length * 1.5 || sum(inner, weightOf) < 0.95 * sum(wrappers, weightOf))
    return undefined;
  const isCard = (part: OutlineNode) => piecesOf(part) > 1 && part.tag !== 'td' && likeness(first, part) >= 0.6;
  return inner.every(isCard) ? inner : undefined;
}

/** A list that is broken into groups, as by date, goes on in its neighbours. */
export function withCousins(records: OutlineNode[], scope: OutlineNode): OutlineNode[] {
  const [first] = records;
  if (!first || !namesOf(first).size) return records;
  const members = new Set(records);
  const belongs = (part: OutlineNode) =>
    members.has(part) ||
    (Math.abs(part.box.width - first.box.width) < 8 &&
      overlap(namesOf(first), namesOf(part)) === 1 &&
      likeness(first, part) >= ALIKE);
  const all = findOutermost(scope, belongs);
  return all.filter((part) => members.has(part)).length === records.length ? all : records;
}

/** From 0 to 1, how much the records have the same build throughout. The sections of a page score low. */
export function coherenceOf(records: OutlineNode[]): number {
  const sample = records.slice(0, 12);
  const places = sample.map((record) => {
    const paths = (part: OutlineNode, path: string): string[] =>
      hasOwnText(part) ? [path] : partsOf(part).flatMap((child) => paths(child, `${path}/${child.tag}`));
    return paths(record, '');
  });
  const sets = places.map((paths) => new Set(paths));
  const shared = sum(places.flat(), (path) => sets.filter((set) => set.has(path)).length - 1);
  return shared / ((sample.length - 1) * places.flat().length || 1);
}

function hasOwnText(part: OutlineNode): boolean {
  return part.children.some((child) => !isPart(child) && /[\p{L}\p{N}]/u.test(child));
}

/** Within the wrappers that hold nothing else. */
export function innermost(part: OutlineNode): OutlineNode {
  const [only, ...more] = partsOf(part).filter(piecesOf);
  return only && !more.length && !hasOwnText(part) ? innermost(only) : part;
}

/** How many separate things a part shows. */
export const piecesOf: (part: OutlineNode) => number = memoize((part) => {
  if (part.tag === 'img') return part.box.width >= 40 ? 1 : 0;
  // A sentence is one thing, whatever is marked up in it.
  if (hasOwnText(part))
    return 1 + sum(partsOf(part), (child) => (child.inline ? Math.min(0.2, piecesOf(child)) : piecesOf(child)));
  return sum(partsOf(part), piecesOf);
});

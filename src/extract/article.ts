import {
  best,
  type Child,
  classesOf,
  findAll,
  findOutermost,
  isFurniture,
  isPart,
  linkWeightOf,
  memoize,
  type OutlineNode,
  partsOf,
  pathTo,
  sum,
  weightOf,
} from '../snapshot/outline';
import { isClutter, mainPart, prune } from './main-part';
import { isHeading, isTitle, partWithId } from './parts';
import { proseOf } from './prose';
import { judgeParts, type Verdict } from './readable';
import { isTable, readTable } from './table';

/** With less running text than this, a page is no article. */
const ARTICLE = 400;
/** More running text than an introduction has. */
export const LONG_TEXT = 900;

const isCode = ({ tag }: OutlineNode) => tag === 'pre';
const holds = (part: OutlineNode, test: (part: OutlineNode) => unknown) =>
  Boolean(test(part)) || findOutermost(part, test).length > 0;

/**
 * A page's text, with its heading. Readability finds an article best. It keeps only a fragment of a product's page or
 * of a thread, of which the main part is given whole.
 */
export function findArticle(root: OutlineNode): OutlineNode {
  const text = readableText(root);
  if (!text || isOnePostOfMany(root, text)) return mainPart(root);
  const title = holds(text, isTitle) ? undefined : findAll(root, isTitle).findLast(({ id }) => id < startOf(text));
  if (title && proseBetween(root, title.id, text.id) > LONG_TEXT) return mainPart(root);
  return title ? { ...text, tag: 'div', children: [prune(title, weightOf(text)), text] } : text;
}

/** What Readability takes for the article, if it has enough running text to be one. */
export const readableText: (root: OutlineNode) => OutlineNode | undefined = memoize((root) => {
  const verdict = proseOf(root) >= ARTICLE ? judgeParts(root) : undefined;
  const text = verdict && select(root, verdict);
  // The running text of an article may be in any element, even one that is marked as a sidebar.
  return text && proseOf({ ...text, tag: 'div', attributes: {} }) >= ARTICLE ? text : undefined;
});

/** The id of the part in which the running text begins. */
export function startOf(text: OutlineNode): number {
  const first = partsOf(text).find(proseOf);
  return first ? startOf(first) : text.id;
}

/** The text that leads from a page's heading to what Readability chose, such as a job's description above its form. */
function proseBetween(root: OutlineNode, from: number, to: number): number {
  const isParagraph = ({ id, tag }: OutlineNode) => id > from && id < to && /^(p|li)$/.test(tag);
  return sum(
    findAll(root, isParagraph, (part) => isParagraph(part) || isClutter(part) || part.tag === 'figure'),
    proseOf,
  );
}

/** The parts that are kept, within the smallest part that holds them all. */
function select(root: OutlineNode, isKept: Verdict): OutlineNode | undefined {
  const kept = findAll(root, isKept);
  const isManual = kept.filter(isCode).length > 2;
  const holdsKept: Verdict = memoize((part) => isKept(part) || partsOf(part).some(holdsKept));

  /** Readability judges by class names and links, and so drops some of what a text cannot do without. */
  const isMissed = (part: OutlineNode, next: OutlineNode | undefined): boolean => {
    if (isClutter(part)) return false;
    if (sum(findOutermost(part, isCode), weightOf) > weightOf(part) / 3 || isCode(part)) return true;
    const titles = isHeading(part) ? [part] : findOutermost(part, isHeading);
    if (sum(titles, weightOf) > weightOf(part) / 2 && titles.every((title) => linkWeightOf(title) < 3))
      return Boolean(next && holdsKept(next));
    return isManual && linkWeightOf(part) < weightOf(part) / 2 && (proseOf(part) > 0 || part.tag === 'aside');
  };
  const visit = (part: OutlineNode, isInside: boolean): OutlineNode => {
    const isWhole = /^(p|pre|h[1-6])$/.test(part.tag) || (isTable(part) && readTable(part)?.head.length);
    if (isWhole && isKept(part)) return prune(part, weightOf(part));
    const inside = isInside || isKept(part);
    const parts = partsOf(part).filter(weightOf);
    const next = new Map(parts.map((each, at) => [each, parts[at + 1]]));
    const children = part.children.flatMap((child): Child[] => {
      if (!isPart(child)) return isKept(part) ? [child] : [' '];
      if (holdsKept(child) || (inside && child.tag === 'br')) return [visit(child, inside)];
      return inside && isMissed(child, next.get(child)) ? [prune(child, weightOf(child))] : [];
    });
    return { ...part, children };
  };

  let holder = root;
  while (!isKept(holder) && partsOf(holder).filter(holdsKept).length === 1)
    holder = partsOf(holder).find(holdsKept) as OutlineNode;
  return kept.length ? visit(holder, false) : undefined;
}

/** Whether other texts on the page are set just as this one is, as the answers to a question are. */
function isOnePostOfMany(root: OutlineNode, text: OutlineNode): boolean {
  const ownProse = (part: OutlineNode) =>
    sum(partsOf(part), (child) => (/^(p|pre)$/.test(child.tag) ? proseOf(child) : 0));
  const inText = [text, ...findAll(text, () => true)];
  const ids = new Set(inText.map(({ id }) => id));
  const post = best(inText, ownProse) as OutlineNode;
  if (!post.attributes.class) return false;
  const others = findAll(
    root,
    (part) => part.attributes.class === post.attributes.class && !ids.has(part.id),
    isFurniture,
  );
  // One plain class name, such as "content", may also be that of the comments below an article.
  const isComment = ({ attributes }: OutlineNode) =>
    classesOf(post).length < 2 && /comment/i.test(`${attributes.class} ${attributes.id}`);
  const around = new Set(pathTo(root, partWithId(root, post.id) ?? root));
  const isApart = (other: OutlineNode) =>
    pathTo(root, other).some((part) => !around.has(part) && (isClutter(part) || isComment(part)));
  const posts = others
    .filter(ownProse)
    .slice(0, 20)
    .filter((other) => !isApart(other));
  return sum(posts, ownProse) > proseOf(text) / 4;
}

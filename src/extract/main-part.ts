import {
  best,
  type Child,
  findAll,
  is,
  isFurniture,
  isPart,
  linkWeightOf,
  type OutlineNode,
  partsOf,
  pathTo,
  weightOf,
} from '../snapshot/outline';
import { isTitle } from './parts';
import { proseOf } from './prose';

const CLUTTER =
  /(^|[\s_-])(share|sharing|social|related|newsletter|subscribe|ads?|advert\w*|promo|cookies?|breadcrumbs?|sidebar|toc|navbox|editsection|pagination|pager)($|[\s_-])/i;
const SHORT = 500;

/** The part of a page that holds its text, with all that is in it but the menus. */
export function mainPart(root: OutlineNode): OutlineNode {
  let article = root;
  for (let next: OutlineNode | undefined = root; next && proseOf(next) >= 0.8 * proseOf(root) && proseOf(next); ) {
    if (/^(p|pre|ul|ol|dl|table|blockquote)$/.test(next.tag) && weightOf(next) < 0.9 * weightOf(article)) break;
    article = next;
    if (next.tag === 'article') break;
    next = best(partsOf(next), proseOf);
    // Headings, lists and tables beside the longest stretch belong to the same text.
    if (
      partsOf(article).some((part) => part !== next && /^(h[2-6]|p|pre|table|figure)$/.test(part.tag) && weightOf(part))
    )
      break;
  }
  const heading = findAll(article, isTitle).length
    ? undefined
    : findAll(root, isTitle).findLast(({ id }) => id < article.id);
  // A product's price and details lie between its heading and its few lines of description.
  if (heading && weightOf(article) < SHORT) {
    const around = pathTo(root, heading).findLast((part) => pathTo(part, article).length) as OutlineNode;
    return prune(around, weightOf(around));
  }
  const cleaned = prune(weightOf(article) > 0.9 * weightOf(root) ? unframe(article) : article, weightOf(article));
  return heading ? { ...cleaned, tag: 'div', children: [prune(heading, weightOf(article)), cleaned] } : cleaned;
}

/** On a page that marks no landmarks: without the menus above its heading, and the links below its last text. */
function unframe(page: OutlineNode): OutlineNode {
  const heading = findAll(page, isTitle)[0];
  if (!heading) return page;
  const path = pathTo(page, heading);
  const trim = (part: OutlineNode, at: number): OutlineNode => {
    const next = path[at + 1];
    if (!next) return part;
    const isMenu = (child: Child): boolean => {
      if (!isPart(child) || child === next || proseOf(child)) return false;
      const linked = linkWeightOf(child) / weightOf(child);
      return child.id < next.id ? linked > 0.25 : linked > 0.5 && proseOf(next) === proseOf(page);
    };
    return {
      ...part,
      children: part.children
        .filter((child) => !isMenu(child))
        .map((child) => (child === next ? trim(next, at + 1) : child)),
    };
  };
  return trim(page, 0);
}

export function prune(part: OutlineNode, total: number): OutlineNode {
  const goes = (child: OutlineNode) =>
    weightOf(child) <= total / 2 &&
    (isClutter(child) || (is(child, /^(button|select|input|textarea|dialog)$/) && !/^h[1-6]$/.test(part.tag)));
  if (part.tag === 'pre') return part;
  const children = part.children.flatMap((child): Child[] =>
    isPart(child) ? (goes(child) ? [] : [prune(child, total)]) : [child],
  );
  return { ...part, children };
}

export function isClutter(part: OutlineNode): boolean {
  if (isFurniture(part) && !(part.tag === 'aside' && linkWeightOf(part) < weightOf(part) / 4)) return true;
  return (
    CLUTTER.test(`${part.attributes.class} ${part.attributes.id}`) &&
    proseOf(part) < weightOf(part) / 2 + 1 &&
    !is(part, /^(h[1-6]|section)$/)
  );
}

// Mozilla's Readability, run on a copy of the outline, so that it sees what is rendered and the page is left alone.
import { Readability } from '@mozilla/readability';
import { parseHTML } from 'linkedom/worker';
import { type Child, findAll, isLink, isPart, memoize, type OutlineNode, partsOf, weigh } from '../snapshot/outline';

const ID = 'data-part';
const WEIGHED = [
  'id',
  'class',
  'role',
  'rel',
  'itemprop',
  'summary',
  'colspan',
  'rowspan',
  'aria-hidden',
  'aria-modal',
];
/** Readability's time grows faster than a page does. */
const MOST_PARTS = 60_000;

/** Says whether Readability takes a part's own words for the article's. */
export type Verdict = (part: OutlineNode) => boolean;

export function judgeParts(root: OutlineNode): Verdict | undefined {
  if (findAll(root, () => true).length > MOST_PARTS) return undefined;
  const document = parseHTML('<html><head></head><body></body></html>').document as unknown as Document;
  const copy = (child: Child): Node => {
    if (!isPart(child)) return document.createTextNode(child);
    const isPlain = /^(svg|math)$|[^\w-]/.test(child.tag) || (child.tag === 'a' && !isLink(child));
    const element = document.createElement(isPlain ? 'span' : child.tag);
    const { href, jump } = child.attributes;
    for (const name of WEIGHED) if (child.attributes[name]) element.setAttribute(name, child.attributes[name]);
    if (href || jump) element.setAttribute('href', href ?? '#part');
    element.setAttribute(ID, String(child.id));
    for (const each of child.children) element.append(copy(each));
    return element;
  };
  const body = (root.tag === 'html' && partsOf(root).find(({ tag }) => tag === 'body')) || root;
  for (const child of body.children) document.body.append(copy(child));
  const content = new Readability(document, { serializer: (node) => node as Element }).parse()?.content;
  if (!content) return undefined;

  const elements = [...content.querySelectorAll('*')];
  const ids = new Set(elements.map((element) => element.getAttribute(ID)));
  // It puts loose words into paragraphs of its own, and may then drop the element that held them.
  const loose = new Set(
    elements.flatMap((element) =>
      element.hasAttribute(ID) ? [] : [...element.childNodes].map((node) => node.textContent?.trim()),
    ),
  );
  return memoize((part) => {
    const words = part.children.filter((child) => !isPart(child) && weigh(child)) as string[];
    return (
      ids.has(String(part.id)) || (!part.inline && words.length > 0 && words.every((each) => loose.has(each.trim())))
    );
  });
}

import type { Child, OutlineNode } from '../../snapshot/outline';
import type { PageContext } from '../api';
import { childrenOf, isElement, isField, isIgnored, isTag, isText } from '../dom/tree';
import { isCodeEditor } from '../editors/editors';
import { GLYPHS } from '../read/generated';
import { addressOf } from '../read/images';
import { UNSEEN } from '../read/walk';
import { listingText } from './listing';

const KEPT =
  /^(id|class|role|alt|title|rel|start|scope|colspan|rowspan|datetime|itemprop|disabled|data-label|aria-(label|level|current|disabled|rowindex|colindex|rowspan|colspan|rowcount|colcount|posinset|setsize))$/;
const MOST_ELEMENTS = 250_000;
const MOST_CHARACTERS = 10_000_000;
const DEEPEST = 300;

/** Copies what a document renders into a tree of plain parts. */
export class Outline {
  /** By the id of their part. */
  readonly elements: HTMLElement[] = [];
  readonly root: OutlineNode | undefined;
  /** The limit that was reached, in words. */
  cut: string | undefined;
  private characters = 0;

  constructor(
    private readonly context: PageContext,
    root: HTMLElement,
  ) {
    this.root = this.element(root, 0, 'auto');
  }

  private element(element: HTMLElement, depth: number, outerCursor: string): OutlineNode | undefined {
    const tag = element.localName;
    if (UNSEEN.has(tag) || isIgnored(element) || this.isPastLimit(depth)) return undefined;
    const style = this.context.win.getComputedStyle(element);
    const { display, cursor } = style;
    if (display === 'none') return undefined;
    const { x, y, width, height } = element.getBoundingClientRect();
    const part: OutlineNode = {
      id: this.elements.push(element) - 1,
      tag,
      attributes: style.visibility === 'visible' ? attributesOf(element) : {},
      children: [],
      box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
      emphasis: Number.parseFloat(style.fontSize) + (Number(style.fontWeight) >= 600 ? 2 : 0),
    };
    if (/^(inline$|contents|ruby)/.test(display)) part.inline = true;
    if (cursor === 'pointer' && outerCursor !== cursor) part.clickable = true;
    if (tag === 'html' || style.overflowY !== 'visible') {
      const { scrollWidth, scrollHeight, clientWidth, clientHeight } = paneOf(element);
      if (scrollHeight > clientHeight + 2 || scrollWidth > clientWidth + 2) {
        part.scroll = { width: scrollWidth, height: scrollHeight };
      }
    }
    const code = isCodeEditor(element) ? this.context.editors.read(element).text : listingText(element);
    if (code !== undefined) Object.assign(part, { tag: 'pre', children: [code] });
    else if (style.contentVisibility !== 'hidden') part.children = this.content(element, style, depth);
    // Boxes in a line are drawn apart even with no white space between them.
    if (/^inline-/.test(display)) Object.assign(part, { inline: true, children: [' ', ...part.children, ' '] });
    return part;
  }

  private content(element: HTMLElement, style: CSSStyleDeclaration, depth: number): Child[] {
    const { privacy } = this.context;
    const visible = style.visibility === 'visible';
    if (isField(element)) return visible && !/^(checkbox|radio)$/.test(element.type) ? [privacy.valueOf(element)] : [];
    if (isTag(element, 'select'))
      return visible ? [[...element.selectedOptions].map(({ label }) => label).join(', ')] : [];
    if (/^(svg|canvas|video|audio|iframe|frame)$/.test(element.localName)) return [];

    const children: Child[] = [];
    const folded = isTag(element, 'details') && !element.open;
    for (const node of childrenOf(element)) {
      if (folded && !isTag(node, 'summary')) continue;
      if (isElement(node)) {
        const part = this.element(node, depth + 1, style.cursor);
        if (part) children.push(...(standsApart(children.at(-1), part) ? [' '] : []), part);
      } else if (isText(node) && visible) {
        const text = privacy
          .screen(node.substringData(0, Math.max(0, MOST_CHARACTERS - this.characters)))
          .replace(GLYPHS, '');
        this.characters += node.length;
        // Frameworks split one text into several nodes.
        children.push(typeof children.at(-1) === 'string' ? children.pop() + text : text);
      }
    }
    return children;
  }

  private isPastLimit(depth: number): boolean {
    if (this.elements.length >= MOST_ELEMENTS) this.cut = `the page has more than ${MOST_ELEMENTS} elements`;
    else if (this.characters >= MOST_CHARACTERS) this.cut = `the page has more than ${MOST_CHARACTERS} characters`;
    else if (depth > DEEPEST) this.cut = `the page nests more than ${DEEPEST} levels deep`;
    else return false;
    return true;
  }
}

/** Neighbours in a line may have a margin between them and no white space. */
function standsApart(before: Child | undefined, { inline, box }: OutlineNode): boolean {
  if (!inline || typeof before !== 'object' || !before.inline || !before.box.width || !box.width) return false;
  return Math.max(box.x - before.box.x - before.box.width, before.box.x - box.x - box.width) > 2;
}

/** The element that scrolls for this one. */
export function paneOf(element: Element): Element {
  return (element.localName === 'html' && element.ownerDocument.scrollingElement) || element;
}

function attributesOf(element: HTMLElement): OutlineNode['attributes'] {
  const attributes: OutlineNode['attributes'] = {};
  for (const { name, value } of element.attributes) if (KEPT.test(name)) attributes[name] = value;
  if (isTag(element, 'a') && /^(https?|file|mailto|tel):/.test(element.href)) {
    const [page, place] = element.href.split('#');
    // A fragment that looks like a path is a page of a single-page application.
    const isJump =
      place !== undefined && !/^[!/]/.test(place) && (!place || page === element.ownerDocument.URL.split('#')[0]);
    attributes[isJump ? 'jump' : 'href'] = element.href;
  }
  const source = isTag(element, 'img') && addressOf(element);
  // The address of an image that a policy blocked is left as it was written.
  if (source && URL.canParse(source, element.baseURI)) attributes.src = new URL(source, element.baseURI).href;
  if (element.localName === 'svg') attributes.title ??= element.querySelector('title')?.textContent ?? undefined;
  if (isTag(element, 'input') && /^(checkbox|radio)$/.test(element.type)) attributes.checked = String(element.checked);
  if (isTag(element, 'input') && /^(button|submit|image)$/.test(element.type)) attributes.role = 'button';
  attributes.checked ??= element.getAttribute('aria-checked') ?? undefined;
  return attributes;
}

import type { Child, OutlineNode } from '../../snapshot/outline';
import type { PageContext } from '../api';
import { dom } from '../dom/native';
import { childrenOf, isElement, isField, isIgnored, isTag, isText } from '../dom/tree';
import { isCodeEditor } from '../editors/editors';
import { addressOf } from '../read/images';
import { Limits } from '../read/limits';
import { isDrawnFormula, mathText } from '../read/math';
import { TextReader } from '../read/text';
import { isOpaque, isUnseen, shownWhenFolded } from '../read/visibility';
import { listingText } from './listing';

const KEPT =
  /^(id|class|role|alt|title|rel|start|scope|colspan|rowspan|datetime|itemprop|disabled|data-label|aria-(label|level|current|disabled|rowindex|colindex|rowspan|colspan|rowcount|colcount|posinset|setsize))$/;

/** Copies what a document renders into a tree of plain parts. */
export class Outline {
  /** By the id of their part. */
  readonly elements: HTMLElement[] = [];
  readonly root: OutlineNode | undefined;
  private readonly limits = new Limits();
  private readonly texts: TextReader;
  /** Where the last words were put, for a raised number to join them. */
  private last: { children: Child[]; index: number } | undefined;

  constructor(
    private readonly context: PageContext,
    root: HTMLElement,
  ) {
    this.texts = new TextReader(this.limits, context.privacy);
    this.root = this.element(root, 0, 'auto');
  }

  /** The limit that was reached, in words. */
  get cut(): string | undefined {
    return this.limits.cut;
  }

  private element(element: HTMLElement, depth: number, outerCursor: string): OutlineNode | undefined {
    const tag = dom(element).localName;
    if (isUnseen(tag) || isIgnored(element) || isDrawnFormula(element) || !this.limits.admits(depth)) return undefined;
    const style = this.context.win.getComputedStyle(element);
    const { display, cursor } = style;
    if (display === 'none') return undefined;
    const { x, y, width, height } = dom(element).getBoundingClientRect();
    const part: OutlineNode = {
      id: this.elements.push(element) - 1,
      tag,
      attributes: style.visibility === 'visible' ? attributesOf(element) : {},
      children: [],
      box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
      emphasis: Number.parseFloat(style.fontSize) + (Number(style.fontWeight) >= 600 ? 2 : 0),
    };
    if (/^(inline$|contents|ruby|math$)/.test(display)) part.inline = true;
    if (cursor === 'pointer' && outerCursor !== cursor) part.clickable = true;
    if (tag === 'html' || style.overflowY !== 'visible') {
      const { scrollWidth, scrollHeight, clientWidth, clientHeight } = dom(paneOf(element));
      if (scrollHeight > clientHeight + 2 || scrollWidth > clientWidth + 2) {
        part.scroll = { width: scrollWidth, height: scrollHeight };
      }
    }
    const apart = /^(td|th|li|a|button|br)$/.test(tag) || /cell$|header$/.test(part.attributes.role ?? '');
    if (apart) this.texts.separate();
    const code = isCodeEditor(element) ? this.context.editors.read(element).text : listingText(element);
    if (code !== undefined) Object.assign(part, { tag: 'pre', children: [code] });
    else part.children = this.content(element, tag, style, depth);
    if (apart) this.texts.separate();
    // Boxes in a line are drawn apart even with no white space between them.
    if (/^inline-/.test(display)) {
      part.inline = true;
      if (this.last?.children === part.children) this.last.index++;
      part.children.unshift(' ');
      part.children.push(' ');
    }
    return part;
  }

  private content(element: HTMLElement, tag: string, style: CSSStyleDeclaration, depth: number): Child[] {
    const { privacy } = this.context;
    const visible = style.visibility === 'visible';
    if (isField(element)) return visible && !/^(checkbox|radio)$/.test(element.type) ? [privacy.valueOf(element)] : [];
    if (isTag(element, 'select'))
      return visible ? [[...element.selectedOptions].map(({ label }) => label).join(', ')] : [];
    if (tag === 'math') return visible ? [mathText(element)] : [];
    if (tag === 'svg' || isOpaque(tag)) return [];

    const children: Child[] = [];
    for (const node of shownWhenFolded(element, tag, style) ?? childrenOf(element)) {
      if (isElement(node)) {
        const part = this.element(node, depth + 1, style.cursor);
        if (part) children.push(...(standsApart(children.at(-1), part) ? [' '] : []), part);
      } else if (isText(node) && visible) this.text(node, style, children);
    }
    return children;
  }

  private text(node: Text, style: CSSStyleDeclaration, children: Child[]): void {
    const { texts, last } = this;
    const text = texts.read(node, style);
    if (texts.joint && last) {
      last.children[last.index] = (last.children[last.index] as string).trimEnd() + texts.joint + text;
      return;
    }
    // Frameworks split one text into several nodes.
    children.push(typeof children.at(-1) === 'string' ? children.pop() + text : text);
    if (text.trim()) this.last = { children, index: children.length - 1 };
  }
}

/** Neighbours in a line may have a margin between them and no white space. */
function standsApart(before: Child | undefined, { inline, box }: OutlineNode): boolean {
  if (!inline || typeof before !== 'object' || !before.inline || !before.box.width || !box.width) return false;
  return Math.max(box.x - before.box.x - before.box.width, before.box.x - box.x - box.width) > 2;
}

/** The element that scrolls for this one. */
export function paneOf(element: Element): Element {
  return (isTag(element, 'html') && dom(element.ownerDocument).scrollingElement) || element;
}

function attributesOf(element: HTMLElement): OutlineNode['attributes'] {
  const attributes: OutlineNode['attributes'] = {};
  for (const { name, value } of dom(element).attributes) if (KEPT.test(name)) attributes[name] = value;
  if (isTag(element, 'a') && /^(https?|file|mailto|tel):/.test(element.href)) {
    const [page, place] = element.href.split('#');
    // A fragment that looks like a path is a page of a single-page application.
    const isJump =
      place !== undefined && !/^[!/]/.test(place) && (!place || page === dom(element.ownerDocument).URL.split('#')[0]);
    attributes[isJump ? 'jump' : 'href'] = element.href;
  }
  const source = isTag(element, 'img') && addressOf(element);
  // The address of an image that a policy blocked is left as it was written.
  if (source && URL.canParse(source, element.baseURI)) attributes.src = new URL(source, element.baseURI).href;
  if (dom(element).localName === 'svg') attributes.title ??= element.querySelector('title')?.textContent ?? undefined;
  if (isTag(element, 'input') && /^(checkbox|radio)$/.test(element.type)) attributes.checked = String(element.checked);
  if (isTag(element, 'input') && /^(button|submit|image)$/.test(element.type)) attributes.role = 'button';
  attributes.checked ??= dom(element).getAttribute('aria-checked') ?? undefined;
  return attributes;
}

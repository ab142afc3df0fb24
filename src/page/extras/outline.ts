import type { Child, OutlineNode } from '../../snapshot/outline';
import { terminalText } from '../adapters/xterm';
import type { PageContext } from '../api';
import { type Box, intersection, viewportOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { childrenOf, isElement, isField, isIgnored, isTag, isText } from '../dom/tree';
import { isCodeEditor } from '../editors/code-editors';
import { addressOf } from '../read/images';
import { Limits } from '../read/limits';
import { isDrawnFormula, mathText } from '../read/math';
import { TextReader } from '../read/text';
import { isOpaque, isUnseen, shownWhenFolded } from '../read/visibility';
import { listingText } from './listing';

const KEPT =
  /^(id|class|role|alt|title|rel|start|scope|colspan|rowspan|datetime|itemprop|disabled|summary|data-label|aria-(label|hidden|modal|busy|valuenow|level|current|disabled|rowindex|colindex|rowspan|colspan|rowcount|colcount|posinset|setsize))$/;

/** In CSS pixels. No layout puts a part this far from its parent for it to be seen there. */
const FAR = 900;

/** What a part takes from those around it. */
interface Surroundings {
  depth: number;
  cursor: string;
  parent?: Box;
  /** The nearest that cuts off what overflows it. */
  clip?: Box | undefined;
}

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
    this.root = this.element(root, { depth: 0, cursor: 'auto' });
  }

  /** The limit that was reached, in words. */
  get cut(): string | undefined {
    return this.limits.cut;
  }

  private element(element: HTMLElement, around: Surroundings): OutlineNode | undefined {
    const { depth } = around;
    const tag = dom(element).localName;
    if (isUnseen(tag) || isIgnored(element) || isDrawnFormula(element) || !this.limits.admits(depth)) return undefined;
    const style = this.context.win.getComputedStyle(element);
    const { display, cursor, overflowY } = style;
    if (display === 'none') return undefined;
    // The page is the pane that the window shows.
    const { x, y, width, height } = tag === 'html' ? viewportOf(element) : dom(element).getBoundingClientRect();
    const part: OutlineNode = {
      id: this.elements.push(element) - 1,
      tag,
      attributes: style.visibility === 'visible' ? attributesOf(element) : {},
      children: [],
      box: { x: Math.round(x), y: Math.round(y), width: Math.round(width), height: Math.round(height) },
      emphasis: Number.parseFloat(style.fontSize) + (Number(style.fontWeight) >= 600 ? 2 : 0),
    };
    if (/^(inline$|contents|ruby|math$)/.test(display)) part.inline = true;
    if (cursor === 'pointer' && around.cursor !== cursor) part.clickable = true;
    if (tag === 'html' || overflowY !== 'visible') {
      const { scrollLeft, scrollTop, scrollWidth, scrollHeight, clientWidth, clientHeight } = dom(paneOf(element));
      if (scrollHeight > clientHeight + 2 || scrollWidth > clientWidth + 2) {
        part.scroll = { x: scrollLeft, y: scrollTop, width: scrollWidth, height: scrollHeight };
      }
    }
    if (/hidden|clip/.test(overflowY)) part.clips = true;
    if (style.position === 'sticky' && (style.top !== 'auto' || style.bottom !== 'auto')) part.stuck = true;
    if (isConcealed(part, style, around)) part.concealed = true;
    const clip = part.clips ? part.box : part.scroll ? undefined : around.clip;
    const inside = { depth: depth + 1, cursor, parent: part.box, clip };
    const apart = /^(td|th|li|a|button|br)$/.test(tag) || /cell$|header$/.test(part.attributes.role ?? '');
    if (apart) this.texts.separate();
    const code = isCodeEditor(element)
      ? this.context.editors.read(element).text
      : (terminalText(element) ?? listingText(element));
    if (code !== undefined) Object.assign(part, { tag: 'pre', children: [code] });
    else part.children = this.content(element, tag, style, inside);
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

  private content(element: HTMLElement, tag: string, style: CSSStyleDeclaration, inside: Surroundings): Child[] {
    const { privacy } = this.context;
    const visible = style.visibility === 'visible';
    if (isField(element)) return visible && !/^(checkbox|radio)$/.test(element.type) ? [privacy.valueOf(element)] : [];
    if (isTag(element, 'select'))
      return visible ? [[...element.selectedOptions].map(({ label }) => label).join(', ')] : [];
    if (tag === 'math') return visible ? [mathText(element)] : [];
    // A grid on a canvas keeps the rows in view as its fallback content, for screen readers.
    const isGrid = tag === 'canvas' && element.querySelector('table, [role$=grid], [role=table]');
    if (tag === 'svg' || (isOpaque(tag) && !isGrid)) return [];

    const children: Child[] = [];
    for (const node of shownWhenFolded(element, tag, style) ?? childrenOf(element)) {
      if (isElement(node)) {
        const part = this.element(node, inside);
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

function isConcealed({ box, clips }: OutlineNode, style: CSSStyleDeclaration, { parent, clip }: Surroundings): boolean {
  if (style.opacity === '0' || (clips && Math.min(box.width, box.height) <= 1)) return true;
  if (!parent || !box.width) return false;
  const away = Math.max(parent.x - box.x - box.width, box.x - parent.x - parent.width, parent.y - box.y - box.height);
  if (away > FAR && style.position !== 'static') return true;
  // Words that an ellipsis cuts off are still the cell's. What was moved out of its box is not.
  const isOutside = clip && intersection(parent, clip)?.width && !intersection(box, clip)?.width;
  return Boolean(isOutside) && (style.position === 'absolute' || style.transform !== 'none');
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
    attributes[isJump ? 'jump' : 'href'] = withoutLogin(element.href);
  }
  const source = isTag(element, 'img') && addressOf(element);
  // The address of an image that a policy blocked is left as it was written.
  if (source && URL.canParse(source, element.baseURI))
    attributes.src = withoutLogin(new URL(source, element.baseURI).href);
  if (dom(element).localName === 'svg') attributes.title ??= element.querySelector('title')?.textContent ?? undefined;
  if (isTag(element, 'input') && /^(checkbox|radio)$/.test(element.type)) attributes.checked = String(element.checked);
  if (isTag(element, 'input') && /^(button|submit|image)$/.test(element.type)) attributes.role = 'button';
  if (isTag(element, 'progress') && element.position >= 0) attributes['aria-valuenow'] = String(element.value);
  attributes.checked ??= dom(element).getAttribute('aria-checked') ?? undefined;
  return attributes;
}

/** A relative address takes on the `user:password@` that its page was opened with. */
function withoutLogin(address: string): string {
  return address.replace(/^(https?:\/\/)[^/]*@/, '$1');
}

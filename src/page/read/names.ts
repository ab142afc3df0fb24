import { shorten, squeeze } from '../../snapshot/format';
import { LONGEST_LABEL } from '../../snapshot/tree';
import { childrenOf, IGNORED, isElement, isIgnored, isRendered, isTag, isText, referenced, styleOf } from '../dom/tree';
import { GLYPHS, generatedText } from './generated';

/** The text of a label or a heading. What is hidden counts only when the whole element is. */
export function textOf(root: Element, withHidden = !isRendered(root) && styleOf(root).display !== 'contents'): string {
  if (root.closest(IGNORED)) return '';
  const read = (element: Element): string => {
    let text = generatedText(element, '::before');
    for (const child of childrenOf(element)) {
      if (isText(child)) text += child.data;
      else if (isElement(child) && !/^(script|style|noscript|select|textarea|input|desc)$/.test(child.localName)) {
        if (isIgnored(child)) continue;
        const { display, visibility } = styleOf(child);
        if (!withHidden && (display === 'none' || visibility === 'hidden')) continue;
        const inner = child.getAttribute('aria-label') || child.getAttribute('alt') || read(child);
        text += display === 'inline' || display === 'contents' ? inner : ` ${inner} `;
      }
    }
    return text + generatedText(element, '::after');
  };
  return squeeze(read(root).replace(GLYPHS, ''));
}

export function ariaName(element: Element): string {
  if (element.hasAttribute('aria-labelledby')) {
    const labels = referenced(element, 'aria-labelledby').filter((label) => !label.closest(IGNORED));
    const name = squeeze(labels.map((label) => label.getAttribute('aria-label') || textOf(label)).join(' '));
    if (name) return name;
  }
  const label = element.getAttribute('aria-label');
  return label ? squeeze(label) : '';
}

const CELL = 'td, th, [role$=cell], [role$=header]';

/** `element.labels` searches the document each time, which is quadratic; this searches each root once. */
export class Labels {
  private readonly byRoot = new Map<Node, Map<Element, HTMLLabelElement[]>>();

  private readonly texts = new Map<Element, string>();

  /** Whether a label's text is shown as its field's name, and so need not be shown again. */
  isName(label: HTMLLabelElement): boolean {
    const { control } = label;
    if (!control || !isRendered(control) || this.nameOf(control).length > LONGEST_LABEL) return false;
    // A cell that lost its text would read as empty, and its column as something else.
    if (label.closest(CELL) !== control.closest(CELL) && control.matches('[type=checkbox], [type=radio]')) return false;
    const name = ariaName(control);
    return !name || name === this.textOf(label);
  }

  private textOf(label: Element): string {
    if (!this.texts.has(label)) this.texts.set(label, textOf(label));
    return this.texts.get(label) as string;
  }

  of(control: Element): HTMLLabelElement[] {
    const root = control.getRootNode() as Document;
    let labels = this.byRoot.get(root);
    if (!labels) {
      labels = new Map();
      for (const label of root.querySelectorAll('label')) {
        if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
      }
      this.byRoot.set(root, labels);
    }
    return labels.get(control) ?? [];
  }

  nameOf(control: Element): string {
    return squeeze(
      this.of(control)
        .map((label) => this.textOf(label))
        .join(' '),
    );
  }
}

const TOOLTIPS = ['title', 'placeholder', 'aria-placeholder', 'data-placeholder', 'alt'];
const TOOLTIP_DATA = /^data-.*(tooltip|tippy|title|tip$)/;
const ICON = /(?:^|[\s_-])(?:fa|bi|mdi|ti|octicon|glyphicon|anticon|lucide|icon|ico)[_-]+([a-z][a-z-]+)/gi;
const ICON_STYLE =
  /^(default|solid|regular|light|brands|fw|lg|sm|xs|md|only|button|btn|font|wrap\w*|container|small|large)$/;
const PURPOSE = /close|search|menu|next|prev|back|delete|remove|edit|add|clear|play|pause|toggle|expand|more|share/i;

/** The best hint there is to what an unnamed control does. */
export function hintFor(element: HTMLElement, role: string): string {
  const isInput = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch)$/.test(role);
  const family = [element, ...[...element.querySelectorAll('*')].slice(0, 6)];
  return (
    first(isInput ? [element] : family, tooltip) ||
    (isInput ? besideField(element, role) || element.getAttribute('name') : first(family, iconName)) ||
    (element.parentElement?.childElementCount === 1 ? tooltip(element.parentElement) : '') ||
    ('ownerSVGElement' in element ? partName(element) : '') ||
    (isInput ? '' : PURPOSE.exec(`${element.getAttribute('class')} ${element.id}`)?.[0].toLowerCase()) ||
    (role === 'link' ? placeOf(element) : /^[a-z][a-z_-]{2,40}$/i.exec(element.id)?.[0]) ||
    ''
  );
}

function first(elements: Element[], read: (element: Element) => string): string {
  for (const element of elements) {
    const text = read(element);
    if (text) return text;
  }
  return '';
}

function tooltip(element: Element): string {
  const data = element.getAttributeNames().filter((name) => TOOLTIP_DATA.test(name) && !/place|pos|id$/.test(name));
  for (const name of [...TOOLTIPS, ...data]) {
    const text = squeeze(element.getAttribute(name) ?? '');
    if (text && text !== 'true') return text;
  }
  return '';
}

function iconName(element: Element): string {
  if (isTag(element, 'img')) return /([a-z][a-z_-]{2,24})\.\w{3,4}(?:$|\?)/i.exec(element.src.slice(-120))?.[1] ?? '';
  const symbol = element.localName === 'use' && (element as SVGUseElement).href.baseVal.split('#')[1];
  if (symbol) return symbol.replace(/^(svg|icon)[_-]/, '').slice(0, 30);
  const names = [...(element.getAttribute('class') ?? '').matchAll(ICON)].map(([, name]) => name as string);
  return element.getAttribute('data-icon') || (names.find((name) => !ICON_STYLE.test(name)) ?? '');
}

/** A shape in a diagram has only its class to tell what it is, such as `flow-port-output`. Its group's may say more. */
function partName(shape: Element): string {
  const own = shape.classList[0] ?? '';
  const fuller = [...(shape.parentElement?.classList ?? [])].find((name) => own && name.startsWith(`${own}-`));
  return /[a-z]+(?:[-_][a-z]+)?$/i.exec(fuller ?? own)?.[0] ?? '';
}

/** A caption that stands by a field without being tied to it. */
function besideField(field: HTMLElement, role: string): string {
  const ticked = role === 'checkbox' || role === 'radio';
  let node: Node = field;
  for (let level = 0; level < 4 && node.parentElement; level++) {
    let beside = ticked ? node.nextSibling : node.previousSibling;
    for (; beside; beside = ticked ? beside.nextSibling : beside.previousSibling) {
      if (isElement(beside) && !isRendered(beside)) continue;
      if (isElement(beside) && (beside.matches(CONTROLS) || beside.querySelector(CONTROLS))) return '';
      const text = isElement(beside) ? textOf(beside) : isText(beside) ? squeeze(beside.data) : '';
      if (text) return text.length <= 60 ? text : '';
    }
    node = node.parentElement;
  }
  return '';
}

const CONTROLS = 'input:not([type=hidden]), select, textarea, button';

/** Where a link leads, in a word. Not for a picture, whose file name follows the link. */
function placeOf(link: HTMLElement): string {
  if (!isTag(link, 'a') || !/^https?:/.test(link.protocol) || link.querySelector('img')) return '';
  if (link.getAttribute('href')?.startsWith('#')) return '';
  if (link.host !== link.ownerDocument.location.host) return link.hostname.replace(/^www\./, '');
  return shorten(link.pathname.split('/').findLast(Boolean) ?? '/', 24);
}

import { shorten, squeeze } from '../../snapshot/format';
import { LONGEST_LABEL } from '../../snapshot/tree';
import { dom } from '../dom/native';
import { childrenOf, IGNORED, isElement, isIgnored, isRendered, isTag, isText, referenced, styleOf } from '../dom/tree';
import { purposeOf } from './class-names';
import { headingOver } from './columns';
import { GLYPHS, generatedText } from './generated';
import { familyOf, firstOf, iconName, swatchName } from './icons';
import { isStruck, struck } from './struck';

/** The text of a label or a heading. What is hidden counts only when the whole element is. */
export function textOf(root: Element, withHidden = isHidden(root), withStrikes = false): string {
  if (dom(root).closest(IGNORED)) return '';
  const read = (element: Element): string => {
    let text = generatedText(element, '::before');
    for (const child of childrenOf(element)) {
      if (isText(child)) text += child.data;
      else if (isElement(child) && !/^(script|style|noscript|select|textarea|input|desc)$/.test(dom(child).localName)) {
        if (isIgnored(child)) continue;
        const { display, visibility } = styleOf(child);
        if (!withHidden && (display === 'none' || visibility === 'hidden')) continue;
        const inner = dom(child).getAttribute('aria-label') || dom(child).getAttribute('alt') || read(child);
        // An icon is often called what the words after it say.
        if (isTag(child, 'img') && child.nextSibling?.textContent?.trim() === inner) continue;
        text += display === 'inline' || display === 'contents' ? inner : ` ${inner} `;
      }
    }
    text += generatedText(element, '::after');
    return withStrikes && isStruck(element) ? struck(text) : text;
  };
  return squeeze(read(root).replace(GLYPHS, ''));
}

function isHidden(element: Element): boolean {
  return !isRendered(element) && styleOf(element).display !== 'contents';
}

export function ariaName(element: Element): string {
  if (dom(element).hasAttribute('aria-labelledby')) {
    const labels = referenced(element, 'aria-labelledby').filter((label) => !dom(label).closest(IGNORED));
    const name = squeeze(labels.map((label) => dom(label).getAttribute('aria-label') || textOf(label)).join(' '));
    if (name) return name;
  }
  const label = dom(element).getAttribute('aria-label');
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
    if (!this.texts.has(label)) this.texts.set(label, textOf(label, undefined, true));
    return this.texts.get(label) as string;
  }

  of(control: Element): HTMLLabelElement[] {
    const root = dom(control).getRootNode() as Document;
    let labels = this.byRoot.get(root);
    if (!labels) {
      labels = new Map();
      for (const label of dom(root).querySelectorAll('label')) {
        if (label.control) labels.set(label.control, [...(labels.get(label.control) ?? []), label]);
      }
      this.byRoot.set(root, labels);
    }
    return labels.get(control) ?? [];
  }

  nameOf(control: Element): string {
    const texts = this.of(control).map((label) => this.textOf(label));
    // A form that is on the page twice gives the first field both labels.
    return squeeze(texts.filter((text, at) => text !== texts[at - 1]).join(' '));
  }
}

const TOOLTIPS = ['title', 'placeholder', 'aria-placeholder', 'data-placeholder', 'alt'];
const TOOLTIP_DATA = /^data-.*(tooltip|tippy|title|tip$)/;

/** The best hint there is to what an unnamed control does. */
export function hintFor(element: HTMLElement, role: string): string {
  const own = dom(element);
  const isInput = /^(textbox|searchbox|combobox|listbox|spinbutton|slider|checkbox|radio|switch)$/.test(role);
  const family = familyOf(element);
  const parent = own.parentElement;
  return (
    firstOf(isInput ? [element] : family, tooltip) ||
    (isInput ? besideField(element, role) || columnOf(element) : firstOf(family, iconName)) ||
    (/box$/.test(role) && role !== 'checkbox' ? '' : swatchName(element) || (isInput && labelSwatch(element))) ||
    (isInput ? own.getAttribute('name') : '') ||
    (parent && dom(parent).childElementCount === 1 ? tooltip(parent) : '') ||
    ('ownerSVGElement' in element ? partName(element) : '') ||
    (isInput ? '' : purposeOf(element)) ||
    (role === 'link' ? placeOf(element) : /^[a-z][a-z_-]{2,40}$/i.exec(own.id)?.[0]) ||
    ''
  );
}

/** A radio button's colour is often drawn by its label. */
function labelSwatch(field: HTMLElement): string {
  const label = dom(field).closest('label') ?? dom(field).nextElementSibling;
  return label && isTag(label, 'label') && label.control === field ? swatchName(label) : '';
}

function tooltip(element: Element): string {
  const own = dom(element);
  const data = own.getAttributeNames().filter((name) => TOOLTIP_DATA.test(name) && !/place|pos|id$/.test(name));
  for (const name of [...TOOLTIPS, ...data]) {
    const text = squeeze(own.getAttribute(name) ?? '');
    if (text && text !== 'true') return text;
  }
  return '';
}

/** A shape in a diagram has only its class to tell what it is, such as `flow-port-output`. Its group's may say more. */
function partName(shape: Element): string {
  const own = dom(shape).classList[0] ?? '';
  const fuller = [...(dom(dom(shape).parentElement)?.classList ?? [])].find(
    (name) => own && name.startsWith(`${own}-`),
  );
  return /[a-z]+(?:[-_][a-z]+)?$/i.exec(fuller ?? own)?.[0] ?? '';
}

/** A caption that stands by a field without being tied to it. */
function besideField(field: HTMLElement, role: string): string {
  const ticked = role === 'checkbox' || role === 'radio';
  let node: Node = field;
  for (let level = 0; level < 4 && dom(node).parentElement; level++) {
    if (!ticked && isElement(node) && standsAmongValues(node)) return '';
    const way = ticked ? 'nextSibling' : 'previousSibling';
    for (let beside = dom(node)[way]; beside; beside = dom(beside)[way]) {
      if (isElement(beside) && !isRendered(beside)) continue;
      if (isElement(beside) && (dom(beside).matches(CONTROLS) || dom(beside).querySelector(CONTROLS))) return '';
      if (isTag(beside, 'label') && beside.control && (!beside.htmlFor || beside.htmlFor !== field.id)) return '';
      const text = isElement(beside) ? textOf(beside) : isText(beside) ? squeeze(beside.data) : '';
      if (text) return text.length <= 60 && !isOtherRecord(beside, node) && !isRowAction(beside) ? text : '';
    }
    node = dom(node).parentElement as Node;
  }
  return '';
}

/** Whether it is a cell in a row of data. In a form that a table lays out, the cell before a field is its caption. */
function standsAmongValues(cell: HTMLElement): boolean {
  if (!dom(cell).matches('td, [role=cell], [role=gridcell]')) return false;
  const before = dom(dom(cell).previousElementSibling);
  const isPair = dom(dom(cell).parentElement)?.childElementCount === 2 && !dom(cell).role;
  if (isPair || before?.matches('th, [role=rowheader]')) return false;
  return dom(cell).role === 'gridcell' || Boolean(columnOf(cell));
}

function columnOf(field: HTMLElement): string {
  const heading = headingOver(field);
  return heading ? shorten(textOf(heading), 60) : '';
}

/** The row above is no caption, as for a box that renames a file in a list. One that is only a caption may be. */
function isOtherRecord(beside: Node, holder: Node): boolean {
  if (!isElement(beside) || !isElement(holder)) return false;
  const [a, b] = [dom(beside), dom(holder)];
  const isRow = b.matches('li, tr, [role=row], [role=listitem], [role=treeitem], [role=option]');
  const alike = a.localName === b.localName && a.classList[0] === b.classList[0];
  return alike && (isRow || Boolean(a.classList[0])) && a.childElementCount > 1;
}

/** A link that the next row has too, such as "Edit", says nothing of the box beside it. */
function isRowAction(beside: Node): boolean {
  if (!isTag(beside, 'td') || !beside.querySelector('a')) return false;
  const row = beside.parentElement;
  return [row?.nextElementSibling, row?.previousElementSibling].some(
    (other) => other?.children[beside.cellIndex]?.textContent === beside.textContent,
  );
}

const CONTROLS = 'input:not([type=hidden]), select, textarea, button, [contenteditable]';

/** Where a link leads, in a word. Not for a picture, whose file name follows the link. */
function placeOf(link: HTMLElement): string {
  if (!(isTag(link, 'a') || isTag(link, 'area')) || !/^https?:/.test(link.protocol) || link.querySelector('img'))
    return '';
  if (link.getAttribute('href')?.startsWith('#')) return '';
  if (link.host !== link.ownerDocument.location.host) return link.hostname.replace(/^www\./, '');
  return shorten(link.pathname.split('/').findLast(Boolean) ?? '/', 24);
}

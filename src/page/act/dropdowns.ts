// Finds a dropdown's options by what appears when it opens, so that it needs no knowledge of any library.

import { squeeze } from '../../snapshot/format';
import { boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import {
  activeElement,
  ancestry,
  closest,
  descendants,
  elementOf,
  type Field,
  findAll,
  isField,
  isTag,
  isText,
  isTextField,
  isWithin,
  referenced,
  styleOf,
  type Win,
  windowOf,
} from '../dom/tree';
import { scrolls } from '../read/inferred';
import { type Choice, destinationOf, OPTION, toChoice } from './choice';

/** A list may have a margin, a heading or a search box besides its options. */
const SLACK = 80;

export class Dropdown {
  /** What showed before it was opened: fields, and the elements and places of texts. */
  private before: Set<Node | string> | undefined;
  /** The first options that were seen. */
  private listed: HTMLElement[] = [];

  constructor(
    private readonly win: Win,
    private readonly control: HTMLElement,
  ) {}

  opening(): void {
    const texts = this.shownTexts(dom(this.win.document).documentElement);
    this.before = new Set([...texts.map(elementOf), ...texts.map(placeOf), ...this.shownFields()]);
  }

  /** For the editor of a cell, whose list may have opened with it. */
  handOver(control: HTMLElement): Dropdown {
    return Object.assign(new Dropdown(this.win, control), { before: this.before });
  }

  /** A link may open its menu under the pointer, and lead elsewhere on a click. */
  get isLink(): boolean {
    return Boolean(destinationOf(closest(this.control, 'a[href]')));
  }

  /** Whether opening it hid some texts, and showed no options and no search box. */
  folded(): boolean {
    if (this.findChoices().length || this.filter()) return false;
    const places = [...(this.before ?? [])].filter((each) => typeof each === 'string');
    return places.length - this.shownTexts(dom(this.win.document).documentElement).length > 1;
  }

  private isNew(node: Node): boolean {
    return this.before?.has(elementOf(node)) === false && !(isText(node) && this.before.has(placeOf(node)));
  }

  choices(): Choice[] {
    const choices = this.findChoices();
    if (!this.listed.length) this.listed = choices.map(({ element }) => element);
    return choices;
  }

  /** `shown` is a list that does not say that it can be closed. */
  state(): 'expanded' | 'shown' | 'closed' {
    const shown = [...this.listed, ...this.lists().flatMap((list) => findAll(list, OPTION))].some(isShown);
    const says = [this.control, ...findAll(this.frame(), '[aria-expanded]')].map((each) => each.ariaExpanded);
    if (says.includes('true') && (shown || this.findChoices().length)) return 'expanded';
    return shown ? 'shown' : 'closed';
  }

  /** What a click on the empty space beside it does. A real one might meet a control. */
  leave(): void {
    const beside = ancestry(this.frame())
      .slice(1)
      .find((each) => !closest(each, 'label, a, button, summary'));
    const init = { bubbles: true, composed: true, view: this.win };
    for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
      dom(beside)?.dispatchEvent(new this.win.PointerEvent(type, init));
      if (type === 'mousedown') activeElement(this.win.document)?.blur();
    }
  }

  /** Closes a section or a popover of the browser's own, which stays open when a link in it is followed. */
  fold(): void {
    const native = this.native();
    if (native && isTag(native, 'details')) native.open = false;
    else if (native) dom(native).hidePopover();
  }

  /** The section or popover that the browser has opened for it. */
  private native(): HTMLElement | undefined {
    const opener = closest(this.control, 'summary, [popovertarget], [commandfor]');
    if (!opener) return undefined;
    const popups = ['popovertarget', 'commandfor'].flatMap((name) => referenced(opener, name));
    if (!isTag(opener, 'summary')) return popups.find((each) => dom(each).matches(':popover-open'));
    return dom(opener.parentElement)?.matches('details[open]') ? (opener.parentElement as HTMLElement) : undefined;
  }

  private findChoices(): Choice[] {
    const lists = this.lists();
    const owned = optionsIn(lists).filter(isShown);
    if (owned.length) return owned.map(toChoice);
    // A virtual list may keep its roles on a hidden copy, and draw the real options beside it.
    const panes = lists
      .filter((list) => list !== this.control)
      .flatMap((list) => (isDrawn(list) ? list : (dom(list).parentElement ?? [])));
    const native = this.native();
    const near = native
      ? this.shownTexts(native).filter((text) => !closest(text, 'summary'))
      : panes.filter((pane) => !isWithin(this.control, pane)).flatMap((pane) => this.shownTexts(pane));
    const fresh = near.length
      ? near
      : this.shownTexts(dom(this.win.document).documentElement).filter((text) => this.isNew(text));
    // Where something floats, the rest is the page's own doing.
    const floating = fresh.filter((text) => ancestry(text).some((each) => this.floats(each)));
    const texts = floating.length ? floating : fresh;
    const roled = new Set(texts.flatMap((text) => closest(text, OPTION) ?? []));
    if (roled.size) return [...roled].map(toChoice);
    const { y, height } = boxOf(this.control);
    const outside = texts.filter(
      (text) => native || boxOf(text).y >= y + height - 2 || boxOf(text).y + boxOf(text).height <= y + 2,
    );
    return [...new Set(outside.map(rowOf))].map(toChoice);
  }

  /** The pane that scrolls the options, if there is one. Virtual lists often hide their overflow and take the wheel. */
  pane([first] = this.choices()): HTMLElement | undefined {
    const around = first
      ? ancestry(first.element).filter((each) => !isWithin(this.control, each) || each === this.control)
      : [];
    return around.find((each) => {
      const style = styleOf(each);
      return (
        scrolls(each, style) || (style.overflowY === 'hidden' && dom(each).scrollHeight > dom(each).clientHeight + 40)
      );
    });
  }

  /** Whether a button floats with the options, as one that confirms them does. */
  hasButton(): boolean {
    const [first] = this.choices();
    const popup = first && ancestry(first.element).findLast((each) => this.floats(each));
    const buttons = popup ? findAll(popup, 'button, [role=button], [type=submit]') : [];
    return buttons.some((button) => isShown(button) && !closest(button, OPTION));
  }

  private floats(element: HTMLElement): boolean {
    return /absolute|fixed/.test(styleOf(element).position) && !isWithin(this.control, element);
  }

  /** Whether its pane has room for many more options than are drawn. */
  isVirtual(): boolean {
    const choices = this.choices();
    const pane = this.pane(choices);
    if (!pane) return false;
    const boxes = [...this.shownTexts(pane), ...choices.map(({ element }) => element)].map(boxOf);
    const top = boxes.reduce((least, { y }) => Math.min(least, y), Infinity);
    const bottom = boxes.reduce((most, { y, height }) => Math.max(most, y + height), -Infinity);
    return dom(pane).scrollHeight - (bottom - top) > SLACK;
  }

  /** The field that narrows the options: the control's own, or one that came with them. */
  filter(): HTMLElement | undefined {
    const frame = this.frame();
    const active = activeElement(this.win.document);
    const own = active && isTextField(active) && (isWithin(active, frame) || this.isNew(active)) ? [active] : [];
    const fresh = this.shownFields().filter((field) => this.isNew(field) || field === this.control);
    return [...own, ...fresh].find((field) => !field.readOnly);
  }

  private shownFields(): Field[] {
    return findAll(dom(this.win.document).documentElement, 'input').filter(
      (field): field is Field => isTextField(field) && isDrawn(field),
    );
  }

  /** The box that is drawn around the control. */
  private frame(): HTMLElement {
    const { height } = boxOf(this.control);
    const fits = (each: HTMLElement): boolean =>
      boxOf(each).height <= height * 2 + 48 &&
      dom(each).localName !== 'body' &&
      findAll(each, '[role=combobox], select').filter(isDrawn).length < 2;
    const around = ancestry(this.control).slice(1, 6);
    const end = around.findIndex((each) => !fits(each));
    return (end < 0 ? around : around.slice(0, end)).at(-1) ?? this.control;
  }

  /** What the closed control shows: its value and the text in its frame, apart from open options. */
  shown(withValues: boolean): string | undefined {
    if (!this.control.isConnected) return undefined;
    const open = new Set(this.choices().map(({ element }) => element));
    const frame = this.frame();
    const texts = this.shownTexts(frame).filter((text) => !ancestry(text).some((each) => open.has(each)));
    const values = [frame, ...findAll(frame, 'input')].map((each) => (withValues && isField(each) ? each.value : ''));
    return squeeze([...texts.map(({ data }) => data), ...values].join(' '));
  }

  private lists(): HTMLElement[] {
    const { control } = this;
    const owners = [...ancestry(control).slice(0, 3), ...findAll(control, '[aria-controls], [aria-owns]')];
    const lists = owners.flatMap((owner) => [...referenced(owner, 'aria-controls'), ...referenced(owner, 'aria-owns')]);
    return [...new Set([...lists, control])];
  }

  private shownTexts(root: HTMLElement): Text[] {
    return [...descendants(root)].filter(
      (node): node is Text => isText(node) && node.data.trim() !== '' && isShown(node),
    );
  }
}

/** With those of their submenus, which may be drawn elsewhere. */
function optionsIn(lists: HTMLElement[]): HTMLElement[] {
  const options = new Set(lists.flatMap((list) => findAll(list, OPTION)));
  for (const option of options) {
    const submenus = option.ariaExpanded === 'true' ? referenced(option, 'aria-controls') : [];
    for (const each of submenus.flatMap((submenu) => findAll(submenu, OPTION))) options.add(each);
  }
  return [...options];
}

/** A closed menu may keep its size, and be see-through or in a section whose content is skipped. */
function isShown(node: Node): boolean {
  if (!isDrawn(node)) return false;
  const element = elementOf(node);
  const boxed =
    styleOf(element).display === 'contents'
      ? ancestry(node).find((each) => styleOf(each).display !== 'contents')
      : element;
  return dom(boxed ?? element).checkVisibility({ opacityProperty: true });
}

/** Drawn with some size, and not inside a box that is collapsed to nothing. */
function isDrawn(node: Node): boolean {
  const element = elementOf(node);
  const { width, height } = boxOf(node);
  if (width < 2 || height < 2 || styleOf(element).visibility !== 'visible') return false;
  for (let each: HTMLElement | null = element, n = 0; each && n < 4; each = dom(each).parentElement, n++) {
    if (Math.min(dom(each).offsetWidth, dom(each).offsetHeight) < 2 && styleOf(each).overflow === 'hidden')
      return false;
  }
  return true;
}

/** The same for a text that only ticks, though it is drawn anew. */
function placeOf(text: Text): string {
  const { x, y } = boxOf(text);
  const { scrollX, scrollY } = windowOf(text);
  return `${Math.round(x + scrollX)} ${Math.round(y + scrollY)} ${text.data.replace(/\d+/g, '')}`;
}

/** The block that a text is in, so that an option whose match is highlighted stays whole. */
function rowOf(text: Text): HTMLElement {
  return (
    closest(text, 'a[href], button') ??
    ancestry(text).find((each) => !/^(inline|contents)$/.test(styleOf(each).display)) ??
    elementOf(text)
  );
}

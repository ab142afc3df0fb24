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
  isDisabled,
  isElement,
  isField,
  isText,
  isTextField,
  isWithin,
  referenced,
  styleOf,
  type Win,
  windowOf,
} from '../dom/tree';
import { scrolls } from '../read/inferred';
import { ariaName, textOf } from '../read/names';

export interface Choice {
  element: HTMLElement;
  label: string;
  /** The heading that it stands under. */
  group: string;
  /** Other texts that it goes by: its first line, its accessible name. */
  aliases: string[];
  disabled: boolean;
  selected: boolean;
  /** Its list takes several. */
  several: boolean;
  /** It is a menu's command, which leaves no value behind. */
  command: boolean;
  /** Changes when it is ticked, also where only a class or a box in it says so. */
  look: string;
  /** How many icons, drawn marks and checked boxes it shows. */
  ticks: number;
}

const OPTION = '[role=option], [role^=menuitem], [role=treeitem], [role=radio]';

/** No part of a label, as it comes and goes. */
const TICK = /^[✓✔☑☒☐•●○]\s*|\s*[✓✔]$/g;
const MOST_IN_GROUP = 100;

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

  private findChoices(): Choice[] {
    const lists = this.lists();
    const owned = [...new Set(lists.flatMap((list) => findAll(list, OPTION)))].filter(isShown);
    if (owned.length) return owned.map(toChoice);
    // A virtual list may keep its roles on a hidden copy, and draw the real options beside it.
    const panes = lists
      .filter((list) => list !== this.control)
      .flatMap((list) => (isShown(list) ? list : (dom(list).parentElement ?? [])));
    const near = panes.filter((pane) => !isWithin(this.control, pane)).flatMap((pane) => this.shownTexts(pane));
    const fresh = near.length
      ? near
      : this.shownTexts(dom(this.win.document).documentElement).filter((text) => this.isNew(text));
    // Where something floats, the rest is the page's own doing.
    const floats = (each: HTMLElement): boolean =>
      /absolute|fixed/.test(styleOf(each).position) && !isWithin(this.control, each);
    const floating = fresh.filter((text) => ancestry(text).some(floats));
    const texts = floating.length ? floating : fresh;
    const roled = new Set(texts.flatMap((text) => closest(text, OPTION) ?? []));
    if (roled.size) return [...roled].map(toChoice);
    const { y, height } = boxOf(this.control);
    const outside = texts.filter(
      (text) => boxOf(text).y >= y + height - 2 || boxOf(text).y + boxOf(text).height <= y + 2,
    );
    return [...new Set(outside.map(rowOf))].map(toChoice);
  }

  /** The pane that scrolls the options, if there is one. Virtual lists often hide their overflow and take the wheel. */
  pane(): HTMLElement | undefined {
    const [first] = this.choices();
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
      (field): field is Field => isTextField(field) && isShown(field),
    );
  }

  /** The box that is drawn around the control. */
  private frame(): HTMLElement {
    const { height } = boxOf(this.control);
    const fits = (each: HTMLElement): boolean =>
      boxOf(each).height <= height * 2 + 48 &&
      dom(each).localName !== 'body' &&
      findAll(each, '[role=combobox], select').filter(isShown).length < 2;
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

/** Drawn with some size, and not inside a box that is collapsed to nothing. */
function isShown(node: Node): boolean {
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

/** The name of its group, or else the nearest row before it that is no option. */
function groupOf(option: HTMLElement): string {
  const group = closest(option, '[role=group]');
  const named = group && ariaName(group);
  if (named) return named;
  const { cursor } = styleOf(option);
  const isHeading = (row: Element): boolean =>
    dom(option).matches(OPTION)
      ? !dom(row).matches(OPTION) && !dom(row).querySelector(OPTION)
      : styleOf(row).cursor !== cursor;
  for (const start of ancestry(option).slice(0, 3)) {
    for (
      let row = dom(start).previousElementSibling, n = 0;
      row && n < MOST_IN_GROUP;
      row = dom(row).previousElementSibling, n++
    )
      if (isHeading(row) && dom(row).textContent?.trim()) return squeeze(dom(row).textContent).slice(0, 60);
    if (dom(start).parentElement?.matches('[role=listbox], [role=menu]')) break;
  }
  return '';
}

function isTick(part: Element): boolean {
  if (dom(part).matches(':checked')) return true;
  const isDrawn = (pseudo: string): boolean =>
    !/^(none|normal)$/.test(windowOf(part).getComputedStyle(part, pseudo).content);
  const isIcon = dom(part).matches('svg, img') || isDrawn('::before') || isDrawn('::after');
  return isIcon && dom(part).checkVisibility({ visibilityProperty: true, opacityProperty: true });
}

function toChoice(element: HTMLElement): Choice {
  const lines = [...descendants(element)].filter((node) => isElement(node) && !dom(node).childElementCount).slice(0, 4);
  const aliases = [
    dom(element).getAttribute('aria-label') ?? '',
    ...lines.map((line) => squeeze(dom(line).textContent ?? '')),
  ];
  const text = textOf(element, false);
  const parts = [element, ...dom(element).querySelectorAll('*')].slice(0, 12);
  const marked = closest(element, '[aria-selected], [aria-checked]');
  return {
    element,
    label: text.replace(TICK, '') || text || (aliases[0] as string),
    group: groupOf(element),
    aliases: [...aliases, text].filter(Boolean),
    disabled: isDisabled(element) || styleOf(element).cursor === 'not-allowed',
    several: Boolean(closest(element, '[aria-multiselectable=true], [role=menuitemcheckbox]')),
    command: dom(element).matches('[role=menuitem], a, button') || dom(element).querySelector('a, button') !== null,
    ticks: parts.filter(isTick).length + Number(/[✓✔☑☒]/.test(text)),
    look: parts.map((each) => `${dom(each).getAttribute('class')} ${dom(each).matches(':checked')}`).join(),
    selected: dom(marked)?.matches('[aria-selected=true], [aria-checked=true]') ?? false,
  };
}

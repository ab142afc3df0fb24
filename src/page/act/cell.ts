import { squeeze } from '../../snapshot/format';
import { type Box, boxOf, centre, coversCentre, intersection } from '../dom/geometry';
import { dom } from '../dom/native';
import {
  activeElement,
  ancestry,
  closest,
  elementAt,
  elementOf,
  findAll,
  isField,
  isRendered,
  isTag,
  isText,
  isWithin,
  windowOf,
} from '../dom/tree';
import { richText } from '../editors/editors';

const CONTROL = 'a[href], button, summary, label, [role=button], [role=link]';
const CELL = 'td, [role=gridcell], [role=cell]';
const FORM = 'form, dialog, [role=dialog]';
const EDITOR =
  'textarea, select, [role=combobox], [role=listbox], [aria-haspopup=listbox], [contenteditable=""], [contenteditable=true], input:not([type=hidden], [type=checkbox], [type=radio], [type=button], [type=submit])';

const wordsOf = (text: string): string => text.replace(/[^\p{L}\d]/gu, '').toLowerCase();

/** Follows a cell, or a text that is edited in place, while it turns into a field and back. */
export class Cell {
  private readonly before: Set<HTMLElement>;
  private editor: HTMLElement | undefined;
  /** Where it was last seen, as closing it may draw it anew. */
  private box: Box;
  private readonly around: HTMLElement[];
  /** Its text before it was opened. */
  readonly shown: string;
  /** A form for its whole record has opened. */
  hasForm = false;

  private constructor(private readonly element: HTMLElement) {
    this.before = new Set(this.editors());
    this.box = boxOf(element);
    this.around = ancestry(element);
    this.shown = squeeze(richText(element));
  }

  /** Nothing for a control, which a click would set off. With `whole`, nothing for what shares its cell with other words. */
  static at(node: Node, whole: boolean): Cell | undefined {
    const element = elementOf(node);
    if (closest(element, CONTROL)) return undefined;
    const cell = closest(element, CELL) ?? (isText(node) ? element : undefined);
    const control = cell?.querySelector(CONTROL);
    const isAllControl = control && squeeze(control.textContent ?? '') === squeeze(cell?.textContent ?? '');
    const isPart = whole && cell && wordsOf(richText(cell)) !== wordsOf(isText(node) ? node.data : richText(element));
    return cell && !isAllControl && !isPart ? new Cell(cell) : undefined;
  }

  /** The field that has opened: the one with the focus, or else one that lies over the cell, or else a bare list. */
  findEditor(): HTMLElement | undefined {
    if (this.element.isConnected && isRendered(this.element)) this.box = boxOf(this.element);
    const fresh = this.editors().filter((each) => !this.before.has(each));
    const active = activeElement(this.document);
    const isList = (each: HTMLElement): boolean => dom(each).matches('[role=listbox]');
    // A whole row may open at once, with the focus in its first field.
    const opened = fresh.filter((each) => !isList(each));
    const own = opened.filter((each) => isWithin(each, this.element) || coversCentre(this.box, boxOf(each)));
    const fields = own.length ? opened.filter((each) => own.includes(each) || !closest(each, CELL)) : opened;
    // A box that only shows the value may come with the select that sets it.
    const setsIt = (each: HTMLElement): boolean =>
      isTag(each, 'select') &&
      (isWithin(each, this.element) || !closest(each, CELL)) &&
      squeeze(each.selectedOptions[0]?.label ?? '') === this.shown;
    const likeliest =
      fields.find(setsIt) ??
      fields.find((each) => each === active) ??
      own[0] ??
      fields.find((each) => intersection(boxOf(each), this.box)) ??
      fresh.find(isList);
    this.editor = likeliest && this.inForm(likeliest, opened);
    return this.editor;
  }

  /** A form for the whole record may open instead. There only the one field that holds the cell's text is the cell's. */
  private inForm(likeliest: HTMLElement, opened: HTMLElement[]): HTMLElement | undefined {
    const form = closest(likeliest, FORM);
    const fields = form && !this.around.includes(form) ? opened.filter((each) => isWithin(each, form)) : [];
    this.hasForm = fields.length > 1;
    if (!this.hasForm) return likeliest;
    const [holder, second] = fields.filter((each) => this.isHeldBy(each));
    // The field may be that of another cell with this text.
    const row = dom(this.around[1])?.children ?? [];
    const isShared = [...row].some(
      (cell) => cell !== this.element && ` ${squeeze(richText(cell as HTMLElement))} `.includes(` ${this.shown} `),
    );
    return second || isShared || !this.shown ? undefined : holder;
  }

  /** A cell may show an amount with its currency and its digits in groups. */
  private isHeldBy(field: HTMLElement): boolean {
    if (isTag(field, 'select')) return [field.value, field.selectedOptions[0]?.label].includes(this.shown);
    const amount = /^\P{L}*\d\P{L}*$/u.test(this.shown) && Number(this.shown.replace(/[^\d.-]/g, ''));
    return isField(field) && (field.value === this.shown || (field.value !== '' && Number(field.value) === amount));
  }

  /** Null while its field is open. Some grids move the same field on to the next cell. */
  text(): string | null {
    const { editor, element, box } = this;
    const isOpen = editor && this.editors().includes(editor);
    if (isOpen && (isWithin(editor, element) || !closest(editor, CELL))) return null;
    const { x, y } = centre(box);
    const hit = dom(element).isConnected ? element : elementAt(this.document, x, y);
    return hit
      ? richText(closest(hit, CELL) ?? hit)
          .split('\n')
          .map(squeeze)
          .join('\n')
          .trim()
      : '';
  }

  private get document(): Document {
    return windowOf(this.element).document;
  }

  private editors(): HTMLElement[] {
    return findAll(dom(this.document).documentElement, EDITOR).filter(
      (each) =>
        dom(each).checkVisibility({ opacityProperty: true, visibilityProperty: true }) && dom(each).offsetWidth > 11,
    );
  }
}

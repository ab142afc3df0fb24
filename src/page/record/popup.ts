// Tells a choice from mere clicks by its outcome: the control that was opened shows what was picked.

import { ISO_DATE } from '../../utils/dates';
import type { Choice } from '../act/choice';
import { Dropdown } from '../act/dropdowns';
import { ancestry, closest, findAll, isTag, isTextField, isWithin, type Win } from '../dom/tree';
import type { Control, Moment } from './moment';
import type { Intent } from './reports';

const MAY_OPEN = /^(combobox|textbox|searchbox|button|clickable)$/;
const TALLEST_CONTROL = 120;
const DATE = /^\d{1,4}([-./]) ?\d{1,2}\1 ?\d{1,4}\b/;

/** The control whose list a click on this node may open. A combobox is often a sliver of the box that is drawn. */
export function openerAt(node: Node, moment: Moment): Control | undefined {
  const combobox = closest(node, '[role=combobox]');
  const control = moment.controlAround(combobox && moment.control(combobox) ? combobox : node);
  if (control && control.role !== 'clickable') return MAY_OPEN.test(control.role) ? control : undefined;
  const inside = ancestry(node)
    .slice(0, 5)
    .filter(({ offsetHeight }) => offsetHeight <= TALLEST_CONTROL)
    .map((box) => findAll(box, '[role=combobox], input[readonly]').flatMap((each) => moment.control(each) ?? []))
    .find(({ length }) => length);
  return inside?.length === 1 ? inside[0] : control;
}

/** What a control may have opened: a list of options, suggestions or a calendar. */
export class Popup {
  private readonly dropdown: Dropdown;
  private readonly shownAtFirst: string;
  private readonly valueAtFirst: string | undefined;
  private readonly declared: boolean;
  /** The step that the next choice takes the place of. */
  private from: Moment | undefined;
  private pending: { candidates: Choice[]; shown: string; moment: Moment; byKey: boolean } | undefined;
  /** Something else was clicked in it, such as a branch, which `select` would not repeat. */
  private wandered = false;
  /** The arrow keys have moved through it. */
  steered = false;

  constructor(
    win: Win,
    readonly control: Control,
    private readonly opening: Moment,
  ) {
    const { element, role } = control;
    this.dropdown = new Dropdown(win, element);
    this.dropdown.opening();
    this.shownAtFirst = this.shown();
    this.valueAtFirst = isTextField(element) ? element.value : undefined;
    this.declared = role === 'combobox' || element.matches('[aria-haspopup=listbox], [aria-autocomplete]');
    this.from = opening;
  }

  get hasOptions(): boolean {
    return this.options().some(({ element }) => this.declared || closest(element, '[role=option]'));
  }

  /** Whether it is the control's own field, or a search box that came with the options. */
  isFilter(field: HTMLElement): boolean {
    return isWithin(field, this.control.element) || (this.hasOptions && this.dropdown.filter() === field);
  }

  /** Notes a press, and says whether it may have been in the popup. */
  pressed(node: Node, moment: Moment): boolean {
    const control = moment.controlAround(node);
    const choice = this.options().find(({ element }) => isWithin(node, element) || control?.element.contains(element));
    const inside = choice || (this.valueAtFirst !== undefined && control && !this.opening.control(control.element));
    if (!inside || control?.element === this.control.element) return false;
    this.wandered ||= this.pending !== undefined;
    this.pending = { candidates: choice ? [choice] : [], shown: this.shown(), moment, byKey: false };
    return true;
  }

  /** Notes a key that takes whichever option is marked. */
  confirmed(moment: Moment): void {
    this.pending = { candidates: this.options(), shown: this.shown(), moment, byKey: true };
  }

  /** The choice, once the control shows it, and the step that it takes the place of. */
  outcome(): { intent: Intent; from: Moment } | undefined {
    const intent = this.date() ?? this.option();
    const from = this.from ?? this.pending?.moment;
    if (!intent || !from) return undefined;
    // A list that takes several stays open, and each further choice is a step of its own.
    const control = this.replacedSelect(from, intent.value) ?? from.control(this.control.element) ?? this.control;
    this.from = intent.do === 'fill' ? from : undefined;
    this.pending = undefined;
    return { intent: { ...intent, on: control.uid }, from };
  }

  /** A widget that stands in for a native select is often named after its value, and the select after its label. */
  private replacedSelect(moment: Moment, label: string | undefined): Control | undefined {
    const beside = ancestry(this.control.element)
      .slice(0, 4)
      .map((each) => each.previousElementSibling);
    const select = beside.find((each) => each && isTag(each, 'select')) as HTMLSelectElement | undefined;
    const chosen = select && select.offsetWidth < 4 && [...select.selectedOptions].some((each) => each.label === label);
    return chosen ? moment.control(select) : undefined;
  }

  private date(): Intent | undefined {
    const { value, readOnly } = this.control.element as HTMLInputElement;
    const picked =
      this.pending && !this.pending.byKey && this.valueAtFirst !== undefined && value !== this.valueAtFirst;
    return picked && (readOnly ? ISO_DATE : DATE).test(value) ? { do: 'fill', value, sets: true } : undefined;
  }

  private option(): Intent | undefined {
    const { pending } = this;
    if (!pending || this.wandered) return undefined;
    const [shown, open] = [this.shown(), this.options()];
    if (pending.byKey && !this.steered && shown === pending.shown) return undefined;
    const taken = pending.candidates.flatMap((choice) => {
      const still = open.find(({ label }) => label === choice.label);
      const name = [choice.label, ...choice.aliases].find((text) => shown.includes(text));
      if (!name || (still && !still.selected && shown === pending.shown)) return [];
      // A day of a calendar is only a part of the value.
      if (/^\d{1,2}$/.test(name) && !` ${shown} `.includes(` ${name} `)) return [];
      const fresh = !this.shownAtFirst.includes(name);
      const isOption = this.declared || closest(choice.element, '[role=option]');
      const likely = fresh && !choice.command && shown !== pending.shown;
      return isOption || likely ? { label: choice.label, rank: name.length + (fresh ? shown.length : 0) } : [];
    });
    const [best] = taken.sort((a, b) => b.rank - a.rank);
    return best && { do: 'select', value: best.label };
  }

  private options(): Choice[] {
    return this.control.element.isConnected ? this.dropdown.choices().filter(({ label }) => label) : [];
  }

  private shown(): string {
    return this.dropdown.shown(true) ?? '';
  }
}

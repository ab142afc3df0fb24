import { squeeze } from '../../snapshot/format';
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
  isField,
  isRendered,
  isTag,
  isText,
  isTextField,
  parentOf,
  referenced,
  styleOf,
  windowOf,
} from '../dom/tree';
import { codeEditorOf, inputOf } from '../editors/code-editors';
import { type Editors, richText } from '../editors/editors';
import type { Privacy } from '../read/privacy';
import { announce } from '../synthetic/events';
import { rangesOf, selectRange } from './selection';

/** What says that it opens a popup other than a list. */
export const POPUP = '[aria-haspopup=dialog], [aria-haspopup=grid], [aria-haspopup=true]';

export type FieldKind =
  | 'text'
  | 'rich'
  | 'code'
  /** A date, range or colour input, whose value is set rather than typed. */
  | 'picker'
  | 'select'
  | 'toggle'
  | 'file'
  /** An ARIA slider or spin button, which the arrow keys move. */
  | 'stepper'
  | 'other';

export interface FieldState {
  kind: FieldKind;
  /** The input's type, or the role. */
  type: string;
  value: string;
  /** The value must not be shown. */
  secret: boolean;
  disabled: boolean;
  readOnly: boolean;
  /** It takes several lines, or several files. */
  multiline: boolean;
  /** It only catches keys for a terminal or a canvas, and keeps no text. */
  sink: boolean;
  checked: boolean | 'mixed' | undefined;
  /** Which values it takes, in words. */
  limits: string;
  /** Its placeholder, label and description, which may show the form that it takes. */
  hint: string;
  language: string | undefined;
  /** A slider's least and greatest value. */
  bounds: (number | null)[];
  /** A slider's value as a snapshot shows it, which may be in another unit, or a word. */
  valueText: string;
  /** It says that it opens a popup other than a list. */
  opens: boolean;
  /** Its value without the completion that it offers, selected, after the caret. */
  typed: string | undefined;
}

const TOGGLE =
  '[type=checkbox], [type=radio], [aria-checked], [aria-pressed], [role=checkbox], [role=switch], [role=radio]';
const ENTRY = 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])';

/** The element that holds the value, when the target is its label, its wrapper or a part of it. */
export function fieldOf(node: Node): HTMLElement {
  const element = elementOf(node);
  const editor = codeEditorOf(element);
  if (editor) return editor;
  if (
    dom(element).matches('input, textarea, select') ||
    (dom(element).matches('html, body') && !dom(element).isContentEditable)
  )
    return element;
  if (dom(element).isContentEditable)
    return ancestry(element).findLast((each) => dom(each).isContentEditable) ?? element;
  if (dom(element).matches(`${TOGGLE}, [role=slider]`)) return element;
  const control = (closest(element, 'label') as HTMLLabelElement | undefined)?.control;
  if (control) return control;
  const inner = findAll(element, `${ENTRY}, ${TOGGLE}`).filter(
    (each) => isRendered(each) || dom(each).matches('[type=file]'),
  );
  const [only] = inner.length === 1 && !dom(element).matches('form, dialog, main, [role$=dialog]') ? inner : [];
  return only ? (codeEditorOf(only) ?? only) : element;
}

function kindOf(field: HTMLElement): FieldKind {
  if (codeEditorOf(field)) return 'code';
  if (isTextField(field)) return 'text';
  if (isTag(field, 'select')) return 'select';
  if (dom(field).matches(TOGGLE)) return 'toggle';
  if (isTag(field, 'input'))
    return field.type === 'file' ? 'file' : /button|submit|reset|image/.test(field.type) ? 'other' : 'picker';
  if (dom(field).isContentEditable) return 'rich';
  return dom(field).hasAttribute('aria-valuenow') ? 'stepper' : 'other';
}

export function stateOf(field: HTMLElement, editors: Editors, privacy: Privacy): FieldState {
  const kind = kindOf(field);
  const input = (kind === 'code' ? inputOf(field) : field) as HTMLInputElement;
  const aria =
    dom(field).getAttribute('aria-checked') ??
    dom(field).getAttribute('aria-pressed') ??
    dom(field).getAttribute('aria-selected');
  const native =
    isTag(field, 'input') && kind === 'toggle' ? (field.indeterminate ? 'mixed' : field.checked) : undefined;
  const limits = ['min', 'max', 'step', 'maxlength', 'aria-valuemin', 'aria-valuemax'].filter((name) =>
    dom(field).hasAttribute(name),
  );
  return {
    kind,
    type: isField(field) ? field.type : (dom(field).getAttribute('role') ?? ''),
    value: readValue(field, kind, editors),
    secret: privacy.isSecret(field),
    disabled: isDisabled(input) || Boolean(closest(field, '[inert]')),
    readOnly: (kind !== 'code' && input.readOnly === true) || dom(input).getAttribute('aria-readonly') === 'true',
    multiline: kind === 'file' ? input.multiple : kind !== 'text' || isTag(field, 'textarea'),
    sink: kind === 'text' && (dom(field).offsetWidth < 12 || styleOf(field).opacity === '0'),
    checked: native ?? (aria === 'mixed' ? aria : aria === null && kind !== 'toggle' ? undefined : aria === 'true'),
    limits: limits
      .map((name) => `${name.replace('aria-value', '')} ${Number.parseFloat(dom(field).getAttribute(name) ?? '')}`)
      .join(', '),
    hint: kind === 'text' ? hintOf(input) : '',
    language: languageOf(field),
    bounds: [field.ariaValueMin, field.ariaValueMax].map((bound) => (bound ? Number(bound) : null)),
    valueText: squeeze(dom(field).getAttribute('aria-valuetext') ?? ''),
    opens: Boolean(closest(field, POPUP)),
    typed:
      input.selectionStart && input.selectionEnd === input.value.length
        ? input.value.slice(0, input.selectionStart)
        : undefined,
  };
}

export function languageOf(element: Element): string | undefined {
  return /^[a-z]{2,3}(-[a-z]{2})?(?![a-z])/i.exec(closest(element, '[lang]')?.lang ?? '')?.[0];
}

function hintOf(field: Field): string {
  const around = ['aria-labelledby', 'aria-describedby'].flatMap((name) => referenced(field, name));
  const next = field.nextElementSibling;
  const beside = next && dom(next).matches('small, span, p') ? [next] : [];
  const texts = [...(field.labels ?? []), ...around, ...beside].map(({ textContent }) => textContent?.slice(0, 200));
  return [field.placeholder, field.ariaLabel, dom(field).title, ...texts].join('\n');
}

/** In a block editor each paragraph is an editing host of its own. */
export function blocksAround(block: HTMLElement): string | null {
  const hosts = (each: HTMLElement): number => dom(each).querySelectorAll('[contenteditable]').length;
  const editor = ancestry(block)
    .slice(1, 6)
    .find((each) => hosts(each) > hosts(block) + 1);
  return editor ? richText(editor) : null;
}

function readValue(field: HTMLElement, kind: FieldKind, editors: Editors): string {
  if (kind === 'code') return editors.read(field, true).text;
  if (kind === 'rich') return richText(field);
  if (kind === 'stepper') return dom(field).getAttribute('aria-valuenow') ?? '';
  if (isTag(field, 'select')) return [...field.selectedOptions].map(({ label }) => squeeze(label)).join(', ');
  return isField(field) ? field.value : '';
}

/** Gives the field the focus, and says whether it has it. */
export function focus(field: HTMLElement): boolean {
  const input = codeEditorOf(field) ? inputOf(field) : field;
  if (!hasFocus(input)) (dom(input).matches('html, body') ? windowOf(input) : dom(input)).focus();
  return hasFocus(input);
}

export function hasFocus(element: HTMLElement): boolean {
  const active = activeElement(dom(element).ownerDocument);
  // The body is a document's active element even while another frame has the focus.
  if (!active || (dom(active).localName === 'body' && !dom(dom(element).ownerDocument).hasFocus())) return false;
  // An editor's find box is within it, and takes keys of its own.
  return ancestry(active).includes(element) && !(codeEditorOf(element) && !codeEditorOf(active));
}

/** Takes the focus from a field as a click beside it does: a popover that can take it then stays open. */
export function blur(field: HTMLElement): void {
  dom(closest(parentOf(field) ?? field, '[tabindex]'))?.focus({ preventScroll: true });
  if (hasFocus(field)) field.blur();
}

/** Selects all of a field, or one passage of a rich editor, or puts the caret at the end. False if the passage is not there. */
export function selectIn(field: HTMLElement, what: 'all' | 'leftover' | 'end' | { passage: string }): boolean {
  const selection = dom(dom(field).ownerDocument).getSelection() as Selection;
  if (isField(field)) {
    // A mask's own pattern is no leftover, and it has put the caret where typing starts.
    if (what !== 'leftover' || /^[\p{L}\d.,]+$/u.test(field.value)) field.select();
    if (what === 'end') {
      if (field.selectionStart === null) selection.collapseToEnd();
      else field.setSelectionRange(field.value.length, field.value.length);
    }
    return true;
  }
  if (typeof what === 'string') {
    selection.selectAllChildren(field);
    const last = [...descendants(field)].findLast(isText);
    if (what === 'end' && last) selection.collapse(last, last.length);
    else if (what === 'end') selection.collapseToEnd();
    return true;
  }
  const [range] = rangesOf(field, what.passage);
  if (range) selectRange(range);
  return Boolean(range);
}

/** Sets a value that cannot be typed. One that the input cannot hold changes nothing. */
export function setValue(input: HTMLInputElement, value: string): boolean {
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = value;
  const same =
    input.type === 'range'
      ? Number(trial.value) === Number(value)
      : input.type !== 'color' || /^#[\da-f]{6}$/i.test(value);
  if (!same || (value && !trial.value)) return false;
  // React tracks the value on the element itself, so only the prototype's setter makes it notice a change.
  Object.getOwnPropertyDescriptor(windowOf(input).HTMLInputElement.prototype, 'value')?.set?.call(input, value);
  announce(input, 'input', 'change');
  return true;
}

/** Sends the `change` that leaving the field would, without leaving it, which would close its suggestions. */
export function commit(field: Field): void {
  const win = windowOf(field);
  announce(field, 'change');
  const { value } = field;
  // The browser sends its own on blur or Enter, and the page should hear of one edit once.
  const repeat = new win.AbortController();
  const options = { capture: true, signal: repeat.signal };
  const root = dom(field).getRootNode();
  dom(root).addEventListener('input', () => repeat.abort(), options);
  dom(root).addEventListener(
    'change',
    (event) => {
      if (event.target === field && event.isTrusted && field.value === value) event.stopImmediatePropagation();
      repeat.abort();
    },
    options,
  );
}

/** The row of one-character boxes that starts at `field`, as for a one-time code; or nothing if it stands alone. */
export function codeBoxes(field: HTMLElement): HTMLElement[] {
  const isBox = (each: HTMLElement): boolean =>
    isTag(each, 'input') &&
    isTextField(each) &&
    (each.maxLength === 1 || (dom(each).offsetWidth < 72 && each.maxLength <= 2));
  if (!isBox(field)) return [];
  for (const wrapper of ancestry(field).slice(1, 6)) {
    const inputs = findAll(wrapper, 'input').filter(isRendered);
    const rest = inputs.slice(inputs.indexOf(field));
    const end = rest.findIndex((each) => !isBox(each));
    const boxes = end < 0 ? rest : rest.slice(0, end);
    if (boxes.length >= 4) return boxes;
  }
  return [];
}

/** Of a select, or the suggestions of an input. */
export function nativeOptions(field: HTMLSelectElement | HTMLInputElement) {
  return [...((isTag(field, 'select') ? field : field.list)?.options ?? [])].map((option) => ({
    label: squeeze(option.label || option.value),
    group: squeeze(dom(option).closest('optgroup')?.label ?? ''),
    value: option.value,
    disabled: dom(option).matches(':disabled'),
  }));
}

/** In a select that takes several, the option is added to those chosen. */
export function chooseNative(select: HTMLSelectElement, index: number): void {
  const option = select.options[index];
  select.focus();
  if (!option || option.selected) return;
  option.selected = true;
  announce(select, 'input', 'change');
}

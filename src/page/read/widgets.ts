import { shorten, squeeze } from '../../snapshot/format';
import type { Widget, WidgetShape } from '../../snapshot/tree';
import { dom } from '../dom/native';
import { type Field, isIgnored, isTag } from '../dom/tree';
import { selectionNote } from '../editors/formatting';
import { iconName } from './icons';
import { ariaName, type Labels, textOf } from './names';
import type { Privacy } from './privacy';

export interface WidgetContext {
  labels: Labels;
  privacy: Privacy;
  /** Addresses are shown, so they must be whole. */
  links?: boolean | undefined;
  /** The element that the reader asked to see, which a long select answers with its options. */
  focus?: Node | undefined;
}

function shapes(shape: WidgetShape, roles: string): [string, WidgetShape][] {
  return roles.split(' ').map((role) => [role, shape]);
}

/** The roles that get a UID. */
export const SHAPES = new Map<string, WidgetShape>([
  ...shapes('named', 'link button checkbox radio switch tab option treeitem menuitem menuitemcheckbox menuitemradio'),
  ...shapes('named', 'combobox textbox searchbox spinbutton slider progressbar meter'),
  ...shapes('region', 'dialog alertdialog alert main navigation listbox menu tree'),
  ['gridcell', 'listener'],
]);

/** The roles that get a UID when they have a name. */
const GROUPS =
  /^(group|radiogroup|region|form|search|list|table|grid|treegrid|toolbar|tablist|tabpanel|menubar|complementary|application)$/;

const TAG_ROLES = new Map(
  Object.entries({
    button: 'button',
    summary: 'button',
    dialog: 'dialog',
    main: 'main',
    nav: 'navigation',
    progress: 'progressbar',
    meter: 'meter',
    fieldset: 'group',
    section: 'region',
    form: 'form',
    search: 'search',
    aside: 'complementary',
    ul: 'list',
    ol: 'list',
    table: 'table',
  }),
);

const INPUT_ROLES = new Map([
  ...['button', 'submit', 'reset', 'image', 'file'].map((type): [string, string] => [type, 'button']),
  ...Object.entries({
    checkbox: 'checkbox',
    radio: 'radio',
    range: 'slider',
    number: 'spinbutton',
    search: 'searchbox',
  }),
]);

const SHORT_SELECT = 12;

export function explicitRole(element: Element): string {
  const role = dom(element).getAttribute('role')?.trim().split(' ')[0]?.toLowerCase() ?? '';
  if (role.startsWith('doc-') && /ref$|link$/.test(role)) return 'link';
  return role === 'none' || role === 'presentation' ? '' : role;
}

/** The widget that an element is by its tag or its role, if any. One that is not `marked` has no ARIA attributes. */
export function widgetOf(
  element: HTMLElement,
  tag: string,
  given: string,
  context: WidgetContext,
  marked = true,
): Widget | undefined {
  if (tag === 'input' || tag === 'textarea') return fieldWidget(element as Field, given, context);
  if (tag === 'select') return selectWidget(element as HTMLSelectElement, context);
  const href = tag === 'a' || tag === 'area' ? element.getAttribute('href') : null;
  const isLink = href !== null;
  const native = isLink ? 'link' : (TAG_ROLES.get(tag) ?? '');
  const role = SHAPES.has(given) || (given && SHAPES.get(native) !== 'named') ? given : native;
  const shape = SHAPES.get(role);
  if (!shape) {
    if (!marked && tag !== 'fieldset') return undefined;
    // A plain box with a name is a group too, if it has several things in it.
    const label =
      (role ? GROUPS.test(role) : tag === 'div' && element.childElementCount > 1) && groupName(element, tag);
    return label ? { role: role || 'group', states: [], label, shape: 'region' } : undefined;
  }
  const label =
    (marked && ariaName(element)) ||
    (tag === 'button' || tag === 'progress' ? context.labels.nameOf(element) : '') ||
    (tag === 'area' ? squeeze(element.getAttribute('alt') ?? '') : '');
  const states = marked || !isLink ? statesOf(element, tag) : [];
  const widget: Widget = { role, states, label, shape, value: undefined, address: undefined };
  if (isLink) widget.address = href.startsWith('javascript:') ? undefined : context.links ? addressOf(element) : href;
  else if (tag === 'progress' || tag === 'meter') widget.value = String((element as HTMLProgressElement).value);
  else if (/^(slider|spinbutton|progressbar|meter)$/.test(role)) {
    widget.value =
      dom(element).getAttribute('aria-valuetext') ?? dom(element).getAttribute('aria-valuenow') ?? undefined;
  }
  return widget;
}

function addressOf(link: HTMLElement): string {
  const { href } = link as HTMLAnchorElement | SVGAElement;
  const address = typeof href === 'string' ? href : href.baseVal;
  return address.startsWith('data:') ? '' : shorten(address, 2000);
}

function groupName(element: HTMLElement, tag: string): string {
  const legend = tag === 'fieldset' && element.querySelector(':scope > legend');
  return ariaName(element) || (legend ? textOf(legend) : '');
}

const ARIA_STATES = [
  'checked',
  'pressed',
  'selected',
  'expanded',
  'disabled',
  'required',
  'readonly',
  'invalid',
  'current',
];

export function statesOf(element: HTMLElement, tag: string): string[] {
  const states: string[] = [];
  const own = dom(element);
  for (const attribute of own.getAttributeNames()) {
    if (!attribute.startsWith('aria-') || !ARIA_STATES.includes(attribute.slice(5))) continue;
    const value = own.getAttribute(attribute);
    if (value === 'true' || (attribute === 'aria-current' && value && value !== 'false'))
      states.push(attribute.slice(5));
    else if (value === 'mixed') states.push('mixed');
  }
  if (tag === 'a') return states;
  const add = (state: string, holds: unknown): void => {
    if (holds && !states.includes(state)) states.push(state);
  };
  const control = own as HTMLInputElement;
  if (tag === 'input') add(control.indeterminate ? 'mixed' : 'checked', control.checked || control.indeterminate);
  if (tag === 'summary') add('expanded', dom(own.parentElement)?.hasAttribute('open'));
  add('disabled', own.matches(':disabled'));
  add('required', control.required === true);
  add('readonly', control.readOnly === true);
  return states;
}

function fieldWidget(field: Field, given: string, { labels, privacy, focus }: WidgetContext): Widget {
  const { type } = field;
  const native = INPUT_ROLES.get(type) ?? 'textbox';
  const role = SHAPES.get(given) === 'named' ? given : field.hasAttribute('list') ? 'combobox' : native;
  const widget: Widget = {
    role,
    states: statesOf(field, field.localName),
    label: ariaName(field) || labels.nameOf(field),
    captioned: labels.of(field).length > 0,
    shape: 'leaf',
  };
  if (type === 'file') {
    widget.states.unshift('file');
    widget.label ||= 'Choose File';
    widget.value = [...((field as HTMLInputElement).files ?? [])].map(({ name }) => name).join(', ');
  } else if (native === 'button') {
    const text = squeeze(field.getAttribute('alt') || field.value);
    if (widget.label && !widget.label.includes(text)) widget.value = text;
    widget.label ||=
      text ||
      (type === 'reset'
        ? 'Reset'
        : type === 'button'
          ? ''
          : field.title || (type === 'image' && iconName(field)) || 'Submit');
  } else if (native !== 'checkbox' && native !== 'radio') {
    if (/^(date|time|month|week|color|datetime-local)$/.test(type)) widget.states.unshift(type);
    widget.value = privacy.valueOf(field);
    const example = squeeze(field.placeholder);
    if (widget.label && example && !field.value && !widget.label.includes(example)) widget.note = `(${example})`;
    if (field.value && !privacy.isSecret(field)) widget.note = selectionNote(field);
    const suggestions = [...((field as HTMLInputElement).list?.options ?? [])].filter((option) => !isIgnored(option));
    if (suggestions.length) {
      const words = suggestions.map(({ value, label }) =>
        squeeze(label && label !== value ? `${value} (${label})` : value),
      );
      const open = suggestions.length <= SHORT_SELECT || focus === field;
      widget.note = `${widget.note ?? ''} ${open ? `(suggestions: ${words.join('; ')})` : `(${words.length} suggestions)`}`;
    }
  }
  return withComplaint(widget, field);
}

/** The browser says why it will not send a form in a bubble, which is no part of the page. */
function withComplaint(widget: Widget, field: Field | HTMLSelectElement): Widget {
  if (field.validity.valid || !field.matches(':user-invalid') || dom(field.form)?.noValidate) return widget;
  const note = `(${field.validationMessage}) ${widget.note ?? ''}`.trim();
  return { ...widget, states: [...new Set([...widget.states, 'invalid'])], note };
}

function selectWidget(select: HTMLSelectElement, { labels, focus }: WidgetContext): Widget {
  const options = [...select.options].filter((option) => !option.hidden && !isIgnored(option));
  const listed = select.multiple || select.size > 1;
  const isAmbiguous = (option: HTMLOptionElement): boolean =>
    options.some((other) => other !== option && other.label === option.label);
  const chosen = [...select.selectedOptions].map(
    (option) => (groupOf(option) && isAmbiguous(option) ? `${groupOf(option)} > ` : '') + squeeze(option.label),
  );
  const open = options.length <= (listed ? 4 : 1) * SHORT_SELECT || focus === select;
  const widget: Widget = {
    role: listed ? 'listbox' : 'combobox',
    states: [...statesOf(select, 'select'), ...(select.multiple ? ['multiple'] : [])],
    label: ariaName(select) || labels.nameOf(select),
    shape: 'leaf',
    value: chosen.join(', '),
    note: open ? `(options: ${listOptions(options)})` : `(${options.length} options)`,
  };
  return withComplaint(widget, select);
}

function groupOf({ parentElement }: HTMLOptionElement): string {
  return parentElement && isTag(parentElement, 'optgroup') ? squeeze(parentElement.label) : '';
}

/** Such as `Any; Monday > (9:00; 14:00)`. */
function listOptions(all: HTMLOptionElement[]): string {
  const options = all.filter(({ label }) => label.trim());
  const groups = options.map(groupOf);
  const written = options.map((option, n) => {
    const group = groups[n];
    // One with no value only asks for a choice.
    const isOff =
      (option.disabled || option.matches('optgroup[disabled] > *')) && option.value && !option.defaultSelected;
    const label = option.label + (isOff ? ' (disabled)' : '');
    return `${group && group !== groups[n - 1] ? `${group} > (` : ''}${squeeze(label)}${group && group !== groups[n + 1] ? ')' : ''}`;
  });
  return written.join('; ');
}

/** A label stands in for its checkbox, radio button or file input when that is not drawn at all. */
export function standIn(label: HTMLLabelElement, context: WidgetContext): Widget | undefined {
  const { control } = label;
  if (!control || !isTag(control, 'input') || !/^(checkbox|radio|file)$/.test(control.type)) return undefined;
  return { ...fieldWidget(control, explicitRole(control), context), label: ariaName(control), shape: 'named' };
}

import { commit } from '../act/fields';
import { dom } from '../dom/native';
import {
  activeElement,
  ancestry,
  closest,
  type Field,
  findAll,
  IGNORED,
  isRendered,
  shadowOf,
  type Win,
} from '../dom/tree';
import { fires } from './events';

const FOCUSABLE =
  'a[href], area[href], button, input, select, textarea, summary, iframe, [tabindex], [contenteditable]';

/** Moves the focus as a person's click or Tab does, with the events that go with it. */
export class Focus {
  /** The field that was typed in, with its value before that. */
  private edited: { field: Field; before: string } | undefined;

  constructor(private readonly view: Win) {}

  get element(): HTMLElement {
    return (activeElement(this.view.document) ?? dom(this.view.document).documentElement) as HTMLElement;
  }

  /** Focuses what a press on `target` would. */
  press(target: Element): void {
    this.moveTo(ancestry(target).find(isFocusable) as HTMLElement | undefined);
  }

  tab(backwards: boolean): void {
    const { document } = this.view;
    const from = this.element;
    const order = (element: HTMLElement): number => (dom(element).tabIndex > 0 ? dom(element).tabIndex : 2 ** 15);
    const stops = findAll(dom(from).closest('dialog:modal') ?? dom(document).documentElement, '*')
      .filter((element) => (element === from || isTabStop(element)) && !closest(element, IGNORED))
      .sort((a, b) => order(a) - order(b));
    const next = stops.at((stops.indexOf(from) + (backwards ? -1 : 1)) % stops.length);
    this.moveTo(next);
    dom(next)?.scrollIntoView({ block: 'nearest' });
    if (dom(next)?.localName === 'input') (next as HTMLInputElement).select();
  }

  /** A browser sends no focus events while its window is in the background, so then they are made here. */
  moveTo(next: HTMLElement | undefined): void {
    const previous = this.element;
    if (next === previous) return;
    this.commit();
    const move = (): void => (next ? dom(next).focus({ preventScroll: true }) : dom(previous).blur());
    const background = !dom(this.view.document).hasFocus();

    const sent = fires(next ?? previous, next ? 'focus' : 'blur', move);
    if (!background || sent || this.element === previous) return;
    if (previous !== dom(this.view.document).body) this.send(previous, ['blur', 'focusout'], next);
    if (next) this.send(next, ['focus', 'focusin'], previous);
  }

  willEdit(field: Field): void {
    if (this.edited?.field === field) return;
    this.edited = { field, before: field.value };
    const paid = (): void => {
      if (this.edited?.field === field) this.edited = undefined;
    };
    dom(field).addEventListener('change', paid, { once: true });
  }

  /** Sends the `change` that typing owes when the field is left or Enter is pressed. */
  commit(): void {
    const { edited } = this;
    this.edited = undefined;
    if (edited && edited.field.value !== edited.before) commit(edited.field);
  }

  private send(target: Element, [own, bubbling]: [string, string], relatedTarget?: Element): void {
    const init = { composed: true, view: this.view, relatedTarget };
    dom(target).dispatchEvent(new this.view.FocusEvent(own, init));
    dom(target).dispatchEvent(new this.view.FocusEvent(bubbling, { ...init, bubbles: true }));
  }
}

function isFocusable(element: Element): boolean {
  if (dom(element).getAttribute('contenteditable') === 'false' && !dom(element).hasAttribute('tabindex')) return false;
  return (
    (dom(element).matches(FOCUSABLE) && !dom(element).matches(':disabled')) ||
    Boolean(shadowOf(element)?.delegatesFocus)
  );
}

function isTabStop(element: HTMLElement): boolean {
  const { type, name, checked } = element as HTMLInputElement;
  if (!dom(element).matches(FOCUSABLE) || !isFocusable(element) || Number(dom(element).getAttribute('tabindex')) < 0)
    return false;
  if (type === 'radio' && name && !checked && radiosWith(element as HTMLInputElement).some((radio) => radio.checked)) {
    return false;
  }
  return isRendered(element) && !dom(element).closest('[inert]');
}

/** The enabled radio buttons in the group of `radio`. */
export function radiosWith(radio: HTMLInputElement): HTMLInputElement[] {
  return [
    ...dom(radio.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>('input[type=radio]:enabled'),
  ].filter((other) => other.name === radio.name && other.form === radio.form);
}

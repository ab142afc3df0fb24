import { dom } from '../dom/native';
import { type Field, isField, isTag, styleOf, type Win } from '../dom/tree';

export const MASK = '••••';

const MARKED = /\b(cc-number|cc-csc|one-time-code|current-password|new-password)\b/i;
const NAMED = /passw(or)?d$|^(card.?(number|no|num)|cc.?(number|num)|cvv2?|cvc|otp)$/i;

/** Knows which values must never be shown: passwords, also once revealed, card numbers and one-time codes. */
export class Privacy {
  private readonly fields = new WeakSet<Node>();
  private readonly values = new Set<string>();
  private readonly observer: MutationObserver;

  constructor(win: Win, signal: AbortSignal) {
    this.observer = new win.MutationObserver((records) => {
      for (const { target, oldValue } of records) if (oldValue?.toLowerCase() === 'password') this.fields.add(target);
    });
    this.watch(win.document);
    signal.addEventListener('abort', () => this.observer.disconnect());
    // A "show password" button may swap the field for another before any snapshot has seen its value.
    const note = (): void => {
      for (const field of dom(win.document).querySelectorAll<Field>('input[type=password]')) this.isSecret(field);
    };
    win.addEventListener('pointerdown', note, { capture: true, signal });
    note();
  }

  watch(root: Node): void {
    this.observer.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
  }

  conceal(field: Element): void {
    this.fields.add(field);
  }

  /** Whether a secret was written into it, whatever it is. */
  isConcealed(element: Element): boolean {
    return this.fields.has(element);
  }

  isSecret(field: Element): boolean {
    if (!isField(field)) return false;
    if (!this.fields.has(field) && !isMarked(field)) return this.values.has(field.value);
    this.fields.add(field);
    if (field.value.length >= 4) this.values.add(field.value);
    return true;
  }

  valueOf(field: Field): string {
    return this.isSecret(field) && field.value ? MASK : field.value;
  }

  /** For text that shows a password outside its field. */
  screen(text: string): string {
    return this.values.size && text.length >= 6 && this.values.has(text.trim()) ? MASK : text;
  }
}

function isMarked(field: Field): boolean {
  if (field.type === 'password' || MARKED.test(field.getAttribute('autocomplete') ?? '')) return true;
  if (!isTag(field, 'input') || !/^(text|tel|number)$/.test(field.type)) return false;
  if (NAMED.test(field.name) || NAMED.test(field.id)) return true;
  // Of a row of code boxes, often only the first is marked.
  if (
    field.maxLength === 1 &&
    dom(dom(field.parentElement)?.parentElement)?.querySelector('[autocomplete=one-time-code]')
  )
    return true;
  return /disc|circle|square/.test(styleOf(field).getPropertyValue('-webkit-text-security'));
}

import { squeeze } from '../../snapshot/format';
import { nextFrame } from '../act/timing';
import { ask } from '../dom/channel';
import { dom } from '../dom/native';
import { closest, elementOf, IGNORED, isElement, isRendered, type Win } from '../dom/tree';

const MOST_AT_ONCE = 40;
const MOST_KEPT = 200;
const LONGEST_MESSAGE = 400;
/** Nobody is coming back for it, and the page should not pay for the watching. */
const ABANDONED = 60_000;
const BUSY = '[aria-busy=true], [role=progressbar]:not([aria-valuenow], [aria-hidden=true]), progress:not([value])';
/** The events that end a click, a key and a write. */
const INPUT = ['click', 'keyup', 'input'];
const QUESTION = '[aria-modal=true]:has(button, [role=button])';
/** A list of choices that opens and closes is no message. */
const CHOICES = '[role=listbox], [role=option], [role^=menu]';
const UNFINISHED = /(…|\.\.\.)$/;

/** What a document shows between an action and its reply, apart from what its background work does. */
export class DisplayLog {
  /** When the action's work last changed a text, and last changed anything. */
  textAt = 0;
  changedAt = 0;
  lookedAt: number;
  /** Resolves when the last input has been drawn. Undefined once a later change needs another frame. */
  drawn: Promise<void> | undefined;
  private isDrawn = false;
  private readonly observer: MutationObserver;
  private readonly texts = new Map<string, HTMLElement>();
  private bar: Element | undefined;
  private changed = new Set<HTMLElement>();

  constructor(
    private readonly win: Win,
    private readonly since: number,
    roots: Node[],
  ) {
    this.lookedAt = win.performance.now();
    this.observer = new win.MutationObserver((records) => this.note(records));
    const what = { subtree: true, childList: true, characterData: true, attributeOldValue: true };
    for (const root of [win.document, ...roots]) this.observer.observe(root, what);
    for (const type of INPUT) win.addEventListener(type, this, true);
    win.addEventListener('toggle', this.toggled, true);
  }

  handleEvent({ type }: Event): void {
    if (type === 'input') this.changedAt = this.win.performance.now();
    this.isDrawn = false;
    const drawn = nextFrame(this.win).then(() => {
      this.isDrawn = this.drawn === drawn;
    });
    this.drawn = drawn;
  }

  /** Whether the page says, in no particular language, that it is not done: "Saving…", or a progress bar. */
  get busy(): boolean {
    const shown = [...this.texts].some(([text, element]) => UNFINISHED.test(text) && textOf(element) === text);
    if (shown || !this.changedAt) return shown;
    const all = (selector: string): Element[] =>
      [...dom(this.win.document).querySelectorAll(selector)].filter(isRendered);
    // What stands behind a question is waiting for the answer.
    const [question] = all(QUESTION);
    return all(BUSY).some((sign) => !question || dom(question).contains(sign));
  }

  /** Whether a progress bar has started from nothing, and is not full yet. */
  get progressing(): boolean {
    const { bar } = this;
    return Boolean(bar?.ariaValueNow && isRendered(bar) && Number(bar.ariaValueNow) < Number(bar.ariaValueMax ?? 100));
  }

  /** The texts that were shown and are not now. */
  vanished(): string[] {
    const left = [...this.texts].flatMap(([text, element]) =>
      UNFINISHED.test(text) || textOf(element).includes(text) || closest(element, BUSY) ? [] : text,
    );
    // A text that was drawn anew has not gone.
    const page = left.length ? renderedText(dom(this.win.document).documentElement) : '';
    return left.filter((text) => !page.includes(text));
  }

  stop(): void {
    this.observer.disconnect();
    for (const type of INPUT) this.win.removeEventListener(type, this, true);
    this.win.removeEventListener('toggle', this.toggled, true);
  }

  // A popover shows with no change to the DOM.
  private readonly toggled = ({ target }: Event): void => {
    if (!this.changed.size) void nextFrame(this.win).then(() => this.read());
    this.changed.add(target as HTMLElement);
  };

  private note(records: MutationRecord[]): void {
    const now = this.win.performance.now();
    if (now - this.lookedAt > ABANDONED) this.stop();
    for (const { attributeName, oldValue, target } of records) {
      const bar = attributeName === 'aria-valuenow' && dom(target as Element);
      if (bar && bar.role === 'progressbar' && (!oldValue || bar.ariaValueNow === '0')) this.bar = target as Element;
    }
    // This runs just after the code that made the changes, while its cause is still known.
    if (Number(ask(this.win.document, 'cause') || this.since) < this.since) return;
    const waiting = this.changed.size > 0;
    this.changedAt = now;
    if (this.isDrawn) this.drawn = undefined;
    for (const { type, target, addedNodes, removedNodes } of records.slice(0, 5 * MOST_AT_ONCE)) {
      const nodes = type === 'childList' ? [...addedNodes] : [target];
      const hasText = (node: Node): boolean => /\S/.test(dom(node).textContent ?? '');
      if (this.textAt < now && type !== 'attributes' && [...nodes, ...removedNodes].some(hasText)) this.textAt = now;
      for (const node of nodes) {
        const element = isElement(node) || dom(node).isConnected ? elementOf(node) : undefined;
        if (element && this.changed.size < MOST_AT_ONCE) this.changed.add(element);
      }
    }
    if (!waiting && this.changed.size) void nextFrame(this.win).then(() => this.read());
  }

  /** Only what a frame has drawn was shown. */
  private read(): void {
    for (const element of this.changed) {
      // A new component's text is in a root that was not there to be watched.
      for (const child of dom(element).shadowRoot?.children ?? [])
        if (this.changed.size < 2 * MOST_AT_ONCE) this.changed.add(child as HTMLElement);
      const isList = closest(element, CHOICES) || dom(element).querySelector(CHOICES);
      const text = this.texts.size < MOST_KEPT && !isList ? textOf(element) : '';
      if (/\p{L}/u.test(text)) this.texts.set(text, element);
    }
    this.changed = new Set();
  }
}

/** What a small element shows. */
function textOf(element: HTMLElement): string {
  const own = dom(element);
  if (!own.isConnected || own.getElementsByTagName('*')[30] || !isRendered(element)) return '';
  if (
    own.isContentEditable ||
    closest(element, IGNORED) ||
    own.querySelector(`${IGNORED}, input, textarea, [contenteditable=true]`)
  )
    return '';
  const text = renderedText(element);
  return text.length > LONGEST_MESSAGE ? '' : text;
}

function renderedText(element: HTMLElement): string {
  // biome-ignore lint/performance/useDomNodeTextContent: only rendered text is shown.
  return squeeze(dom(element).innerText ?? '');
}

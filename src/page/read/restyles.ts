// A toggle, a move or a resize may change no line of a snapshot. Told that nothing changed, a model would undo it.
import { nextFrame } from '../act/timing';
import { boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { closest, IGNORED, isRendered, isWithin, type Win, windowOf } from '../dom/tree';
import { isStyledBy, rulesNaming } from './rules';
import { withoutPassing } from './styling';

interface Restyle {
  /** The attributes that changed, as they were. */
  before: Map<string, string | null>;
  /** How often it changed while no button was down. */
  times: number;
}

const WATCHED = [
  'class',
  'style',
  'data-state',
  'data-theme',
  'transform',
  'x',
  'y',
  'cx',
  'cy',
  'width',
  'height',
  'fill',
];
const GEOMETRY = /^(left|top|right|bottom|inset|trans(form|late)|.*width|.*height|flex.*|grid.*|margin.*|c?[xy])$/;
const NOT_SEEN =
  /^(transition|animation|will-change|cursor|z-index|pointer-events|user-select|touch-action|outline|--)/;
/** A change later than this after the input is taken for the page's own. */
const AFTER_INPUT = 400;
const MOST_WATCHED = 200;
const MOST_TOLD = 4;

/** Notes the elements whose style an action's input changed. */
export class Restyles {
  private readonly changed = new Map<HTMLElement, Restyle>();
  private readonly observer: MutationObserver;
  private lines: string[] = [];
  private added: Node[] = [];
  private inputAt = 0;
  private pressed = false;
  private roots: (() => Node[]) | undefined;

  constructor(
    private readonly win: Win,
    signal: AbortSignal,
  ) {
    this.observer = new win.MutationObserver((records) => this.note(records));
    for (const type of ['pointerdown', 'pointerup', 'dragend', 'keydown'])
      win.addEventListener(type, () => this.hear(type), { capture: true, passive: true, signal });
    signal.addEventListener('abort', () => this.observer.disconnect());
  }

  /** Forgets the last action, and waits for the next one's input. */
  start(roots: () => Node[]): void {
    this.observer.disconnect();
    this.changed.clear();
    this.added = [];
    this.roots = roots;
  }

  /** Where lines changed, they tell what happened, and a style that changed with them is no news later. */
  noteReading(lines: string[]): void {
    if (this.changed.size && lines.join() !== this.lines.join()) this.changed.clear();
    this.lines = lines;
  }

  /** Each element that now looks different, and how. */
  async take(): Promise<{ element: HTMLElement; how: string }[]> {
    this.note(this.observer.takeRecords());
    const timesBefore = new Map([...this.changed].map(([element, { times }]) => [element, times]));
    if (timesBefore.size) await nextFrame(this.win).then(() => nextFrame(this.win));
    this.observer.disconnect();
    const lasting = [...this.changed].filter(
      // What keeps changing by itself is an animation, and what was just added is an effect such as a ripple.
      ([element, { times }]) =>
        times < 4 &&
        times === timesBefore.get(element) &&
        isRendered(element) &&
        !closest(element, IGNORED) &&
        !this.added.some((node) => isWithin(element, node)),
    );
    const told = lasting.map(([element, { before }]) => ({ element, how: describe(element, before) }));
    this.changed.clear();
    return told.filter(({ how }) => how).slice(0, MOST_TOLD);
  }

  private hear(type: string): void {
    this.inputAt = Date.now();
    this.pressed = type === 'pointerdown';
    const what = { subtree: true, childList: true, attributes: true, attributeOldValue: true };
    if (this.roots) for (const root of [this.win.document, ...this.roots()]) this.observer.observe(root, what);
    this.roots = undefined;
  }

  private note(records: MutationRecord[]): void {
    const isAnswer = this.pressed || Date.now() - this.inputAt < AFTER_INPUT;
    const again = new Set<Restyle>();
    for (const { target, attributeName, oldValue, addedNodes } of records) {
      if (this.added.length < MOST_WATCHED) this.added.push(...[...addedNodes].slice(0, MOST_WATCHED));
      if (!attributeName || !(WATCHED.includes(attributeName) || attributeName.startsWith('data-'))) continue;
      const element = target as HTMLElement;
      if (isAnswer && !this.changed.has(element) && this.changed.size < MOST_WATCHED)
        this.changed.set(element, { before: new Map(), times: 0 });
      const restyle = this.changed.get(element);
      if (!restyle) continue;
      if (!restyle.before.has(attributeName)) restyle.before.set(attributeName, oldValue);
      if (!this.pressed) again.add(restyle);
    }
    for (const restyle of again) restyle.times++;
    if (!isAnswer && Date.now() - this.inputAt > 10 * AFTER_INPUT) this.observer.disconnect();
  }
}

function describe(element: HTMLElement, before: Restyle['before']): string {
  const words = new Set<string>();
  for (const [name, was] of before) {
    if (!WATCHED.includes(name) && !(isLasting(name, was, element) && isStyledBy(element, name))) continue;
    const piecesOf = (value: string | null): string[] => {
      if (value === null) return [];
      if (name !== 'style') return name === 'class' ? value.split(/\s+/) : [value ? `${name}: ${value}` : name];
      // Setting one property writes all the others anew, in the browser's spelling.
      const { style } = new (windowOf(element).Image)();
      style.cssText = value;
      return style.cssText.split(/;\s*/);
    };
    const [old, now] = [piecesOf(was), piecesOf(dom(element).getAttribute(name))];
    const come = now.filter((piece) => !old.includes(piece));
    const gone = old.filter((piece) => !now.includes(piece));
    for (const piece of [...come, ...gone].filter(Boolean)) {
      const property = piece.split(':', 1).join();
      if (name === 'class') {
        const isSeen =
          withoutPassing(piece) &&
          !/anim|touched|dirty|pristine/.test(piece) &&
          (rulesNaming(element, piece)?.length ?? 1);
        if (isSeen) words.add(`${come.includes(piece) ? 'now' : 'no longer'} styled "${piece.slice(0, 30)}"`);
      } else if (GEOMETRY.test(property) && !/^transform: rotate\([^)]*\)$/.test(piece)) {
        const { x, y, width, height } = boxOf(element);
        words.add(`now at ${Math.round(x)}, ${Math.round(y)} and ${Math.round(width)} × ${Math.round(height)} px`);
      } else if (!NOT_SEEN.test(property) && !piece.includes('url(')) {
        if (come.includes(piece)) words.add(`now ${piece.slice(0, 40)}`);
        else if (!come.some((other) => other.startsWith(`${property}:`))) words.add(`no longer ${piece.slice(0, 40)}`);
      }
    }
  }
  return [...words].slice(0, 3).join('; ');
}

/** Libraries also keep the pointer's and the focus's place in attributes, such as `data-hovered`. */
function isLasting(name: string, was: string | null, element: HTMLElement): boolean {
  return Boolean(withoutPassing(`${name}-${was}-${dom(element).getAttribute(name)}`.replace(/\s/g, '-')));
}

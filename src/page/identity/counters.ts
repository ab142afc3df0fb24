// A changed number makes a label another record's, unless there is evidence that the number only counts or ticks.
import { sleep } from '../act/timing';
import { dom } from '../dom/native';
import { elementOf, isWithin, rawText, type Win } from '../dom/tree';

/** An element whose text has just moved on as a timer's does. */
interface Ticker {
  text: string;
  /** The number that moved, as it is written now. */
  number: string;
  at: number;
  /** How many such moves came in a row. */
  ticks: number;
}

/** How the page's language writes an age, and the units of a duration. */
type TimeWords = Record<'ages' | 'seconds' | 'minutes', Set<string>>;

const NUMBER = /(\d+(?:[:.,]\d+)*)/;
const TICKS_AS_PROOF = 2;
const LONGEST_GAP = 2500;
const LONGEST_LABEL = 200;
/** A change this soon after input is that input's doing, as when a list scrolls by one row. */
const AFTER_INPUT = 250;
/** A timer changes little at a time. */
const MOST_MUTATIONS = 60;

const shapeOf = (text: string): string => text.trim().replace(new RegExp(NUMBER, 'g'), '#');

export function differInNumbers(before: string, now: string): boolean {
  return before !== now && shapeOf(before) === shapeOf(now);
}

/** `1:30` is 90. */
function amountOf(number: string): number {
  return number.split(':').reduce((sum, part) => sum * 60 + Number.parseFloat(part.replace(',', '.')), 0);
}

/** Each number that differs between two texts of one shape, with the text on either side of it. */
function changedNumbers(before: string, now: string): { was: string; is: string; left: string; right: string }[] {
  const [old, parts] = [before.split(NUMBER), now.split(NUMBER)];
  return parts.flatMap((is, at) =>
    at % 2 && is !== old[at] ? { was: old[at] ?? '', is, left: parts[at - 1] ?? '', right: parts[at + 1] ?? '' } : [],
  );
}

export class Counters {
  private readonly tickers = new Map<Element, Ticker>();
  private readonly observer: MutationObserver;
  private inputAt = 0;
  private wording: TimeWords | undefined;

  constructor(
    private readonly win: Win,
    signal: AbortSignal,
  ) {
    this.observer = new win.MutationObserver((records) => this.note(records));
    this.watch([win.document]);
    signal.addEventListener('abort', () => this.observer.disconnect());
    const noteInput = (): void => {
      this.inputAt = Date.now();
    };
    for (const type of ['scroll', 'click', 'keydown'])
      win.addEventListener(type, noteInput, { capture: true, passive: true, signal });
  }

  watch(roots: Node[]): void {
    const what = { subtree: true, childList: true, characterData: true, characterDataOldValue: true };
    for (const root of roots) this.observer.observe(root, what);
  }

  /** Whether `now`, a text of `scope`, is `before` but for numbers that count or tick. */
  same(before: string, now: string, scope: Node, proof = TICKS_AS_PROOF): boolean {
    if (!differInNumbers(before, now)) return before === now;
    if (this.isAge(now)) return true;
    const ticking = this.near(scope).flatMap(({ number, ticks }) => (ticks >= proof ? number : []));
    return changedNumbers(this.asClock(before), this.asClock(now)).every(({ was, is, left, right }) => {
      const isBadge = /[(（]$/.test(left) && /^\+?[)）]/.test(right) && is.length < 4;
      const runsOut = amountOf(is) < amountOf(was) && this.words().seconds.has(/\p{L}+/u.exec(right)?.[0] ?? '');
      return isBadge || runsOut || ticking.includes(is);
    });
  }

  /** Whether it could be, when one tick is all that there was time to see. */
  maybeSame(before: string, now: string, scope: Node): boolean {
    return this.same(before, now, scope, 1);
  }

  /** "5 minutes ago", in the page's language. */
  isAge(text: string): boolean {
    return text.length < 30 && NUMBER.test(text) && this.words().ages.has(shapeOf(text));
  }

  /** Waits until what has ticked once in `scope` has ticked again, or is overdue. */
  async decide(scope: Node): Promise<void> {
    const undecided = (): boolean =>
      this.near(scope).some(({ ticks, at }) => ticks < TICKS_AS_PROOF && Date.now() - at < LONGEST_GAP / 2);
    for (const deadline = Date.now() + LONGEST_GAP; undecided() && Date.now() < deadline; ) await sleep(this.win, 50);
  }

  /** "1 min 5 s" is one number, which ticks as `1:5 s` does. */
  private asClock(text: string): string {
    return text.replace(/(\d+)\s?(\p{L}+)[.,\s]*(?=\d\d?(?!\d))/gu, (all, count, unit) =>
      this.words().minutes.has(unit.toLowerCase()) ? `${count}:` : all,
    );
  }

  private near(scope: Node): Ticker[] {
    return [...this.tickers].flatMap(([owner, ticker]) =>
      isWithin(owner, scope) || isWithin(scope, owner) ? ticker : [],
    );
  }

  private words(): TimeWords {
    if (this.wording) return this.wording;
    const lang = /^[a-z]{2,3}\b/i.exec(dom(this.win.document).documentElement.lang)?.[0] ?? 'en';
    const [ages, seconds, minutes] = [new Set<string>(), new Set(['s']), new Set(['m', 'min'])];
    for (const style of ['long', 'short', 'narrow'] as const) {
      const age = new Intl.RelativeTimeFormat(lang, { style });
      const wordFor = (count: number, unit: string): string =>
        /\p{L}+/u.exec(count.toLocaleString(lang, { style: 'unit', unit, unitDisplay: style }))?.[0] ?? unit;
      for (const count of [1, 2, 5]) {
        for (const unit of ['second', 'minute', 'hour'] as const) ages.add(shapeOf(age.format(-count, unit)));
        seconds.add(wordFor(count, 'second'));
        minutes.add(wordFor(count, 'minute').toLowerCase());
      }
    }
    this.wording = { ages, seconds, minutes };
    return this.wording;
  }

  private note(records: MutationRecord[]): void {
    const at = Date.now();
    for (const [owner, ticker] of this.tickers) {
      if (!dom(owner).isConnected || at - ticker.at > 4 * LONGEST_GAP) this.tickers.delete(owner);
    }
    if (records.length > MOST_MUTATIONS) return;
    for (const { target, oldValue, addedNodes, removedNodes } of records) {
      const owner = dom(target).isConnected ? elementOf(target) : undefined;
      const replaced = oldValue !== null || (addedNodes.length > 0 && removedNodes.length > 0);
      if (!owner || !replaced || dom(owner).getElementsByTagName('*')[12]) continue;
      const [text, known] = [rawText([owner]), this.tickers.get(owner)];
      if (text === known?.text || text.length > LONGEST_LABEL) continue;
      const piece = rawText(oldValue === null ? addedNodes : [target]);
      const before = known?.text ?? text.replace(piece, () => oldValue ?? rawText(removedNodes));
      const number = tickBetween(this.asClock(before), this.asClock(text), known && at - known.at);
      const ticks = (known?.ticks ?? 0) + 1;
      if (number && (ticks > TICKS_AS_PROOF || at - this.inputAt > AFTER_INPUT))
        this.tickers.set(owner, { text, number, at, ticks });
      else this.tickers.delete(owner);
    }
  }
}

/** The one number that moved as a timer or a progress figure does, if that is all that happened in `gap` ms. */
function tickBetween(before: string, now: string, gap: number | undefined): string | undefined {
  const [change, other] = differInNumbers(before, now) ? changedNumbers(before, now) : [];
  if (!change || other || (gap ?? 0) > LONGEST_GAP) return undefined;
  const { was, is, right } = change;
  const step = amountOf(is) - amountOf(was);
  if (/^\s?%/.test(right)) return step > 0 ? is : undefined;
  if (Math.abs(step) > 1.5 + (gap ?? 0) / 1000) return undefined;
  const isTime = is.includes(':') || /^\p{L}/u.test(right);
  // A bare number is a timer only if it goes down with the seconds. One that goes up may be the next order's.
  return isTime || (step < 0 && Math.abs((gap ?? 1000) + step * 1000) < 500) ? is : undefined;
}

import { parseLine } from './format';
import { countFitting, estimateTokens } from './tokens';

/** A line, or a piece of one that is too long to page through. `from` counts these, starting at 1. */
export interface Row {
  text: string;
  line: number;
  /** It goes on with the paragraph or the code of the row before. */
  runsOn: boolean;
}

const LONGEST_ROW = 500;
export const GAP = '…';

export function toRows(lines: readonly string[], runOn?: ReadonlySet<number>): Row[] {
  const rows: Row[] = [];
  for (const [line, text] of lines.entries()) {
    const runsOn = runOn?.has(line) ?? false;
    if (text.length <= LONGEST_ROW) rows.push({ text, line, runsOn });
    else for (const [n, piece] of splitLine(text).entries()) rows.push({ text: piece, line, runsOn: runsOn || n > 0 });
  }
  return rows;
}

/** Splits between words where it can, and never inside an element, an escape or a character. */
function splitLine(line: string): string[] {
  const pieces = [''];
  const add = (text: string): void => {
    const last = pieces.length - 1;
    if (pieces[last] && `${pieces[last]}${text}`.length > LONGEST_ROW) pieces.push(text);
    else pieces[last] += text;
  };
  for (const { raw, element } of parseLine(line)) {
    if (element) add(raw);
    else for (const [words] of raw.matchAll(/(?:\\.|.){1,200}(?=\s|$)|(?:\\.|.){1,200}/gsu)) add(words);
  }
  return pieces;
}

/** Lines again, from the rows at ascending `indexes`, with a mark where rows are passed over. */
export function joinRows(rows: readonly Row[], indexes: readonly number[]): string[] {
  const lines: string[] = [];
  for (const [position, index] of indexes.entries()) {
    const row = rows[index] as Row;
    const follows = position === 0 || indexes[position - 1] === index - 1;
    if (!follows) lines.push(GAP);
    if (position && follows && rows[index - 1]?.line === row.line) lines[lines.length - 1] += row.text;
    else lines.push(row.text);
  }
  return lines;
}

/** The rows from `start` that fit, and at least one, so that reading always moves on. */
export function readOn(rows: readonly Row[], start: number, end: number, budget: number): number[] {
  const texts = rows.slice(start, Math.min(end, start + budget)).map(({ text }) => text);
  const fitting = start + Math.min(texts.length, Math.max(1, countFitting(texts, budget)));
  const stop = fitting < end ? cleanCut(rows, start, fitting, budget) : fitting;
  return Array.from({ length: stop - start }, (_, offset) => start + offset);
}

/** Moves a cut back to the start of its paragraph or code block, unless that would waste most of the budget. */
function cleanCut(rows: readonly Row[], start: number, cut: number, budget: number): number {
  let wasted = 0;
  for (let row = cut; row > start && wasted < budget * 0.8; row--) {
    if (!rows[row]?.runsOn) return row;
    wasted += estimateTokens(rows[row - 1]?.text ?? '');
  }
  return cut;
}

export interface Glance {
  shown: number[];
  /** Rows from `start` to `next` are all shown. */
  start: number;
  next: number;
}

/** Chooses what is on screen, then what follows it, as far as the budget goes. */
export function pickRows(rows: readonly Row[], onScreen: ReadonlySet<number>, budget: number): Glance {
  const shown = new Set<number>();
  let left = budget;
  const take = (index: number): boolean => {
    if (shown.has(index)) return true;
    const gaps = 1 - Number(shown.has(index - 1)) - Number(shown.has(index + 1));
    const cost = estimateTokens(`${rows[index]?.text}\n`) + gaps;
    if (cost > left && shown.size) return false;
    left -= cost;
    shown.add(index);
    return true;
  };
  const visible = rows.flatMap(({ line }, index) => (onScreen.has(line) ? index : []));
  visible.every(take);

  let start = mainRun(visible);
  const before = rows.slice(0, Math.min(start, budget)).map(({ text }, index) => (shown.has(index) ? '' : text));
  if (countFitting(before, left / 2) === start) start = 0;
  let next = start;
  while (next < rows.length && take(next)) next++;
  if (next === rows.length) while (start > 0 && take(start - 1)) start--;
  else {
    const cut = cleanCut(rows, start, next, budget);
    for (; next > cut && !onScreen.has(rows[next - 1]?.line ?? 0); next--) shown.delete(next - 1);
  }
  return { shown: [...shown].sort((a, b) => a - b), start, next };
}

/** Where the longest stretch of visible rows starts. A fixed header is on screen too, but far from the reader. */
function mainRun(visible: readonly number[]): number {
  let best = { start: 0, length: 0 };
  let run = best;
  for (const [position, index] of visible.entries()) {
    if (position === 0 || index - (visible[position - 1] as number) > 30) run = { start: index, length: 0 };
    if (++run.length > best.length) best = run;
  }
  return best.start;
}

/** At most `count` entries: the highest levels that fit whole, or else an even spread. */
export function pickOutline<Entry extends { level: number }>(entries: readonly Entry[], count: number): Entry[] {
  let picked: Entry[] = [];
  for (let level = 1; level <= 6; level++) {
    const wider = entries.filter((entry) => entry.level <= level);
    if (wider.length <= count) picked = wider;
    else if (picked.length >= count / 3) break;
    else return Array.from({ length: count }, (_, n) => wider[Math.floor((n * wider.length) / count)] as Entry);
  }
  return picked;
}

// What a page says of the size of a collection.
import { findAll, type OutlineNode, pathTo, textOf, weightOf } from '../snapshot/outline';
import { type Collection, headOf, rowsOf } from './collections';
import { membersOf } from './parts';

/** "21–40 of 260": the places of the rows in view, counted from 1, and how many there are in all. */
export interface Range {
  from: number;
  to: number;
  total: number | undefined;
}

const NUMBER = /\d{1,3}(?:[,.'’\u00a0\u202f ]\d{3})+(?!\d)|\d+/g;
const DASH = /^\s*[-‐–—~～〜]\s*$/;
const WORD = /^\s*\p{L}{1,7}\s*$/u;
const OF = /^\s*(\p{L}+ )?(of|von|sur|de|di|из|van|av|af|z|iz)\s*$/iu;
const LONGEST_LINE = 120;
/** In CSS pixels. */
const NEAR = 120;

/** The rows of data, without bands and totals. */
export const countOf = (collection: Collection) =>
  rowsOf(collection).filter(({ isBand, isFoot }) => !isBand && !isFoot).length;

/** How many rows the collection has by its ARIA attributes, bands and totals included. */
export function ariaCount(collection: Collection): number | undefined {
  const { holder, table, records } = collection;
  const rowCount = Number(holder.attributes['aria-rowcount']);
  if (!table || !(rowCount > 0)) {
    // In a tree, that is the size of one branch.
    const size = Number(records[0]?.attributes['aria-setsize']);
    return size > 0 ? size : undefined;
  }
  // The first row's index tells how many rows of titles are counted, unless the rows begin further on.
  const first = table.body[0]?.index ?? Infinity;
  return rowCount - (first <= table.head.length + 2 ? Math.max(0, first - 1) : table.head.length);
}

/** Two numbers are a range in any language if they span just the rows that are shown. */
export function statedRange(root: OutlineNode, collection: Collection): Range | undefined {
  const { holder, records } = collection;
  const apart = new Set([...records.flatMap(membersOf), ...headOf(collection)]);
  const around = new Set(pathTo(root, holder));
  const isLine = (part: OutlineNode) => weightOf(part) < LONGEST_LINE && !around.has(part) && !apart.has(part);
  const distance = ({ box }: OutlineNode) =>
    Math.max(
      holder.box.y - box.y - box.height,
      box.y - holder.box.y - holder.box.height,
      holder.box.x - box.x - box.width,
      box.x - holder.box.x - holder.box.width,
      0,
    );
  const count = countOf(collection);
  const hasNumbers = (part: OutlineNode) => isLine(part) && /\d\D+\d/.test(textOf(part));
  const ownText = ({ children }: OutlineNode) => children.filter((child) => typeof child === 'string').join(' ');
  const lines = findAll(root, hasNumbers, (part) => apart.has(part))
    .map((part) => ({ text: textOf(part), distance: distance(part) }))
    .concat([...around].map((part) => ({ text: ownText(part).trim(), distance: NEAR })))
    .filter(({ text }) => text.length < 2 * LONGEST_LINE)
    // Page numbers and sizes stand beside the sentence, so the smallest part that has all of it is read first.
    .sort((a, b) => a.text.length - b.text.length);
  const ranges = lines.flatMap(({ text, distance }) => {
    const range = rangeIn(text, count, distance < NEAR);
    return range ? { range, rank: Math.floor(distance / NEAR) } : [];
  });
  const rankOf = ({ range, rank }: (typeof ranges)[number]) => (range.total === undefined ? 1e6 : rank);
  return ranges.sort((a, b) => rankOf(a) - rankOf(b))[0]?.range;
}

export function rangeIn(text: string, count: number, isNear: boolean): Range | undefined {
  const matches = [...text.matchAll(NUMBER)];
  const numbers = matches.map(([digits]) => (/^0\d/.test(digits) ? Number.NaN : Number(digits.replace(/\D/g, ''))));
  /** What stands between a number and the next. */
  const gaps = matches.map(({ 0: digits, index }, at) => text.slice(index + digits.length, matches[at + 1]?.index));
  for (let at = 0; at < numbers.length - 1; at++) {
    const [from, to, after] = numbers.slice(at) as [number, number, number | undefined];
    const [before = '', gap = '', next = ''] = [gaps[at - 1], gaps[at], gaps[at + 1]];
    const isOf = OF.test(next) && after !== undefined;
    // A date, a time or a telephone number.
    if (/^[-/.:]$/.test(before) || (after !== undefined && /^[-/.:]$/.test(next) && next !== '/')) continue;
    const isRange = DASH.test(gap) || (WORD.test(gap) && !OF.test(gap) && gap.trim() !== next.trim());
    if (isRange && from >= 1 && (to - from + 1 === count || (isNear && isOf && to >= from))) {
      const isTotal = (number: number | undefined, between: string) =>
        number !== undefined &&
        between.length < 25 &&
        /[\p{L}/]/u.test(between) &&
        // The size of a page, in "1–20 Show 20", must not pass for the total.
        (number > to || (number === to && (OF.test(between) || between.trim() === '/')));
      const total = isTotal(after, next) ? after : isTotal(numbers[at - 1], before) ? numbers[at - 1] : undefined;
      if (total !== undefined || DASH.test(gap)) return { from, to, total };
    }
    // "Showing 20 of 260". A few rows are too easily the number of a page, or of stars.
    if (from === count && count >= 10 && to >= from && OF.test(gap) && !DASH.test(before) && !WORD.test(before))
      return { from: 1, to: count, total: to };
  }
  return undefined;
}

// Rows are known by their values, so one that was edited looks like one that has gone and another that has come.
import { distance } from 'fastest-levenshtein';
import type { Values } from '../template';
import type { Entry } from './journal';
import type { Row } from './rows';

/** A row of an earlier run that the data no longer has, and the new row that it has most likely become. */
export interface Change {
  was: Entry;
  now?: Row;
}

/** The most pairs of rows that are compared letter by letter. */
const MOST_PAIRS = 100_000;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** What a spreadsheet leaves of a cell: `007` is `7`, `1.50` is `1.5`, and `2024-03-01` is `1/3/24`. */
function essenceOf(cell = ''): string {
  const text = cell.toLowerCase();
  const plain = text.replace(/[\p{Sc}\s]|,(?=\d{3})/gu, '');
  if (/^[+-]?[\d.]+(e[+-]?\d+)?$/.test(plain) && Number.isFinite(Number(plain))) {
    // A long number comes back as 1.23457E+11.
    return Math.abs(Number(plain)) < 1e11 ? String(Number(plain)) : Number(plain).toPrecision(6);
  }
  const parts = (text.match(/\d+|\p{L}+/gu) ?? []).map((part) => MONTHS.indexOf(part) + 1 || Number(part));
  if (parts.length < 2 || parts.some(Number.isNaN)) return text;
  return parts
    .map((part) => (part >= 1900 && part < 2100 ? part % 100 : part))
    .filter(Boolean)
    .sort()
    .join();
}

/** Pairs the rows that differ only as a spreadsheet spells them. */
export function pairRespelt(gone: Entry[], fresh: Row[], columns: string[]): Map<Entry, Row> {
  const essence = (values: Values): string => JSON.stringify(columns.map((column) => essenceOf(values[column])));
  const waiting = new Map<string, Row[]>();
  for (const row of fresh) {
    const key = essence(row.values);
    if (!waiting.get(key)?.push(row)) waiting.set(key, [row]);
  }
  const pairs = new Map<Entry, Row>();
  for (const entry of gone) {
    const row = entry.values && waiting.get(essence(entry.values))?.shift();
    if (row) pairs.set(entry, row);
  }
  return pairs;
}

/** From 0 to 1. */
function likeness(one: Values, other: Values, columns: string[]): number {
  const alike = (a = '', b = ''): number =>
    a === b ? 1 : 1 - distance(a.slice(0, 200), b.slice(0, 200)) / Math.min(200, Math.max(a.length, b.length));
  return columns.reduce((sum, column) => sum + alike(one[column], other[column]), 0) / columns.length;
}

/** Pairs rows by spelling, then by likeness, then by their place in the file. */
export function changesOf(gone: Entry[], fresh: Row[], columns: string[]): Change[] {
  const pairs = pairRespelt(gone, fresh, columns);
  const taken = new Set(pairs.values());
  const pair = (entry: Entry, row: Row | undefined): void => {
    if (!row || pairs.has(entry) || taken.has(row)) return;
    pairs.set(entry, row);
    taken.add(row);
  };
  const [entries, rows] = [gone.filter((entry) => !pairs.has(entry)), fresh.filter((row) => !taken.has(row))];
  if (entries.length * rows.length <= MOST_PAIRS) {
    const scored = entries.flatMap((entry) =>
      rows.map((row) => ({ entry, row, score: entry.values ? likeness(entry.values, row.values, columns) : 0 })),
    );
    for (const { entry, row, score } of scored.sort((a, b) => b.score - a.score)) if (score >= 0.5) pair(entry, row);
  }
  const byNumber = new Map(rows.map((row) => [row.number, row]));
  for (const entry of entries) pair(entry, byNumber.get(entry.number ?? 0));
  return gone.map((was) => ({ was, now: pairs.get(was) }));
}

import { joinRows, readOn, toRows } from '../snapshot/budget';
import { escapeText, fence } from '../snapshot/format';

/** What a page's script gave, as page text within a budget. It is masked already. */
export function fenceResult(text: string, budget: number): string {
  const rows = toRows(escapeText(text.slice(0, budget * 40)).split('\n'));
  const shown = readOn(rows, 0, rows.length, budget - 40);
  const rest =
    shown.length < rows.length ? `\nCut: it has ${text.length} characters. Return less, or a slice of it.` : '';
  return fence('result', joinRows(rows, shown)) + rest;
}

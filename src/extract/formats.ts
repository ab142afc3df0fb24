import { stringify } from 'csv-stringify/browser/esm/sync';
import { escapeText } from '../snapshot/format';
import { isConstant, type Rows } from './rows';

/** Spreadsheets run a cell that begins so. A plain negative number is left to be a number. */
const FORMULA = /^(?!-\d[\d.,]*%?$)[=+\-@\t\r＝＋－＠]/;

/** With a byte-order mark, without which Excel reads UTF-8 as a legacy encoding. */
export function toCsv({ columns, rows }: Rows): string {
  const cast = { string: (cell: string) => (FORMULA.test(cell) ? `'${cell}` : cell) };
  // The library quotes only for a whole CRLF, and a bare line feed ends a row too.
  return `\ufeff${stringify([columns, ...rows], { record_delimiter: 'windows', quoted_match: /[\r\n]/, cast })}`;
}

/** An array of objects, one to a line. */
export function toJson({ columns, rows }: Rows): string {
  // An object would move a column such as "2024" to the front.
  const entry = (cell: string, at: number) => `${JSON.stringify(columns[at])}:${JSON.stringify(cell)}`;
  return `[\n${rows.map((row) => `{${row.map(entry).join(',')}}`).join(',\n')}\n]`;
}

/** The fewest tokens: cells joined by bars, and what is the same in every row said once. The lines are escaped. */
export function toCompact({ columns, rows }: Rows, origin: string): string[] {
  const cellsAt = (at: number) => rows.map((row) => row[at] as string);
  const isSame = columns.map((_, at) => rows.length > 3 && cellsAt(at).every(Boolean) && isConstant(cellsAt(at)));
  const hoisted = isSame.every(Boolean) ? [] : isSame;
  const shorten = (cell: string) => (cell.startsWith(`${origin}/`) ? cell.replaceAll(`${origin}/`, '/') : cell);
  const line = (cells: string[]) =>
    cells
      .filter((_, at) => !hoisted[at])
      .map((cell) => escapeText(shorten(cell)).replaceAll('|', '\\|'))
      .join('|');
  const same = columns.flatMap((name, at) => (hoisted[at] ? `${name} = ${rows[0]?.[at]}` : []));
  return [...(same.length ? [escapeText(`In every row: ${same.join('; ')}`)] : []), line(columns), ...rows.map(line)];
}

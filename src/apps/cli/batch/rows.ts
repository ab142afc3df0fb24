import { parse } from 'csv-parse/sync';
import { type Flow, variablesOf } from '../../../flows/flow';
import { resolveVariables } from '../../../flows/replay';
import type { Values } from '../../../flows/template';
import { messageOf, PagehandError } from '../../../utils/errors';
import { checkComplete } from '../replay/variables';

export interface Row {
  /** As a spreadsheet counts: the file's first row is 1. */
  number: number;
  /** Its cells, by the variable that each column stands for. */
  values: Values;
}

export interface RowOptions {
  /** What messages call the file. */
  name: string;
  /** Values that hold for every row. */
  variables: Values;
  /** Columns that are known to stand for no variable. */
  ignore: string[];
}

const DELIMITERS = [',', ';', '\t', '|'];
/** How far down a header may be, below a title and notes. */
const HEADER_ROWS = 20;

/** "First Name", "first_name" and "FIRSTNAME" are one name. */
const fold = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const filled = (cells: string[]): string[] => cells.filter(Boolean);
const list = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(', ');

function split(text: string, delimiter: string, to?: number): string[][] {
  const options = { delimiter, to, trim: true, relax_quotes: true, relax_column_count: true };
  return parse(text, { ...options, record_delimiter: ['\r\n', '\n', '\r'] });
}

/** The header is the row, and the delimiter the one, that names the most variables. */
function findHeader(text: string, names: string[]): { delimiter: string; index: number; named: number } | undefined {
  const wanted = new Set(names.map(fold));
  const guesses = DELIMITERS.flatMap((delimiter) => {
    const records: string[][] = [];
    try {
      // A row at a time, so that a fault further down does not hide a good header.
      for (let to = 1; to <= HEADER_ROWS; to++)
        records.push(split(text.slice(0, 100_000), delimiter, to)[to - 1] ?? []);
    } catch {}
    return records
      .map((cells, index) => ({ delimiter, index, named: cells.filter((cell) => wanted.has(fold(cell))).length }))
      .filter(
        ({ index, named }) =>
          named > 1 || (named && records.slice(0, index).every((above) => isTitle(above, records[index]))),
      );
  });
  return guesses.sort((a, b) => b.named - a.named)[0];
}

/** One cell that happens to be a variable's name makes no header of a row below other data. */
const isTitle = (cells: string[], header: string[] = []): boolean =>
  filled(cells).length <= Math.max(1, filled(header).length - 1);

const isUnits = (cells: string[] = []): boolean =>
  filled(cells).every((cell) => /^(\p{Sc}|%|°[CF]|[kmc]?[gm]|USD|EUR|元|[([].{1,8}[)\]])$/u.test(cell));

function isTotal(cells: string[] = []): boolean {
  const [label = '', ...rest] = filled(cells);
  return /^((grand |sub)?totals?|sum|summe|gesamt|合计|总计):?$/i.test(label) && rest.every((cell) => /\d/.test(cell));
}

/** Reads a data file for a flow. Anything that could send the wrong values is refused before a row runs. */
export function readRows(text: string, flow: Flow, { name, variables, ignore }: RowOptions): Row[] {
  const refuse = (why: string): PagehandError => new PagehandError('input', `${name}: ${why}`);
  const names = variablesOf(flow).map((variable) => variable.name);
  if (!names.length) throw refuse('the flow has no variables for its columns to fill.');
  const found = findHeader(text, names);
  if (!found) throw refuse(`it needs a header row that names one or more of the flow's variables: ${list(names)}.`);

  let records: string[][];
  try {
    records = split(text, found.delimiter);
  } catch (error) {
    throw refuse(`it is not valid CSV. ${messageOf(error)}`);
  }
  const header = records[found.index] ?? [];
  const ignored = ignore.map(fold);
  const columns = header.map((cell) =>
    names.find((each) => fold(each) === fold(cell) && !ignored.includes(fold(cell))),
  );

  const twice = columns.find((column, index) => column && columns.indexOf(column) !== index);
  if (twice) throw refuse(`two columns are named "${twice}". Rename or remove one.`);
  const both = columns.find((column) => column && Object.hasOwn(variables, column));
  if (both)
    throw refuse(
      `"${both}" is a column and is given by --var or the environment too. Drop one, or add --ignore-column ${both}.`,
    );
  // A misspelt column would otherwise send the saved value for every row.
  const spare = filled(header.filter((cell, index) => !columns[index] && !ignored.includes(fold(cell))));
  const unfilled = names.filter((each) => !columns.includes(each) && !Object.hasOwn(variables, each));
  if (spare.length && unfilled.length) {
    throw refuse(
      `the flow has no variable for the column ${list(spare)}, and no column fills its variable ${list(unfilled)}. ` +
        'Rename the column, or add --ignore-column NAME if it is not meant for the flow.',
    );
  }

  checkComplete(flow, [...Object.keys(variables), ...columns.flatMap((column) => column ?? [])]);

  const width = header.findLastIndex(Boolean) + 1;
  const rows = records.flatMap((cells, index): Row[] => {
    const number = index + 1;
    if (index <= found.index || !filled(cells).length) return [];
    if (cells.map(fold).join() === header.map(fold).join())
      throw refuse(`row ${number} repeats the header. Remove it.`);
    if (cells.length < width || filled(cells.slice(width)).length) {
      const advice =
        cells.length < width ? 'Complete or remove it' : `Put quotes round a cell that holds "${found.delimiter}"`;
      throw refuse(`row ${number} has ${cells.length} cells and the header has ${width}. ${advice}.`);
    }
    const entries = columns.flatMap((column, at) => (column ? [[column, cells[at]?.replace(/\r\n?/g, '\n')]] : []));
    const values = Object.fromEntries(entries);
    try {
      resolveVariables(flow, { ...variables, ...values });
    } catch (error) {
      throw refuse(`row ${number}: ${messageOf(error)}`);
    }
    return [{ number, values }];
  });
  if (!rows.length) throw refuse('it has a header and no rows.');
  const [first = 0, last = 0] = [rows[0]?.number, rows.at(-1)?.number];
  const stray = isUnits(records[first - 1])
    ? `${first} looks like units`
    : isTotal(records[last - 1]) && `${last} looks like a total`;
  if (stray && rows.length > 1)
    throw refuse(`row ${stray}, and would be sent as data. Remove it, or if it is data, move it between other rows.`);
  return rows;
}

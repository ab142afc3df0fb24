import { messageOf, PagehandError } from '../../utils/errors';
import { decodeText } from '../../utils/text-file';
import { type Flow, variablesOf } from '../flow';
import { resolveVariables } from '../replay';
import type { Values } from '../template';
import { DELIMITERS, readCsv, type Sheet, type SheetRow } from './sheet';

export interface Row {
  /** As a spreadsheet counts: the file's first row is 1. */
  number: number;
  /** Its cells, by the variable that each column stands for. */
  values: Values;
}

export interface Data {
  rows: Row[];
  /** In a workbook, the sheet that the rows are on. */
  sheet?: string;
}

export interface DataOptions {
  /** What messages call the file. */
  name: string;
  /** Values that hold for every row. */
  variables?: Values;
  /** Columns that are known to stand for no variable. */
  ignore?: string[];
  /** Needed only where several sheets of a workbook fit the flow. */
  sheet?: string;
  /** Of a text file. The default is UTF-8. */
  encoding?: string;
  /** The user gives these options in a form, so a refusal names no flag. */
  inForm?: boolean;
}

/** How far down a header may be, below a title and notes. */
const HEADER_ROWS = 20;
/** How a ZIP archive starts, and the container of an .xls file or of a workbook with a password. */
const WORKBOOK_SIGNATURES = ['80,75,3,4', '208,207,17,224'];
const UNTYPEABLE = /[^\P{Cc}\n\t]/u;

/** "First Name", "first_name" and "FIRSTNAME" are one name. */
const fold = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
const filled = (cells: string[]): string[] => cells.filter(Boolean);
const list = (names: unknown[]): string => names.map((name) => JSON.stringify(name)).join(', ');

/** One cell that happens to be a variable's name makes no header of a row below other data. */
const isTitle = (cells: string[], header: string[]): boolean =>
  filled(cells).length <= Math.max(1, filled(header).length - 1);

const isUnits = (cells: string[] = []): boolean =>
  filled(cells).every((cell) => /^(\p{Sc}|%|°[CF]|[kmc]?[gm]|USD|EUR|元|[([].{1,8}[)\]])$/u.test(cell));

function isTotal(cells: string[] = []): boolean {
  const [label = '', ...rest] = filled(cells);
  return /^((grand |sub)?totals?|sum|summe|gesamt|合计|总计):?$/i.test(label) && rest.every((cell) => /\d/.test(cell));
}

/** The header is the row that names the most variables. */
function findHeader({ rows }: Sheet, names: string[]): { index: number; named: number } | undefined {
  const wanted = new Set(names.map(fold));
  return rows
    .slice(0, HEADER_ROWS)
    .map(({ cells }, index) => ({ cells, index, named: cells.filter((cell) => wanted.has(fold(cell))).length }))
    .filter(
      ({ cells, index, named }) =>
        named > 1 || (named && rows.slice(0, index).every((above) => isTitle(above.cells, cells))),
    )
    .sort((a, b) => b.named - a.named)[0];
}

/** The sheets whose headers name the most variables. */
function fittest(sheets: Sheet[], names: string[]): Sheet[] {
  const counts = sheets.map((sheet) => findHeader(sheet, names)?.named ?? 0);
  return sheets.filter((_, at) => counts[at] && counts[at] === Math.max(...counts));
}

const refusal = (name: string, why: string): PagehandError => new PagehandError('input', `${name}: ${why}`);

async function openSheet(bytes: Uint8Array, names: string[], options: DataOptions): Promise<Sheet | undefined> {
  const { name, sheet: wanted, encoding, inForm } = options;
  if (!WORKBOOK_SIGNATURES.includes(bytes.subarray(0, 4).join())) {
    if (wanted) throw refusal(name, 'it is not a workbook, so it has no sheets. Drop --sheet.');
    const example = inForm ? '' : ', as in --encoding windows-1252, gbk or utf-16le';
    const advice = `Save it as "CSV UTF-8", or name its encoding${example}.`;
    const text = decodeText(bytes, name, advice, encoding);
    const beginnings = DELIMITERS.map((delimiter) => readCsv(text.slice(0, 100_000), delimiter));
    const delimiter = fittest(beginnings, names)[0]?.delimiter;
    return delimiter === undefined ? undefined : readCsv(text, delimiter);
  }
  const sheets = await (await import('./read-workbook')).readWorkbook(bytes, name);
  const namesOf = (some: Sheet[]): string => list(some.map((sheet) => sheet.name));
  if (wanted) {
    const sheet = sheets.find((each) => each.name?.trim().toLowerCase() === wanted.trim().toLowerCase());
    if (!sheet) throw refusal(name, `it has no sheet ${list([wanted])}. It has ${namesOf(sheets)}.`);
    return sheet;
  }
  const visible = sheets.filter(({ hidden }) => !hidden);
  const fitting = fittest(visible, names);
  if (fitting.length > 1)
    throw refusal(name, `the sheets ${namesOf(fitting)} fit the flow. Choose one${inForm ? '' : ' with --sheet'}.`);
  return fitting[0];
}

/** The variable that each column of the header stands for, if any. */
function columnsOf(header: string[], flow: Flow, options: DataOptions): (string | undefined)[] {
  const { name, variables = {}, ignore = [] } = options;
  const names = variablesOf(flow).map((variable) => variable.name);
  const ignored = ignore.map(fold);
  const columns = header.map((cell) =>
    names.find((each) => fold(each) === fold(cell) && !ignored.includes(fold(cell))),
  );
  const twice = columns.find((column, index) => column && columns.indexOf(column) !== index);
  if (twice) throw refusal(name, `two columns are named "${twice}". Rename or remove one.`);
  const both = columns.find((column) => column && Object.hasOwn(variables, column));
  if (both) {
    const next = `Drop one, or add --ignore-column ${both}.`;
    throw refusal(name, `"${both}" is a column and is given by --var or the environment too. ${next}`);
  }
  // The recorded value belongs to one record, and would be sent for all of them.
  const unfilled = names.filter((each) => !columns.includes(each) && !Object.hasOwn(variables, each));
  if (!unfilled.length) return columns;
  const spare = filled(header.filter((cell, index) => !columns[index] && !ignored.includes(fold(cell))));
  const flags = unfilled.map((each) => `--var ${each}=VALUE`).join(' ');
  const [cause, remedy] = spare.length
    ? [`, and the flow has no variable for the column ${list(spare)}`, 'Rename or add a column']
    : ['', 'Add a column'];
  throw refusal(
    name,
    `no column fills the variable ${list(unfilled)}${cause}. ${remedy}, or give every row one value ${options.inForm ? 'in the form' : `with ${flags}`}.`,
  );
}

/** Why a row below the header cannot be sent as it stands. */
function faultOf({ cells, hidden }: SheetRow, header: string[], { delimiter }: Sheet): string | undefined {
  if (hidden) return 'is hidden, or filtered out. Show it to send it, or delete it.';
  if (filled(cells).map(fold).join() === filled(header).map(fold).join()) return 'repeats the header. Remove it.';
  // In a workbook a cell cannot slip into the next column.
  if (!delimiter) return undefined;
  const width = header.findLastIndex(Boolean) + 1;
  if (cells.length >= width && !filled(cells.slice(width)).length) return undefined;
  const advice = cells.length < width ? 'Complete or remove it' : `Put quotes round a cell that holds "${delimiter}"`;
  return `has ${cells.length} cells and the header has ${width}. ${advice}.`;
}

/** Reads a CSV or .xlsx file for a flow. Anything that could send the wrong values is refused before a row runs. */
export async function readData(bytes: Uint8Array, flow: Flow, options: DataOptions): Promise<Data> {
  const refuse = (why: string): PagehandError => refusal(options.name, why);
  const names = variablesOf(flow).map((variable) => variable.name);
  if (!names.length) throw refuse('the flow has no variables for its columns to fill.');
  const sheet = await openSheet(bytes, names, options);
  const found = sheet && findHeader(sheet, names);
  if (!found) throw refuse(`it needs a header row that names one or more of the flow's variables: ${list(names)}.`);
  if (sheet.fault) throw refuse(sheet.fault);
  const [header = [], body] = [sheet.rows[found.index]?.cells, sheet.rows.slice(found.index + 1)];
  const columns = columnsOf(header, flow, options);

  const rows = body.map((row): Row => {
    const { number, cells, faults } = row;
    const fault = faultOf(row, header, sheet);
    if (fault) throw refuse(`row ${number} ${fault}`);
    const entries = columns.flatMap((column, at) => {
      if (!column) return [];
      if (faults?.has(at)) throw refuse(`${faults.get(at)}.`);
      const text = (cells[at] ?? '').replace(/\r\n?/g, '\n');
      if (UNTYPEABLE.test(text)) throw refuse(`row ${number} has a control character under "${column}". Remove it.`);
      return [[column, text]];
    });
    const values: Values = Object.fromEntries(entries);
    if (!Object.values(values).some(Boolean)) throw refuse(`row ${number} has no value for any variable. Remove it.`);
    try {
      resolveVariables(flow, { ...options.variables, ...values });
    } catch (error) {
      throw refuse(`row ${number}: ${messageOf(error)}`);
    }
    return { number, values };
  });
  const [first, last] = [body[0], body.at(-1)];
  if (!first || !last) throw refuse('it has a header and no rows.');
  const stray = isUnits(first.cells)
    ? `${first.number} looks like units`
    : isTotal(last.cells) && `${last.number} looks like a total`;
  if (stray && rows.length > 1)
    throw refuse(`row ${stray}, and would be sent as data. Remove it, or if it is data, move it between other rows.`);
  return { rows, sheet: sheet.name };
}

/** A data file to start from: a column for each variable that is no password, and the recorded values. */
export function templateOf(flow: Flow): string[][] {
  const variables = variablesOf(flow).filter(({ password }) => !password);
  if (!variables.length) throw new PagehandError('input', 'The flow has no variables for columns to fill.');
  return [variables.map(({ name }) => name), variables.map(({ value = '' }) => value)];
}

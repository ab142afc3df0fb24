import { parse } from 'csv-parse/browser/esm/sync';
import { toCsv } from '../../extract/formats';
import { messageOf } from '../../utils/errors';

/** A row of a data file, before it is known what its cells stand for. */
export interface SheetRow {
  /** As a spreadsheet counts: the first row is 1. */
  number: number;
  cells: string[];
  hidden?: boolean;
  /** By column: why a cell has no value that could be typed. */
  faults?: Map<number, string>;
}

/** A sheet of a workbook, or a text read with one delimiter. It has no empty rows. */
export interface Sheet {
  rows: SheetRow[];
  name?: string;
  hidden?: boolean;
  delimiter?: string;
  /** Why the text could not be read beyond these rows. */
  fault?: string;
}

export const DELIMITERS = [',', ';', '\t', '|'];
/** What keeps a spreadsheet from running a cell, as in the files that Pagehand writes. */
const FORMULA_GUARD = /^'(?=[=+\-@＝＋－＠])/;

export function readCsv(text: string, delimiter: string): Sheet {
  const rows: SheetRow[] = [];
  let number = 0;
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      on_record(cells: string[]) {
        number++;
        if (cells.some(Boolean)) rows.push({ number, cells: cells.map((cell) => cell.replace(FORMULA_GUARD, '')) });
        return undefined;
      },
    });
    return { rows, delimiter };
  } catch (error) {
    return { rows, delimiter, fault: `it is not valid CSV. ${messageOf(error)}` };
  }
}

/** A header and its rows as the content of a file: a workbook if the name ends in .xlsx, and otherwise CSV. */
export async function writeSheet(name: string, [columns = [], ...rows]: string[][]): Promise<Uint8Array> {
  if (isWorkbookName(name)) return (await import('./write-workbook')).writeWorkbook([columns, ...rows]);
  return new TextEncoder().encode(toCsv({ columns, rows }));
}

export const isWorkbookName = (name: string): boolean => /\.xlsx$/i.test(name);

import { convertBinary } from '@borgar/xlsx-convert';
import { unzipSync } from 'fflate';
import { format, getFormatInfo } from 'numfmt';
import { messageOf, PagehandError } from '../../utils/errors';
import type { Sheet, SheetRow } from './sheet';

type Workbook = Awaited<ReturnType<typeof convertBinary>>;
type Worksheet = Workbook['sheets'][number];
type Cell = Worksheet['cells'][string];

const MOST_UNPACKED_MB = 100;
const DAYS_FROM_1900_TO_1904 = 1462;
/** These show a date as the reader's computer is set to, which the file does not say. ISO cannot be misread. */
const REGIONAL_DATES: Record<string, string> = { 'm/d/yy': 'yyyy-mm-dd', 'm/d/yy h:mm': 'yyyy-mm-dd hh:mm' };
/** A sheet cuts a number with no format to the width of its column. This gives all the digits that it keeps. */
const ALL_DIGITS = new Intl.NumberFormat('en', { useGrouping: false, maximumSignificantDigits: 15 });

/** The sheets of an .xlsx file, with each cell as the sheet shows it. */
export async function readWorkbook(bytes: Uint8Array, name: string): Promise<Sheet[]> {
  let unpacked = 0;
  try {
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (name.endsWith('.xml')) unpacked += originalSize;
        return false;
      },
    });
    if (unpacked <= MOST_UNPACKED_MB * 1e6) {
      const workbook = await convertBinary(new Uint8Array(bytes).buffer, name, { imageCallback: () => '' });
      return workbook.sheets.map((sheet) => sheetOf(sheet, workbook));
    }
  } catch (error) {
    const next = 'Open it in a spreadsheet, and save it as .xlsx with no password, or as CSV.';
    throw new PagehandError(
      'input',
      `${name} is not an .xlsx workbook that can be read (${messageOf(error)}). ${next}`,
    );
  }
  throw new PagehandError('limit', `${name} unpacks to more than the limit of ${MOST_UNPACKED_MB} MB. Split it.`);
}

/** "C7" is column 2 of row 7. */
function placeOf(address: string): { column: number; number: number } {
  const [, letters = '', digits] = /([A-Z]+)(\d+)/.exec(address) ?? [];
  return {
    column: [...letters].reduce((sum, one) => sum * 26 + one.charCodeAt(0) - 64, 0) - 1,
    number: Number(digits),
  };
}

function sheetOf(sheet: Worksheet, workbook: Workbook): Sheet {
  const hidden = sheet.rows?.filter(({ size }) => size === 0) ?? [];
  const rows = new Map<number, SheetRow>();
  for (const [address, cell] of Object.entries(sheet.cells)) {
    const [text, fault] = [shown(cell, workbook).trim(), faultOf(cell)];
    if (!text && !fault) continue;
    const { column, number } = placeOf(address);
    const row = rows.get(number) ?? { number, cells: [] };
    rows.set(number, row);
    row.cells[column] = text;
    if (fault) row.faults = (row.faults ?? new Map()).set(column, `cell ${address} ${fault}`);
  }
  // A cell that is merged down several rows stands beside each of them.
  for (const range of sheet.merges ?? []) {
    const [first, last] = range.split(':').map(placeOf);
    for (let number = first?.number ?? 0; first && last && number <= last.number; number++) {
      const row = rows.get(number);
      if (row) row.cells[first.column] = rows.get(first.number)?.cells[first.column] ?? '';
    }
  }
  return {
    name: sheet.name,
    hidden: Boolean(sheet.hidden),
    rows: [...rows.values()]
      .sort((a, b) => a.number - b.number)
      .map((row) => ({
        ...row,
        cells: Array.from(row.cells, (cell = '') => cell),
        hidden: hidden.some(({ start, end }) => start <= row.number && row.number <= end),
      })),
  };
}

function shown({ v: value, s: style = 0 }: Cell, { styles, calculationProperties }: Workbook): string {
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (typeof value !== 'number') return value ?? '';
  const saved = styles?.[style]?.numberFormat;
  if (!saved || saved === '@') return ALL_DIGITS.format(value);
  const pattern = REGIONAL_DATES[saved] ?? saved;
  const shifted = calculationProperties?.epoch === 1904 && getFormatInfo(pattern).type.startsWith('date');
  return format(pattern, shifted ? value + DAYS_FROM_1900_TO_1904 : value, {
    throws: false,
    invalid: ALL_DIGITS.format(value),
  });
}

function faultOf({ v: value, t: type, f: formula }: Cell): string | undefined {
  if (type === 'e') return `holds the error ${value}. Mend it`;
  const uncalculated = formula !== undefined && (value ?? undefined) === undefined;
  return uncalculated
    ? 'is a formula that was never calculated. Open the file in a spreadsheet, and save it'
    : undefined;
}

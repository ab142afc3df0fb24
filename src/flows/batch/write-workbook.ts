import writeXlsxFile from 'write-excel-file/universal';
import { PagehandError } from '../../utils/errors';

/** Excel's limits. It calls a file that passes one damaged. */
const [LONGEST_CELL, MOST_ROWS] = [32_767, 1_048_576];

/** Every cell is text, so `007` stays as it is and nothing is a formula. The first row is the header. */
export async function writeWorkbook(table: string[][]): Promise<Uint8Array> {
  const long = table.findIndex((cells) => cells.some((cell) => cell.length > LONGEST_CELL));
  if (long >= 0 || table.length > MOST_ROWS) {
    const why = long < 0 ? `${MOST_ROWS} rows` : `${LONGEST_CELL} characters in a cell, and row ${long + 1} has more`;
    throw new PagehandError('limit', `A workbook holds at most ${why}. Write a .csv file instead.`);
  }
  const cells = table.map((row, index) =>
    row.map((text) => ({
      // The format reads _x0041_ as "A".
      value: text.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_'),
      type: String,
      format: '@',
      ...(index === 0 && { fontWeight: 'bold' as const }),
    })),
  );
  const columns = (table[0] ?? []).map((_, at) => ({
    width: Math.min(60, 2 + Math.max(...table.slice(0, 100).map((row) => row[at]?.length ?? 0))),
  }));
  const blob = await writeXlsxFile(cells, { columns, stickyRowsCount: 1 }).toBlob();
  return new Uint8Array(await blob.arrayBuffer());
}

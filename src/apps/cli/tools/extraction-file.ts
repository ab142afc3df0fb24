import { extname } from 'node:path';
import { isWorkbookName, readCsv, writeSheet } from '../../../flows/batch/sheet';
import { checkWritable, replaceFile } from '../../../node/files';
import type { ToolResult } from '../../../tools/tool';
import { PagehandError } from '../../../utils/errors';
import type { Input } from './input';

const FORMATS: Record<string, string> = { '.xlsx': 'csv', '.csv': 'csv', '.json': 'json', '.md': 'markdown' };

/**
 * `extract --out`. Sets the format in the tool's input, and gives what writes a reply's data to the file and leaves the
 * rest to be printed.
 */
export function saverFor(path: string, input: Input): (result: ToolResult) => Promise<ToolResult> {
  checkWritable(path);
  input.format ??= FORMATS[extname(path).toLowerCase()];
  const asWorkbook = isWorkbookName(path);
  if (asWorkbook && input.format !== 'csv') throw new PagehandError('input', 'A workbook holds rows. Drop --format.');
  return async (result) => {
    const { file } = result;
    if (!file) return result;
    if (asWorkbook && !file.name.endsWith('.csv'))
      throw new PagehandError(
        'input',
        "That is an editor's text, and a workbook holds rows. Name another kind of file.",
      );
    const table = (): string[][] => readCsv(file.text.replace(/^\ufeff/, ''), ',').rows.map(({ cells }) => cells);
    replaceFile(path, asWorkbook ? await writeSheet(path, table()) : file.text);
    return { ...result, file: { ...file, text: '' } };
  };
}

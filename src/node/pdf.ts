import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { readPdf } from '../vision/pdf';
import type { PdfText } from '../vision/types';

export async function readPdfInNode(source: Uint8Array | URL): Promise<PdfText> {
  const folder = `${dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'))}/`;
  return readPdf(source instanceof URL ? new Uint8Array(await readFile(source)) : source, { folder });
}

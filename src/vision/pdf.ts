// Reads a PDF's text in Node. A page that has none is drawn, and goes to text recognition.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { getDocument, type PDFDocumentProxy, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { PagehandError } from '../utils/errors';
import type { PdfText } from './types';
import { Vision } from './vision';

const MOST_PAGES = 2000;
/** Each takes seconds. */
const MOST_SCANS = 5;
const SCAN_SIDE = 1800;

export async function readPdf(source: Uint8Array | URL): Promise<PdfText> {
  const folder = dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json'));
  const task = getDocument({
    data: source instanceof URL ? new Uint8Array(await readFile(source)) : source,
    cMapUrl: `${join(folder, 'cmaps')}/`,
    standardFontDataUrl: `${join(folder, 'standard_fonts')}/`,
    wasmUrl: `${join(folder, 'wasm')}/`,
    isEvalSupported: false,
    // Its warnings go to standard output, which an MCP server must keep clean.
    verbosity: 0,
  });
  try {
    return await readPages(await task.promise);
  } catch (cause) {
    const why = (cause as Error).name === 'PasswordException' ? 'it needs a password' : 'it is damaged';
    throw new PagehandError('refused', why, { cause });
  } finally {
    await task.destroy();
  }
}

async function readPages(pdf: PDFDocumentProxy): Promise<PdfText> {
  const pages: PdfText['pages'] = [];
  let scans = 0;
  for (let number = 1; number <= Math.min(pdf.numPages, MOST_PAGES); number++) {
    const page = await pdf.getPage(number);
    const { items } = await page.getTextContent();
    const text = items.map((item) => ('str' in item ? item.str + (item.hasEOL ? '\n' : '') : '')).join('');
    if (text.trim()) pages.push({ text });
    else if (++scans <= MOST_SCANS) pages.push({ text: await recognise(pdf, page), scanned: true });
    else pages.push({ text: '', scanned: true });
  }
  const cuts = [
    pdf.numPages > MOST_PAGES && `a PDF is read up to page ${MOST_PAGES}, and this has ${pdf.numPages}`,
    scans > MOST_SCANS && `text is recognised on ${MOST_SCANS} scanned pages of a PDF, and this has ${scans}`,
  ];
  return { pages, cut: cuts.filter(Boolean).join('; ') || undefined };
}

async function recognise(pdf: PDFDocumentProxy, page: PDFPageProxy): Promise<string> {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: SCAN_SIDE / Math.max(width, height) });
  // The library draws only on a canvas of its own making.
  const factory = pdf.canvasFactory as {
    create(width: number, height: number): { canvas: HTMLCanvasElement & { toBuffer(type: string): Uint8Array } };
  };
  const { canvas } = factory.create(Math.ceil(viewport.width), Math.ceil(viewport.height));
  await page.render({ canvas, viewport }).promise;
  return (await new Vision().recognize({ bytes: canvas.toBuffer('image/png') })).text;
}

// Reads a PDF's text. A page that has none is drawn, and goes to text recognition.
import { getDocument, type PDFDocumentProxy, type PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { PagehandError } from '../utils/errors';
import { addEntries, printedLines, writeLines } from './pdf-layout';
import type { PdfText, VisionOptions } from './types';
import { Vision } from './vision';

const MOST_PAGES = 2000;
/** Each takes seconds. */
const MOST_SCANS = 5;
const SCAN_SIDE = 1800;

export interface PdfSetup {
  /** Holds the library's `cmaps`, `standard_fonts` and `wasm`. It ends in a slash. */
  folder: string;
  /** More options for the library. */
  library?: object;
  recognition?: Omit<VisionOptions, 'model'>;
}

export async function readPdf(data: Uint8Array, { folder, library, recognition }: PdfSetup): Promise<PdfText> {
  const task = getDocument({
    ...library,
    data,
    cMapUrl: `${folder}cmaps/`,
    standardFontDataUrl: `${folder}standard_fonts/`,
    wasmUrl: `${folder}wasm/`,
    isEvalSupported: false,
    // Its warnings go to standard output, which an MCP server must keep clean.
    verbosity: 0,
  });
  try {
    return await readPages(await task.promise, new Vision(recognition));
  } catch (cause) {
    const why = (cause as Error).name === 'PasswordException' ? 'it needs a password' : 'it is damaged';
    throw new PagehandError('refused', why, { cause });
  } finally {
    await task.destroy();
  }
}

async function readPages(pdf: PDFDocumentProxy, vision: Vision): Promise<PdfText> {
  const pages: PdfText['pages'] = [];
  let scans = 0;
  for (let number = 1; number <= Math.min(pdf.numPages, MOST_PAGES); number++) {
    const page = await pdf.getPage(number);
    const lines = await printedLines(page);
    if (lines.length) {
      await addEntries(page, lines);
      pages.push({ text: writeLines(lines) });
    } else if (++scans <= MOST_SCANS) pages.push({ text: await recognise(pdf, page, vision), scanned: true });
    else pages.push({ text: '', scanned: true });
  }
  const cuts = [
    pdf.numPages > MOST_PAGES && `a PDF is read up to page ${MOST_PAGES}, and this has ${pdf.numPages}`,
    scans > MOST_SCANS && `text is recognised on ${MOST_SCANS} scanned pages of a PDF, and this has ${scans}`,
  ];
  return { pages, cut: cuts.filter(Boolean).join('; ') || undefined };
}

async function recognise(pdf: PDFDocumentProxy, page: PDFPageProxy, vision: Vision): Promise<string> {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: SCAN_SIDE / Math.max(width, height) });
  // The library draws only on a canvas of its own making.
  const factory = pdf.canvasFactory as {
    create(width: number, height: number): { canvas: HTMLCanvasElement & OffscreenCanvas };
  };
  const { canvas } = factory.create(Math.ceil(viewport.width), Math.ceil(viewport.height));
  // For the screen, it would wait for frames, which a hidden page does not get.
  await page.render({ canvas, viewport, intent: 'print' }).promise;
  const bytes = new Uint8Array(await (await canvas.convertToBlob({ type: 'image/png' })).arrayBuffer());
  return (await vision.recognize({ bytes })).text;
}

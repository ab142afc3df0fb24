// Sets the PDF library up for a place that may have no document and can start no worker: the service worker.
// @ts-expect-error The library has no types for this file.
import * as pdfjsWorker from 'pdfjs-dist/legacy/build/pdf.worker.mjs';
import { PagehandError } from '../../utils/errors';
import { type PdfSetup, readPdf } from '../../vision/pdf';
import type { PdfText } from '../../vision/types';

// The library looks here before it starts a worker.
Object.assign(globalThis, { pdfjsWorker });

interface Sheet {
  canvas: OffscreenCanvas;
}

class CanvasFactory {
  create(width: number, height: number) {
    const canvas = new OffscreenCanvas(width, height);
    return { canvas, context: canvas.getContext('2d', { willReadFrequently: true }) };
  }

  reset({ canvas }: Sheet, width: number, height: number): void {
    Object.assign(canvas, { width, height });
  }

  destroy(sheet: Sheet): void {
    this.reset(sheet, 0, 0);
  }
}

export async function readPdfInExtension(
  source: Uint8Array | URL,
  recognition: NonNullable<PdfSetup['recognition']>,
): Promise<PdfText> {
  if (source instanceof URL) throw new PagehandError('refused', 'the extension does not read files on disk');
  const library = { CanvasFactory, useWorkerFetch: true, disableFontFace: true };
  return readPdf(source, { folder: chrome.runtime.getURL('/pdf/'), library, recognition });
}

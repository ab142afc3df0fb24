// The browser's viewer draws a PDF out of reach, so its text is read from the file.
import type { Frame } from '../drivers/types';
import { escapeText } from '../snapshot/format';
import type { FrameLines } from '../snapshot/lines';
import { hasCode, messageOf, PagehandError } from '../utils/errors';
import type { PdfText } from '../vision/types';
import type { Session } from './session';

const known = new WeakMap<Frame, Promise<PdfText>>();

/** Rejects, with the code `refused`, if it cannot be read. */
export function pdfIn({ options: { readPdf }, policy }: Session, frame: Frame): Promise<PdfText> {
  const read = async (): Promise<PdfText> => {
    if (!readPdf)
      throw new PagehandError('refused', 'a script in the page cannot read its text. The Pagehand extension can');
    const { url } = await policy.placeOf(frame);
    if (url.startsWith('file:')) return readPdf(new URL(url));
    const { toUint8Array } = await import('js-base64');
    return readPdf(toUint8Array((await frame.call('extra', 'ownFile', [])) as string));
  };
  const reading = known.get(frame) ?? read();
  known.set(frame, reading);
  reading.catch(() => known.delete(frame));
  return reading;
}

export function pageHeading(index: number, scanned: boolean | undefined): string {
  return `## Page ${index + 1}${scanned ? ' (scanned: its text was recognised, and may be wrong)' : ''}`;
}

/** A PDF's reading, in place of that of the viewer's frame. */
export async function pdfLines(session: Session, frame: Frame, viewer: FrameLines): Promise<FrameLines> {
  const read: FrameLines = { ...viewer, lines: [], frames: [], headings: [], runOn: [], focus: undefined };
  try {
    const { pages, cut } = await pdfIn(session, frame);
    for (const [index, { text, scanned }] of pages.entries()) {
      read.headings.push({ line: read.lines.length, level: 2 });
      read.lines.push(
        pageHeading(index, scanned),
        ...escapeText(text)
          .split('\n')
          .filter((line) => line.trim()),
      );
    }
    return { ...read, cut };
  } catch (error) {
    if (!hasCode(error, 'refused', 'limit')) throw error;
    return { ...read, cut: `this is a PDF, and ${messageOf(error)}` };
  }
}

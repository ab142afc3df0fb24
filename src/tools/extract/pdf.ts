import type { Frame } from '../../drivers/types';
import { pageHeading, pdfIn } from '../../session/pdf';
import { hasCode, PagehandError } from '../../utils/errors';
import type { ExtractInput } from '.';
import { type Extraction, fallShort } from './extraction';
import { reply } from './reply';

export async function extractPdf(
  frame: Frame,
  format: ExtractInput['format'],
  extraction: Extraction,
): ReturnType<typeof reply> {
  const { session } = extraction;
  if (format === 'csv') throw new PagehandError('refused', 'A PDF has no rows, only text. Leave "format" out.');
  const { pages, cut } = await pdfIn(session, frame).catch((error) => {
    throw hasCode(error, 'refused', 'limit')
      ? new PagehandError(error.code, `The PDF was not read: ${error.message}.`)
      : error;
  });
  if (cut) fallShort(extraction, { kind: 'size', message: `Not all was read: ${cut}.` });
  const markdown = pages
    .map(({ text, scanned }, index) => `${pageHeading(index, scanned)}\n\n${text.trim()}`)
    .join('\n\n');
  const { url } = await session.policy.placeOf(frame);
  return reply({ markdown: session.mask(markdown) }, { title: '', url: session.mask(url), format, extraction });
}

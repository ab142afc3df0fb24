// Reads a document for extraction.
import type { Frame } from '../../drivers/types';
import { areaOf } from '../../extract/parts';
import type { Extras } from '../../page/extras';
import type { Reading } from '../../page/extras/structure';
import { best, findAll, type OutlineNode, weightOf } from '../../snapshot/outline';
import { messageOf, PagehandError } from '../../utils/errors';
import { extra } from '../extras';
import { type Extraction, fallShort } from './extraction';

export interface Page extends Omit<Reading, 'root'> {
  frame: Frame;
  root: OutlineNode;
}

/** The most text that the menus round an application's frame have. */
const SHELL = 1000;

/** Secrets are masked here, before a format's escapes can disguise them or a file can take them. */
export async function readOutline(
  frame: Frame,
  { session }: Extraction,
  what: Parameters<Extras['readOutline']>[0],
): Promise<Reading> {
  const reading = await extra(frame, 'readOutline', what);
  const json = JSON.stringify(reading);
  if (!session.policy.secrets.any && session.mask(json) === json) return reading;
  return JSON.parse(json, (key, value) => (typeof value === 'string' && key !== 'tag' ? session.mask(value) : value));
}

export async function readPage(frame: Frame, extraction: Extraction, uid?: number): Promise<Page> {
  await extraction.session.policy.checkRead(frame);
  await frame.reveal?.();
  const { root, ...reading } = await readOutline(frame, extraction, { uid });
  if (!root) throw new PagehandError('refused', 'The page shows nothing yet. Wait for it, or navigate.');
  if (reading.cut) fallShort(extraction, { kind: 'size', message: `Not all was read: ${reading.cut}.` });
  return { ...reading, frame, root };
}

/** The document that holds the content, which in an application's shell is a large frame. */
export async function readMainPage(frame: Frame, extraction: Extraction): Promise<Page> {
  const page = await readPage(frame, extraction);
  const frames = findAll(page.root, ({ tag }) => /^i?frame$/.test(tag));
  const largest = best(frames, areaOf);
  if (!largest || areaOf(largest) < areaOf(page.root) / 4) return page;
  const child = await frame.child(await extra(frame, 'framePart', largest.id));
  const inner = typeof child === 'string' ? child : await readMainPage(child, extraction).catch(messageOf);
  if (typeof inner === 'string') {
    const message = `A large frame was not read: ${inner.replace(/\.$/, '')}.`;
    // Beside a text of the page's own, it is a video or a map.
    if (weightOf(page.root) > SHELL) extraction.notes.add(message);
    else fallShort(extraction, { kind: 'frame', message });
    return page;
  }
  return weightOf(inner.root) > weightOf(page.root) / 4 ? inner : page;
}

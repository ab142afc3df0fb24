import { toUint8Array } from 'js-base64';
import type { Frame } from '../../drivers/types';
import type { Box } from '../../page/dom/geometry';
import type { Metrics } from '../../page/extras/layout';
import { Capture } from '../../session/capture';
import type { Session } from '../../session/session';
import { parseElements } from '../../snapshot/format';
import { OpenImage } from '../../vision/image';
import type { Label } from '../../vision/labels';
import { extra } from '../extras';
import type { ToolContext } from '../tool';
import { boxesOf, noCamera, photograph, present, unlessTop } from './camera';

interface Input {
  uid?: number | undefined;
  fullPage?: boolean | undefined;
  labels?: boolean | undefined;
}

/** In CSS pixels. More would be scaled down until nothing could be read. */
const LONGEST_SIDE = 6000;
/** These hold other elements, whose labels theirs would crowd. */
const REGIONS = /^(main|navigation|banner|contentinfo|complementary|region|form|search|group|frame|heading|text)$/;

export async function screenshot({ uid, fullPage, labels }: Input, { session }: ToolContext) {
  const tab = await session.tab();
  if (!tab.screenshot) throw noCamera();
  const top = await tab.top();
  const target = uid === undefined ? undefined : await session.resolve(uid);
  let whole: Box = { x: 0, y: 0, width: 0, height: 0 };
  async function area(): Promise<Box> {
    const box = target && (await present(target, target.label));
    const metrics = await extra(top, 'metrics');
    whole = box ?? (fullPage ? metrics.page : metrics.viewport);
    return cut(whole, metrics);
  }
  const { picture, clip, width, height } = await photograph(session, tab, {
    area,
    labels: labels ? () => labelsOf(session) : undefined,
  });
  session.shot = { top, clip, scale: width / clip.width };

  const said = [`Screenshot of ${target?.label ?? (fullPage ? 'the page' : 'the viewport')}, ${width}×${height}.`];
  if (clip.height < whole.height) {
    const from = Math.round(clip.y - whole.y);
    said.push(`It shows ${from} to ${from + clip.height} of ${Math.round(whole.height)} px; scroll for the rest.`);
  }
  if (clip.width < whole.width) said.push(`It shows ${clip.width} of ${Math.round(whole.width)} px across.`);
  const pane = fullPage && !target && (await extra(top, 'mainPane'));
  if (pane)
    said.push(
      `A pane scrolls by itself, and only ${pane.shown} of its ${pane.height} px are shown; scroll it for the rest.`,
    );
  if (labels) said.push('The numbers are UIDs.');
  said.push('A point in it can be given to act as "at", with no "uid".');
  const thumbnail = await (await OpenImage.open(toUint8Array(picture.data))).thumbnail();
  return { message: said.join(' '), image: picture, thumbnail };
}

/** The part of a very long box that starts at the screen. */
function cut(box: Box, { viewport }: Metrics): Box {
  const [width, height] = [Math.min(box.width, LONGEST_SIDE), Math.min(box.height, LONGEST_SIDE)];
  const x = Math.max(box.x, Math.min(viewport.x, box.x + box.width - width));
  const y = Math.max(box.y, Math.min(viewport.y, box.y + box.height - height));
  return { x, y, width, height };
}

async function labelsOf(session: Session): Promise<Label[]> {
  const { lines } = await Capture.take(session);
  const byFrame = new Map<Frame, number[]>();
  for (const { uid, role } of parseElements(lines.join('\n'))) {
    const { frame, handle } = session.uids.find(uid) ?? {};
    if (frame && handle && !REGIONS.test(role)) (byFrame.get(frame) ?? byFrame.set(frame, []).get(frame))?.push(handle);
  }
  const labels = [...byFrame].map(async ([frame, keys]) => {
    const boxes = (await boxesOf(frame, keys, true).catch(unlessTop(frame))) ?? [];
    return boxes.flatMap((box, at) =>
      box ? { text: String(session.uids.uidOf(frame, keys[at] as number)), box } : [],
    );
  });
  return (await Promise.all(labels)).flat();
}

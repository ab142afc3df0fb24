import { toUint8Array } from 'js-base64';
import type { Frame } from '../../drivers/types';
import type { Box } from '../../page/dom/geometry';
import { Capture } from '../../session/capture';
import type { Session } from '../../session/session';
import type { Handle } from '../../session/uids';
import { parseElements } from '../../snapshot/format';
import { blankSheet, encodeScreenshot, OpenImage } from '../../vision/image';
import type { Label } from '../../vision/labels';
import { extra } from '../extras';
import type { ToolContext } from '../tool';
import { boxesOf, Camera, type Framing, fitScale, fits, noCamera, present, rounded, unlessTop } from './camera';
import type { Panorama } from './panorama';

interface Input {
  uid?: number | undefined;
  fullPage?: boolean | undefined;
  labels?: boolean | undefined;
}

/** In CSS pixels. More would be scaled down until nothing could be read. */
const LONGEST_SIDE = 6000;
/** These hold other elements, whose labels theirs would crowd. */
const REGIONS = /^(main|navigation|banner|contentinfo|complementary|region|form|search|group|frame|heading|text)$/;

interface Photo {
  canvas: OffscreenCanvas;
  /** What it shows of the top document, if its points are that document's. */
  clip?: Box;
  /** What it leaves out. */
  notes: string[];
}

export async function screenshot({ uid, fullPage, labels }: Input, context: ToolContext) {
  const { session } = context;
  const tab = await session.tab();
  if (!tab.screenshot) throw noCamera();
  const top = await tab.top();
  const target = uid === undefined ? undefined : await session.resolve(uid);
  const camera = new Camera(context, top);
  const labelsNow = labels ? () => labelsOf(session) : undefined;
  const taking = fullPage && !target ? ofPage(camera, top, labelsNow) : ofPart(camera, top, target, labelsNow);
  const { canvas, clip, notes } = await taking.finally(() => camera.close());
  session.shot = clip && { top, clip, scale: canvas.width / clip.width };

  const what = target?.label ?? (fullPage ? 'the page' : 'the viewport');
  const said = [`Screenshot of ${what}, ${canvas.width}×${canvas.height}.`, ...notes, ...camera.panorama.flaws];
  if (labels) said.push('The numbers are UIDs.');
  if (clip) said.push('A point in it can be given to act as "at", with no "uid".');
  const image = await encodeScreenshot(canvas);
  const thumbnail = await (await OpenImage.open(toUint8Array(image.data))).thumbnail();
  return { message: said.join(' '), image, thumbnail };
}

async function ofPart(
  camera: Camera,
  top: Frame,
  subject: (Handle & { label: string }) | undefined,
  labels: Framing['labels'],
): Promise<Photo> {
  const box = subject && (await present(subject, subject.label));
  const { viewport } = await extra(top, 'metrics');
  const clip = cut(box ?? viewport, viewport);
  const notes = leftOut(box ?? viewport, clip);
  const own = subject && (await subject.frame.call('box', subject.handle));
  if (own && box && (own.height > box.height + 8 || own.width > box.width + 8))
    notes.push('What holds it cuts a part of it off.');
  return { canvas: await camera.photograph({ area: clip, subject, labels }), clip, notes };
}

/** The document, with what its main pane hides put in below that pane's first screen. */
async function ofPage(camera: Camera, top: Frame, labels: Framing['labels']): Promise<Photo> {
  const { panorama } = camera;
  const before = await extra(top, 'metrics');
  const pane = await extra(top, 'mainPane');
  const run = pane ? await runOf(panorama, top, pane) : undefined;
  const from = cut(before.page, before.viewport).y;
  await panorama.preload(null, from, from + LONGEST_SIDE);
  const { page } = await extra(top, 'metrics');
  const clip = cut(page, { ...before.viewport, y: from });
  const notes = leftOut(page, clip);
  const seam = run ? run.place.y + run.place.height - clip.y : 0;
  const unrolls = pane && run && seam > 0 && seam <= clip.height && run.rest.height > 0;
  const cutPanes = await extra(top, 'cutPanes', unrolls ? pane : null);
  if (cutPanes) notes.push(`${cutPanes} scrolling ${cutPanes > 1 ? 'panes show' : 'pane shows'} only a part.`);
  if (!unrolls) return { canvas: await camera.photograph({ area: clip, labels }), clip, notes };

  const { place, rest, start } = run;
  const scale = fitScale({ width: clip.width, height: clip.height + rest.height });
  await panorama.pan(pane, null, start);
  const around = await camera.photograph({ area: clip, scale, labels });
  const [above, added] = [Math.round(seam * scale), Math.round(rest.height * scale)];
  const pen = blankSheet(around.width, around.height + added);
  pen.drawImage(around, 0, added);
  pen.drawImage(around, 0, 0, around.width, above, 0, 0, around.width, above);
  // Beside the rest of the pane the page has nothing.
  pen.fillStyle = '#ccc';
  pen.fillRect(0, above, around.width, added);
  const shoot = camera.onto(pen, scale, labels);
  await panorama.pan(null, run.scroll.x, run.scroll.y);
  await panorama.cover(pane, rest, pane, (part, x, y) => shoot(part, x + place.x - clip.x, y + seam));
  const end = rest.y + rest.height;
  notes.push(
    start > 0 || end < run.height
      ? `Its main pane is unrolled from ${start} to ${end} of ${run.height} px; scroll that for the rest.`
      : 'Its main pane is unrolled.',
    'To act on a point, take a screenshot of the viewport.',
  );
  return { canvas: pen.canvas, notes };
}

/** Loads a pane's content. Gives its place in the document, and the part to show after its first screen. */
async function runOf(panorama: Panorama, top: Frame, pane: number) {
  const first = await panorama.pan(pane);
  const page = await panorama.pan(null);
  const down = Math.max(0, first.opening.y + first.opening.height - page.opening.height);
  const scroll = await panorama.pan(null, null, page.y + down + Math.min(0, first.opening.y - down));
  const { viewport } = await extra(top, 'metrics');
  const start = Math.round(Math.max(0, Math.min(first.y, first.height - LONGEST_SIDE)));
  if (!fits((await panorama.pan(pane)).opening, { ...viewport, x: 0, y: 0 })) return undefined;
  await panorama.preload(pane, start, start + LONGEST_SIDE);
  const { opening, height } = await panorama.pan(pane);
  const place = rounded({ ...opening, x: opening.x + scroll.x, y: opening.y + scroll.y });
  const y = start + place.height;
  const rest = rounded({ ...opening, y, height: Math.min(height, start + LONGEST_SIDE) - y });
  return { place, rest, start, height, scroll };
}

function leftOut(whole: Box, clip: Box): string[] {
  const from = Math.round(clip.y - whole.y);
  return [
    clip.height < whole.height &&
      `It shows ${from} to ${from + clip.height} of ${Math.round(whole.height)} px; scroll for the rest.`,
    clip.width < whole.width && `It shows ${clip.width} of ${Math.round(whole.width)} px across.`,
  ].filter((note) => note !== false);
}

/** The part of a very long box that starts at the screen. */
function cut(box: Box, viewport: Box): Box {
  const [width, height] = [Math.min(box.width, LONGEST_SIDE), Math.min(box.height, LONGEST_SIDE)];
  const x = Math.max(box.x, Math.min(viewport.x, box.x + box.width - width));
  const y = Math.max(box.y, Math.min(viewport.y, box.y + box.height - height));
  return rounded({ x, y, width, height });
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

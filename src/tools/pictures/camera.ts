// Photographs a part of a tab, without what must stay secret.
import { toUint8Array } from 'js-base64';
import type { Frame, Picture, Tab } from '../../drivers/types';
import { type Box, intersection } from '../../page/dom/geometry';
import { checkPicture } from '../../session/checks';
import type { Session } from '../../session/session';
import type { Handle } from '../../session/uids';
import { PagehandError } from '../../utils/errors';
import { within } from '../../utils/waiting';
import { MODEL_SIDE, OpenImage } from '../../vision/image';
import { drawLabels, type Label } from '../../vision/labels';
import { extra } from '../extras';

const MOST_FRAMES = 60;
const FRAME_WAIT = 3000;

/** A frame and those in it, as far as they answer. */
export async function framesIn(top: Frame): Promise<Frame[]> {
  const frames = [top];
  for (const frame of frames) {
    const tokens = (await within(FRAME_WAIT, extra(frame, 'frameTokens').catch(unlessTop(frame)))) ?? [];
    const children = await Promise.all(
      tokens.map((token) =>
        within(
          FRAME_WAIT,
          frame.child(token).catch(() => ''),
        ),
      ),
    );
    frames.push(...children.filter((child) => typeof child === 'object').slice(0, MOST_FRAMES - frames.length));
  }
  return frames;
}

/** For `catch`: a frame that fails is passed over. */
export function unlessTop({ owner }: Frame): (error: unknown) => undefined {
  return (error) => {
    if (!owner) throw error;
  };
}

/** Where a frame's elements are in the tab's viewport. One that is not drawn has no box. */
export async function boxesOf(frame: Frame, handles: number[], uncovered = false): Promise<(Box | null)[]> {
  let boxes = await extra(frame, 'boxesOf', handles, uncovered);
  for (let { owner } = frame; owner; owner = owner.frame.owner) {
    boxes = await extra(owner.frame, 'throughFrame', owner.token, boxes);
  }
  return boxes;
}

/** Scrolls an element into view, and gives its box in the top document. */
export async function present({ frame, handle }: Handle, label: string): Promise<Box> {
  const top = await frame.tab.top();
  const scroll = async (to: ScrollLogicalPosition): Promise<{ area: Box | undefined; viewport: Box }> => {
    await extra(frame, 'bringIntoView', handle, to);
    await (frame.owner ? extra(frame, 'drawn') : frame.call('pause'));
    const [box] = await boxesOf(frame, [handle]);
    const { viewport, page } = await extra(top, 'metrics');
    const area = box ? intersection({ ...box, x: box.x + viewport.x, y: box.y + viewport.y }, page) : undefined;
    return { area, viewport };
  };
  let { area, viewport } = await scroll('nearest');
  // A scroll from within a frame of another site stops short by the frame's border.
  if (frame.owner && area && !fits(area, viewport)) ({ area } = await scroll('center'));
  if (area) return area;
  throw new PagehandError('refused', `${label} is not shown now. Open what holds it.`);
}

function fits(area: Box, screen: Box): boolean {
  const shown = intersection(area, screen);
  return !!shown && shown.width >= area.width - 1 && shown.height >= area.height - 1;
}

export interface Photo {
  picture: Picture;
  /** In CSS pixels of the top document. */
  clip: Box;
  width: number;
  height: number;
}

export interface Framing {
  /** What to show, in CSS pixels of the top document. It may be asked twice. */
  area(): Promise<Box>;
  /** Pixels to one CSS pixel, where that stays within the size that models take. */
  scale?: number;
  /** Their boxes are in viewport pixels. */
  labels?: (() => Promise<Label[]>) | undefined;
}

export async function photograph(session: Session, tab: Tab, framing: Framing): Promise<Photo> {
  if (!tab.screenshot) throw noCamera();
  await checkPicture(session);
  const top = await tab.top();
  let area = await framing.area();
  const { viewport: screen } = await extra(top, 'metrics');
  const beyondViewport = !fits(area, screen);
  if (beyondViewport) {
    // Such a capture takes the scroll bars away, which moves things. They are measured after that.
    await tab.screenshot({ clip: { ...screen, width: 8, height: 8 }, scale: 1, beyondViewport });
    area = await framing.area();
  }
  const labels = (await framing.labels?.()) ?? [];
  const hidden = await secretBoxes(session, top);
  const { viewport, page, density } = await extra(top, 'metrics');
  const clip = {
    x: Math.round(area.x),
    y: Math.round(area.y),
    width: Math.ceil(area.width),
    height: Math.ceil(area.height),
  };
  const scale = Math.min(framing.scale ?? 1, MODEL_SIDE / Math.max(clip.width, clip.height));
  const taken = await tab.screenshot({ clip: { ...clip, x: clip.x - page.x }, scale: scale / density, beyondViewport });

  const place = ({ x, y, width, height }: Box): Box => ({
    x: (x + viewport.x - clip.x) * scale,
    y: (y + viewport.y - clip.y) * scale,
    width: width * scale,
    height: height * scale,
  });
  const size = { width: Math.max(1, Math.round(clip.width * scale)), height: 0 };
  const image = await OpenImage.open(toUint8Array(taken.data));
  const picture = await image.asScreenshot(size.width, (pen) => {
    size.height = pen.canvas.height;
    pen.fillStyle = '#555';
    for (const { x, y, width, height } of hidden.map(place)) pen.fillRect(x, y, width, height);
    drawLabels(
      pen,
      labels.map(({ text, box }) => ({ text, box: place(box) })),
    );
  });
  return { picture, clip, ...size };
}

export function noCamera(): PagehandError {
  return new PagehandError(
    'unsupported',
    'A script in the page cannot take screenshots. Use take_snapshot or recognize_image, or the Pagehand extension.',
  );
}

/** The fields whose values a snapshot would mask, and the frames that the user's rules exclude. */
async function secretBoxes({ policy }: Session, top: Frame): Promise<Box[]> {
  const inFrame = async (frame: Frame): Promise<(Box | null)[]> => {
    const { owner } = frame;
    if (owner && (await policy.refusalOf(frame)))
      return boxesOf(owner.frame, [await owner.frame.call('holdFrame', owner.token)]);
    const fields = await extra(frame, 'secretFields');
    return fields.length ? boxesOf(frame, fields) : [];
  };
  const found = (await framesIn(top)).map((frame) => within(FRAME_WAIT, inFrame(frame).catch(unlessTop(frame))));
  return (await Promise.all(found)).flat().filter((box) => !!box);
}

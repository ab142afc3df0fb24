// Photographs a part of a tab, without what must stay secret.
import { toUint8Array } from 'js-base64';
import type { Frame } from '../../drivers/types';
import { type Box, intersection } from '../../page/dom/geometry';
import { checkPicture } from '../../session/checks';
import type { Session } from '../../session/session';
import type { Handle } from '../../session/uids';
import { PagehandError } from '../../utils/errors';
import { within } from '../../utils/waiting';
import { blankSheet, MODEL_SIDE, OpenImage } from '../../vision/image';
import { drawLabels, type Label } from '../../vision/labels';
import { extra } from '../extras';
import type { ToolContext } from '../tool';
import { Panorama, type Shoot } from './panorama';

const MOST_FRAMES = 60;
const FRAME_WAIT = 3000;

/** A frame and those in it, as far as they answer. */
export async function framesIn(top: Frame): Promise<Frame[]> {
  const frames = [top];
  for (const frame of frames) {
    const tokens = (await within(FRAME_WAIT, extra(frame, 'frameTokens').catch(unlessTop(frame)))) ?? [];
    const children = await Promise.all(tokens.map((token) => within(FRAME_WAIT, frame.child(token)).catch(() => '')));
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

export function fits(area: Box, screen: Box): boolean {
  const shown = intersection(area, screen);
  return !!shown && shown.width >= area.width - 1 && shown.height >= area.height - 1;
}

export interface Framing {
  /** What to show, in CSS pixels of the top document. */
  area: Box;
  /** Pixels to one CSS pixel, where that stays within the size that models take. */
  scale?: number | undefined;
  /** The element that the area is of. */
  subject?: Handle | undefined;
  /** Their boxes are in viewport pixels. */
  labels?: (() => Promise<Label[]>) | undefined;
}

export function fitScale({ width, height }: Pick<Box, 'width' | 'height'>, scale = 1): number {
  return Math.min(scale, MODEL_SIDE / Math.max(width, height));
}

/** Takes pictures of one tab. `close` puts back whatever it has scrolled. */
export class Camera {
  readonly panorama: Panorama;

  constructor(
    private readonly context: ToolContext,
    private readonly top: Frame,
  ) {
    this.panorama = new Panorama(top, context.signal);
  }

  async photograph({ area, scale: wanted, subject, labels }: Framing): Promise<OffscreenCanvas> {
    const { top, panorama } = this;
    const scale = fitScale(area, wanted);
    const pen = blankSheet(area.width * scale, area.height * scale);
    const shoot = this.onto(pen, scale, labels);
    const { viewport } = await extra(top, 'metrics');
    if (fits(area, viewport)) await shoot({ ...area, x: area.x - viewport.x, y: area.y - viewport.y }, 0, 0);
    else await panorama.cover(null, area, subject ? await holderInTop(subject) : null, shoot);
    return pen.canvas;
  }

  /** A way to draw parts of the screen with `pen`. */
  onto(pen: OffscreenCanvasRenderingContext2D, scale: number, labelsNow: Framing['labels']): Shoot {
    const { top } = this;
    const { session } = this.context;
    return async (part, left, above) => {
      if (!top.tab.screenshot) throw noCamera();
      // A scroll may have brought a secret.
      await checkPicture(session);
      const labels = (await labelsNow?.()) ?? [];
      const hidden = await secretBoxes(session, top);
      const { viewport, page, density } = await extra(top, 'metrics');
      const clip = { ...part, x: part.x + viewport.x - page.x, y: part.y + viewport.y };
      const taken = await top.tab.screenshot({ clip, scale: scale / density });
      const place = (box: Box): Box => {
        const [x, y] = [Math.round((box.x - part.x + left) * scale), Math.round((box.y - part.y + above) * scale)];
        const width = Math.round((box.x + box.width - part.x + left) * scale) - x;
        return { x, y, width, height: Math.round((box.y + box.height - part.y + above) * scale) - y };
      };
      const { x, y, width, height } = place(part);
      pen.drawImage((await OpenImage.open(toUint8Array(taken.data))).drawable, x, y, width, height);
      pen.fillStyle = '#555';
      for (const box of hidden.flatMap((each) => intersection(each, part) ?? []).map(place))
        pen.fillRect(box.x, box.y, box.width, box.height);
      const inPart = labels.flatMap(({ text, box }) => {
        const shown = intersection(box, part);
        return shown ? { text, box: place(shown) } : [];
      });
      drawLabels(pen, inPart);
    };
  }

  close(): Promise<void> {
    return this.panorama.end();
  }
}

/** The element itself, or the top document's frame that it is in. */
async function holderInTop({ frame, handle }: Handle): Promise<number> {
  const { owner } = frame;
  return owner ? holderInTop({ frame: owner.frame, handle: await owner.frame.call('holdFrame', owner.token) }) : handle;
}

/** Whole pixels. */
export function rounded({ x, y, width, height }: Box): Box {
  return { x: Math.round(x), y: Math.round(y), width: Math.ceil(width), height: Math.ceil(height) };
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

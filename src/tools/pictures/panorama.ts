// Photographs more than the screen holds, one screen at a time. Chromium's own capture past the viewport would leave
// the scroll bars hidden, and lazy pictures, other sites' frames and the rest of a pane blank.

import type { Frame } from '../../drivers/types';
import { type Box, intersection } from '../../page/dom/geometry';
import type { Scroller } from '../../page/extras/panning';
import { ignoring } from '../../utils/errors';
import { within } from '../../utils/waiting';
import { extra } from '../extras';

const FRAME_WAIT = 5000;
const MOST_DEPTH = 3;

/** Takes this part of the screen, in viewport pixels, and puts its corner at this point of the picture. */
export type Shoot = (part: Box, x: number, y: number) => Promise<void>;

export class Panorama {
  /** Why the picture may not be whole. */
  readonly flaws = new Set<string>();

  constructor(
    private readonly top: Frame,
    private readonly signal: AbortSignal,
  ) {}

  /** Scrolls a pane, or with `null` the document. */
  pan(pane: number | null, x: number | null = null, y: number | null = null): Promise<Scroller> {
    this.signal.throwIfAborted();
    return extra(this.top, 'pan', pane, x, y);
  }

  /** Has what is lazy load, between two heights, since that moves things. */
  async preload(pane: number | null, from: number, to: number): Promise<void> {
    for (let y = from; y < to; ) {
      const { opening, height } = await this.pan(pane, null, y);
      await extra(this.top, 'awaitPictures');
      y += Math.max(opening.height, 100);
      if (y >= height) break;
    }
  }

  /** Shoots `area` of a pane's or the document's content. `subject` is an element that must stay in sight. */
  async cover(pane: number | null, area: Box, subject: number | null, shoot: Shoot): Promise<void> {
    const [right, bottom] = [area.x + area.width, area.y + area.height];
    for (let y = area.y, below = y; y < bottom; y = below) {
      for (let x = area.x; x < right; ) {
        const { opening, height, ...at } = await this.pan(pane, x, y);
        const shown = { ...opening, x: Math.round(at.x), y: Math.round(at.y) };
        const part = intersection(shown, { x, y, width: right - x, height: bottom - y });
        if (!part || part.x > x + 1 || part.y > y + 1)
          this.flaws.add('A part is blank: the page would not scroll there.');
        if (!part) return;
        below = part.y + part.height;
        const edges = { top: !pane && !subject && y === area.y, bottom: !subject && !pane && below >= bottom };
        await extra(this.top, 'unpin', subject, Boolean(pane), edges);
        await this.awaitDrawing(this.top);
        const onScreen = { ...part, x: part.x - shown.x + opening.x, y: part.y - shown.y + opening.y };
        await shoot(onScreen, part.x - area.x, part.y - area.y);
        x = part.x + part.width;
      }
    }
  }

  async end(): Promise<void> {
    await extra(this.top, 'endPanning').catch(ignoring('navigated'));
  }

  private async awaitDrawing(frame: Frame, depth = 0): Promise<true> {
    const { late, frames } = await extra(frame, 'awaitPictures');
    if (late) this.flaws.add('Some pictures had not loaded.');
    const inFrame = async (token: number): Promise<boolean> => {
      const child = await frame.child(token);
      if (typeof child !== 'object') return false;
      const { viewport, page } = await extra(child, 'metrics');
      if (page.height > viewport.height + 8) this.flaws.add('A frame scrolls by itself, and shows only a part.');
      return this.awaitDrawing(child, depth + 1);
    };
    const inner = depth < MOST_DEPTH ? frames : [];
    const waits = inner.map((token) => within(FRAME_WAIT, inFrame(token)).catch(() => false));
    if (!(await Promise.all(waits)).every(Boolean)) this.flaws.add('A frame did not answer, and may be blank.');
    if (frame.owner) await extra(frame, 'drawn');
    return true;
  }
}

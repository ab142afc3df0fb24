import type { KeyStroke, Modifier } from '../page/act/keys';
import type { Point } from '../page/dom/geometry';
import type { Gesture } from '../page/synthetic';
import { ignoring, PagehandError } from '../utils/errors';
import { delay } from '../utils/waiting';
import type { Frame, Input, Spot } from './types';

/** Input by script-made events, for any driver that can call into a frame. One serves one tab. */
export class SyntheticInput implements Input {
  readonly real = false;
  private hovered: Frame | undefined;
  private held: Spot | undefined;

  async move(spot: Spot): Promise<void> {
    const { held, hovered } = this;
    if (held) {
      // As with a real mouse, the document that got the press gets every move until the release.
      const to = { x: spot.top.x - held.top.x + held.local.x, y: spot.top.y - held.top.y + held.local.y };
      await play(held.frame, { type: 'move', to: spot.frame === held.frame ? spot.local : to });
      return nextFrame();
    }
    if (hovered && hovered !== spot.frame && !hovered.gone) await playLast(hovered, { type: 'leave' });
    this.hovered = spot.frame;
    await play(spot.frame, { type: 'move', to: spot.local });
  }

  async click(spot: Spot, button: 'left' | 'right', count: 1 | 2): Promise<void> {
    this.held = undefined;
    await this.move(spot);
    for (let nth = 1; nth <= count; nth++) {
      await play(spot.frame, { type: 'down', button: button === 'left' ? 0 : 2, count: nth });
      await playLast(spot.frame, { type: 'up' });
    }
  }

  async hold(spot: Spot): Promise<void> {
    await this.move(spot);
    await play(spot.frame, { type: 'down', button: 0, count: 1 });
    this.held = spot;
    await nextFrame();
  }

  async release(spot: Spot): Promise<void> {
    const frame = this.held?.frame ?? spot.frame;
    const cancelled = frame !== spot.frame;
    await this.move(spot).finally(() => {
      this.held = undefined;
    });
    await playLast(frame, { type: 'up', cancelled });
    if (cancelled) {
      throw new PagehandError(
        'unsupported',
        'A drag from one frame into another needs real input, which the Pagehand extension gives in its debugger mode.',
      );
    }
  }

  async wheel(spot: Spot, delta: Point): Promise<void> {
    await this.move(spot);
    await play(spot.frame, { type: 'wheel', delta });
  }

  holdKeys(frame: Frame, keys: Modifier[]): Promise<void> {
    return play(frame, { type: 'modifiers', keys });
  }

  async keys(frame: Frame, strokes: KeyStroke[], signal?: AbortSignal): Promise<void> {
    for (const stroke of strokes) {
      signal?.throwIfAborted();
      await (stroke === strokes.at(-1) ? playLast : play)(frame, { type: 'key', stroke });
    }
  }

  insertText(frame: Frame, text: string): Promise<void> {
    return play(frame, { type: 'text', text });
  }
}

function play(frame: Frame, gesture: Gesture): Promise<void> {
  return frame.call('gesture', gesture);
}

/** For a gesture that may well take its document away. */
async function playLast(frame: Frame, gesture: Gesture): Promise<void> {
  await play(frame, gesture).catch(ignoring('navigated'));
}

/** Drag libraries follow the pointer on timers and animation frames. */
function nextFrame(): Promise<void> {
  return delay(17);
}

import { untracked } from '../../utils/waiting';
import type { Win } from '../dom/tree';

/** Transitions of these change how things look, and not what is there or where. */
const PAINT =
  /color|shadow|background|outline|fill|stroke|filter|decoration|^border|^(offset|computedOffset|easing|composite)$/i;
const LONGEST_ANIMATION = 1500;

export function sleep(win: Win, ms: number): Promise<void> {
  return new Promise((resolve) => untracked(() => win.setTimeout(resolve, ms)));
}

/** Resolves once a frame has been drawn, or soon where none is, as in a frame that is scrolled away. */
export function nextFrame(win: Win): Promise<void> {
  return new Promise((resolve) => {
    untracked(() => win.requestAnimationFrame(() => sleep(win, 0).then(resolve)));
    sleep(win, 50).then(resolve);
  });
}

/** Whether an animation will end soon and moves, shows or hides something. */
export function isUnderWay(animation: Animation): boolean {
  if (animation.playState !== 'running' || !animation.effect) return false;
  const { endTime, localTime } = animation.effect.getComputedTiming();
  if (!(Number(endTime) - Number(localTime) <= LONGEST_ANIMATION)) return false;
  const frames = (animation.effect as KeyframeEffect).getKeyframes();
  return frames.some((frame) => Object.keys(frame).some((property) => !PAINT.test(property)));
}

import { untracked } from '../../utils/waiting';
import type { Win } from '../dom/tree';

/** Transitions of these change how things look, and not what is there or where. */
const PAINT =
  /color|shadow|background|outline|fill|stroke|filter|decoration|^border|^(offset|computedOffset|easing|composite)$/i;
export const LONGEST_ANIMATION = 1500;

export function sleep(win: Win, ms: number): Promise<void> {
  if (!win.matchMedia('(scripting: none)').matches)
    return new Promise((resolve) => untracked(() => win.setTimeout(resolve, ms)));
  // A document that may run no script runs no timer of ours either, but its animations still end.
  const clock = new win.Animation(new win.KeyframeEffect(null, null, ms));
  clock.play();
  return clock.finished.then(() => undefined);
}

/** Resolves once a frame has been drawn, or soon where none is, as in a frame that is scrolled away. */
export function nextFrame(win: Win): Promise<void> {
  return new Promise((resolve) => {
    untracked(() => win.requestAnimationFrame(() => sleep(win, 0).then(resolve)));
    sleep(win, 50).then(resolve);
  });
}

/** How long an animation that moves, shows or hides something has to go. For any other it is infinite. */
export function timeToMove(animation: Animation): number {
  if (animation.playState !== 'running' || !animation.effect) return Infinity;
  const { endTime, localTime } = animation.effect.getComputedTiming();
  const left = Number(endTime) - Number(localTime);
  const frames = left < Infinity ? (animation.effect as KeyframeEffect).getKeyframes() : [];
  return frames.some((frame) => Object.keys(frame).some((property) => !PAINT.test(property))) ? left : Infinity;
}

export function isUnderWay(animation: Animation): boolean {
  return timeToMove(animation) <= LONGEST_ANIMATION;
}

/** A ripple or a pulsing icon moves nothing that is read. */
export function isOrnament({ effect }: Animation): boolean {
  const { target, pseudoElement } = (effect ?? {}) as Partial<KeyframeEffect>;
  return Boolean(pseudoElement || (target && 'ownerSVGElement' in target));
}

import { OURS } from '../../utils/waiting';
import { ask } from '../dom/channel';
import type { Win } from '../dom/tree';

/** Transitions of these change how things look, and not what is there or where. */
const PAINT =
  /color|shadow|background|outline|fill|stroke|filter|decoration|^border|^(offset|computedOffset|easing|composite)$/i;
const LONGEST_ANIMATION = 1500;
/** Images and trackers can hold up the load event long after the page is usable. */
const LOAD_GRACE = 1500;

export function sleep(win: Win, ms: number): Promise<void> {
  return new Promise((resolve) => win.setTimeout(ours(resolve), ms));
}

/** Resolves once a frame has been drawn, or soon where none is, as in a frame that is scrolled away. */
export function nextFrame(win: Win): Promise<void> {
  return new Promise((resolve) => {
    win.requestAnimationFrame(ours(() => sleep(win, 0).then(resolve)));
    sleep(win, 50).then(resolve);
  });
}

/** Marks a callback so that the wait for the page's work does not count it. */
export function ours(callback: () => unknown): () => void {
  return Object.assign(() => void callback(), { [OURS]: true });
}

/** Whether an animation will end soon and moves, shows or hides something. */
export function isUnderWay(animation: Animation): boolean {
  if (animation.playState !== 'running' || !animation.effect) return false;
  const { endTime, localTime } = animation.effect.getComputedTiming();
  if (!(Number(endTime) - Number(localTime) <= LONGEST_ANIMATION)) return false;
  const frames = (animation.effect as KeyframeEffect).getKeyframes();
  return frames.some((frame) => Object.keys(frame).some((property) => !PAINT.test(property)));
}

/** Waits for the work that an action or a page load started. */
export class Settler {
  private earlier = new WeakSet<Animation>();

  /** Shadow roots keep their own animations, so `roots` gives the ones that are known. */
  constructor(
    private readonly win: Win,
    private readonly roots: () => ShadowRoot[],
  ) {}

  start(): void {
    ask(this.win.document, 'start');
    this.earlier = new WeakSet(this.animations());
  }

  /** Resolves to false if the page is still busy after `ms`. */
  async wait(ms: number): Promise<boolean> {
    const { win } = this;
    const deadline = Date.now() + ms;
    for (let wasBusy = this.isBusy(); Date.now() < deadline; ) {
      await nextFrame(win);
      const busy = this.isBusy();
      // What ends in one frame may start more in the next.
      if (!busy && !wasBusy) return true;
      wasBusy = busy;
    }
    return false;
  }

  stop(): void {
    ask(this.win.document, 'stop');
  }

  private isBusy(): boolean {
    const { document, performance } = this.win;
    if (document.readyState !== 'complete') {
      const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
      const parsed = load?.domContentLoadedEventEnd;
      if (!parsed || performance.now() - parsed < LOAD_GRACE) return true;
    }
    if (ask(document, 'busy')) return true;
    return this.animations().some((animation) => !this.earlier.has(animation) && isUnderWay(animation));
  }

  private animations(): Animation[] {
    return [this.win.document, ...this.roots()].flatMap((root) => root.getAnimations());
  }
}

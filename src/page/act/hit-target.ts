import type { Point } from '../dom/geometry';
import { elementAt, elementOf, type Win } from '../dom/tree';
import { INPUT_EVENTS } from './arrival';
import { acceptor } from './click-point';

/** A guard that nobody lifts must not keep the user from clicking. */
const LONGEST_WATCH = 3000;

/** Stops a press that would land on something else because the page moved after the aim was taken. */
export class HitTargetGuard {
  private watch: AbortController | undefined;
  private missed = false;
  private refusedDrop = false;
  private pointer: Point | undefined;

  constructor(
    private readonly win: Win,
    signal: AbortSignal,
  ) {
    const note = ({ clientX, clientY }: MouseEvent): void => {
      this.pointer = { x: clientX, y: clientY };
    };
    win.addEventListener('pointermove', note, { capture: true, passive: true, signal });
    const dragged = ({ dataTransfer }: DragEvent): void => {
      this.refusedDrop = dataTransfer?.dropEffect === 'none';
    };
    win.addEventListener('dragend', dragged, { capture: true, signal });
    signal.addEventListener('abort', () => this.lift());
  }

  /** Whether this document heard the pointer come to `point`. Just after a scroll, another frame may have. */
  heard({ x, y }: Point): boolean {
    return this.pointer !== undefined && Math.hypot(this.pointer.x - x, this.pointer.y - y) < 4;
  }

  /** Says whether the target is still at `point`, and if so watches the next press. */
  set(target: Node, point: Point): boolean {
    this.lift();
    const accepts = acceptor(elementOf(target));
    const meets = (x: number, y: number): boolean => {
      const hit = elementAt(this.win.document, x, y);
      return hit !== null && accepts(hit);
    };
    if (!meets(point.x, point.y)) return false;
    this.watch = new this.win.AbortController();
    const until = Date.now() + LONGEST_WATCH;
    let judged = false;
    const listen = (event: Event): void => {
      if (Date.now() > until) return;
      if (!judged) this.missed = !meets(point.x, point.y);
      judged = true;
      if (!this.missed) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    for (const type of INPUT_EVENTS.press)
      this.win.addEventListener(type, listen, { capture: true, signal: this.watch.signal });
    return true;
  }

  /** Keeps the rest of the press from the page. */
  cancel(): void {
    this.missed = true;
  }

  takeRefusedDrop(): boolean {
    const { refusedDrop } = this;
    this.refusedDrop = false;
    return refusedDrop;
  }

  /** Ends the watch, and says whether the press was stopped. */
  lift(): boolean {
    const { missed } = this;
    this.watch?.abort();
    this.missed = false;
    return missed;
  }
}

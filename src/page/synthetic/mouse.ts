import { flagsOf, type Modifier } from '../act/keys';
import type { Point } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, elementAt, type Win } from '../dom/tree';
import { type Capture, emulateCapture } from './capture';
import { NativeDrag } from './drag';
import { LIKE_REAL } from './events';
import type { Focus } from './focus';
import { scrollFrom, sendWheel } from './scroll';

/** How far the pointer moves, in pixels, before a press becomes a drag. */
const DRAG_THRESHOLD = 4;

interface Press {
  target: Element;
  at: Point;
  button: 0 | 2;
  count: number;
  capture: Capture;
  /** False once the page cancels `pointerdown`, which silences the mouse events of the press. */
  mouseEvents: boolean;
  mayDrag: boolean;
  drag?: NativeDrag;
}

/** Sends pointer and mouse events in the order that a browser does, to whatever is at a point of the viewport. */
export class Mouse {
  /** The keys that are held down. */
  keys: Modifier[] = [];
  private at: Point = { x: 0, y: 0 };
  /** The hovered element and its ancestors. */
  private hovered: Element[] = [];
  private press: Press | undefined;

  constructor(
    private readonly view: Win,
    private readonly focus: Focus,
  ) {}

  move(to: Point): void {
    const step = { movementX: to.x - this.at.x, movementY: to.y - this.at.y };
    const { press } = this;
    this.at = to;
    if (press?.mayDrag && Math.hypot(to.x - press.at.x, to.y - press.at.y) >= DRAG_THRESHOLD) {
      press.mayDrag = false;
      press.drag = NativeDrag.start(this.view, press.target, this.init({}, press.at));
      if (press.drag) this.pointer(press.target, 'pointercancel');
    }
    if (press?.drag) {
      press.drag.move(this.hit(), this.init());
      return;
    }
    const target = press?.capture.element ?? this.hit();
    this.hover(target);
    this.pointer(target, 'pointermove', { ...step, button: -1 });
    if (press?.mouseEvents !== false) this.mouse(target, 'mousemove', step);
  }

  /** The pointer has gone to another document. */
  leave(): void {
    this.hover(undefined);
  }

  down(button: 0 | 2, count: number): void {
    if (this.press) this.up(true);
    const target = this.hit();
    const capture = emulateCapture(this.view);
    const press: Press = { target, at: this.at, button, count, capture, mouseEvents: true, mayDrag: false };
    this.press = press;
    press.mouseEvents = this.pointer(target, 'pointerdown', { button });
    if (!press.mouseEvents || this.mouse(target, 'mousedown', { button, detail: count })) {
      press.mayDrag = button === 0;
      this.focus.press(target);
      this.placeCaret(target, count);
    }
    if (button === 2) this.pointer(target, 'contextmenu', { button });
  }

  /** `cancelled` ends the press with no click or drop. */
  up(cancelled = false): void {
    const { press } = this;
    if (!press) return;
    const { button, count, capture } = press;
    const captor = capture.element;
    const target = captor ?? this.hit();
    this.press = undefined;
    if (press.drag) press.drag.end(this.init(), cancelled);
    else {
      this.pointer(target, cancelled ? 'pointercancel' : 'pointerup', { button });
      if (press.mouseEvents) this.mouse(target, 'mouseup', { button, detail: count });
    }
    capture.end();
    if (captor) this.pointer(captor, 'lostpointercapture');
    if (press.drag || cancelled) return;
    const around: Element[] = ancestry(target);
    const common = captor ?? ancestry(press.target).find((element) => around.includes(element));
    if (!common) return;
    this.pointer(common, button ? 'auxclick' : 'click', { button, detail: count });
    if (count === 2) this.mouse(common, 'dblclick', { detail: count });
  }

  wheel(delta: Point): void {
    const target = this.hit();
    if (sendWheel(target, delta, this.init())) scrollFrom(target, () => delta.y);
  }

  private hit(): Element {
    return elementAt(this.view.document, this.at.x, this.at.y) ?? dom(this.view.document).documentElement;
  }

  private hover(target: Element | undefined): void {
    const before = this.hovered;
    const [previous] = before;
    if (target === previous) return;
    const now: Element[] = target ? ancestry(target) : [];
    this.hovered = now;
    for (const kind of ['pointer', 'mouse'] as const) {
      const send = (element: Element, type: string, relatedTarget: Element | undefined, bubbles: boolean): void => {
        this[kind](element, kind + type, { relatedTarget, bubbles, cancelable: bubbles, composed: bubbles });
      };
      if (previous) send(previous, 'out', target, true);
      for (const left of before) if (!now.includes(left)) send(left, 'leave', target, false);
      if (target) send(target, 'over', dom(previous)?.isConnected ? previous : undefined, true);
      for (const entered of now.toReversed()) if (!before.includes(entered)) send(entered, 'enter', previous, false);
    }
  }

  private placeCaret(target: Element, count: number): void {
    if (!dom(target as HTMLElement).isContentEditable) return;
    const selection = this.view.getSelection();
    const caret = dom(this.view.document).caretPositionFromPoint?.(this.at.x, this.at.y);
    if (!caret || !this.focus.element.contains(caret.offsetNode)) return;
    selection?.collapse(caret.offsetNode, caret.offset);
    if (count < 2) return;
    selection?.modify('move', 'backward', 'word');
    selection?.modify('extend', 'forward', 'word');
  }

  private init(more?: MouseEventInit, { x, y } = this.at): MouseEventInit {
    const { view, press } = this;
    const buttons = press ? press.button || 1 : 0;
    return {
      ...LIKE_REAL,
      view,
      clientX: x,
      clientY: y,
      screenX: view.screenX + x,
      screenY: view.screenY + y,
      buttons,
      ...flagsOf(this.keys),
      ...more,
    };
  }

  private mouse(target: Element, type: string, more?: MouseEventInit): boolean {
    return dom(target).dispatchEvent(new this.view.MouseEvent(type, this.init(more)));
  }

  private pointer(target: Element, type: string, more?: MouseEventInit): boolean {
    const pointer = { pointerId: 1, pointerType: 'mouse', isPrimary: true, pressure: this.press ? 0.5 : 0 };
    return dom(target).dispatchEvent(new this.view.PointerEvent(type, { ...this.init(more), ...pointer }));
  }
}

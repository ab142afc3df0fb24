import type { Point } from '../dom/geometry';
import { INPUT } from '../dom/input-events';
import { dom } from '../dom/native';
import { activeElement, type Win } from '../dom/tree';
import { nextFrame } from './timing';

/** Several for each kind, as a page may keep one of them to itself. */
export const INPUT_EVENTS = {
  press: ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick', 'auxclick', 'contextmenu'],
  move: ['pointermove', 'mousemove', 'pointerover', 'mouseover'],
  key: ['keydown', 'keyup', 'beforeinput', 'input', 'paste'],
};
export type InputKind = keyof typeof INPUT_EVENTS;

export interface InputDetails {
  at?: Point | undefined;
  pasted?: string | undefined;
}

/** What happens inside these sends this document no events. */
const OPAQUE = 'iframe, frame, object, embed, video[controls], audio';
const LATE_FRAMES = 6;

/** Tells by the page's own events whether input came. While one of the browser's prompts is up, none does. */
export class Arrival {
  private listening: AbortController | undefined;
  private heard = false;
  private shows = (): boolean => false;

  constructor(private readonly win: Win) {}

  /** `under` is what the pointer is to meet, and `pasted` what the page is to find if it reads the clipboard. */
  expect(kind: InputKind, under?: Element | null, pasted?: string): void {
    const { win } = this;
    if (kind !== 'move') win.dispatchEvent(new win.CustomEvent(INPUT, { detail: pasted }));
    this.listening?.abort();
    this.listening = new win.AbortController();
    // The list of a select, or an input's own picker, takes the keys while it is open.
    this.heard = activeElement(win.document)?.matches(':is(select, input):is(:open)') ?? false;
    this.shows = () =>
      Boolean(dom(under)?.matches(OPAQUE)) && (kind === 'move' || activeElement(win.document) === under);
    const hear = (): void => {
      this.heard = true;
    };
    const options = { capture: true, passive: true, signal: this.listening.signal };
    for (const type of INPUT_EVENTS[kind]) win.addEventListener(type, hear, options);
  }

  async arrived(): Promise<boolean> {
    const came = (): boolean => this.heard || this.shows();
    for (let frames = 0; frames < LATE_FRAMES && !came(); frames++) await nextFrame(this.win);
    this.listening?.abort();
    return came();
  }
}

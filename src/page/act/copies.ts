import { COPIED, INPUT, INPUT_EFFECT } from '../dom/input-events';
import { dom } from '../dom/native';
import { activeElement, isField, type Win } from '../dom/tree';
import { MASK, type Privacy } from '../read/privacy';
import { selectedText } from './selection';

const LONGEST = 1_000_000;

/** Notes what the page copies in answer to our input. The clipboard itself is never read. */
export class Copies {
  text: string | undefined;
  private until = 0;

  constructor(win: Win, privacy: Privacy, signal: AbortSignal) {
    const note = (text: unknown): void => {
      if (Date.now() < this.until)
        this.text = typeof text === 'string' && text ? privacy.screen(text.slice(0, LONGEST)) : undefined;
    };
    const onCopy = (event: ClipboardEvent): void => {
      const active = activeElement(win.document);
      // The engine reads editors through copy events of its own.
      if (!event.isTrusted || !active || Date.now() > this.until) return;
      const secret = privacy.isSecret(active);
      note(secret ? MASK : isField(active) ? selectedText(active) : String(win.getSelection()));
      const replaced = (last: Event): void => {
        if (last === event && event.defaultPrevented && !secret) note(event.clipboardData?.getData('text/plain'));
      };
      // Added now, these come after the page's own, wherever one of them stops the event.
      for (const each of event.composedPath()) dom(each).addEventListener(event.type, replaced, { once: true });
    };
    const options = { capture: true, signal };
    win.addEventListener(INPUT, () => (this.until = Date.now() + INPUT_EFFECT), options);
    win.addEventListener(COPIED, (event) => note((event as CustomEvent).detail), options);
    for (const type of ['copy', 'cut'] as const) win.addEventListener(type, onCopy, options);
  }
}

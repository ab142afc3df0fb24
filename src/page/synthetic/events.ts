import { dom } from '../dom/native';
import { type Win, windowOf } from '../dom/tree';

/** How the events that a person causes travel. */
export const LIKE_REAL = { bubbles: true, cancelable: true, composed: true } as const;

/** Runs `action`, and says whether the browser sent `target` an event of `type` meanwhile. */
export function fires(target: EventTarget, type: string, action: () => void): boolean {
  let fired = false;
  const note = (): void => {
    fired = true;
  };
  dom(target).addEventListener(type, note, true);
  action();
  dom(target).removeEventListener(type, note, true);
  return fired;
}

/** Tells the page that a control has a new value, with the events that the browser sends when a person sets it. */
export function announce(control: Element, ...types: ('input' | 'change')[]): void {
  for (const type of types)
    dom(control).dispatchEvent(new (windowOf(control).Event)(type, { bubbles: true, composed: type === 'input' }));
}

/** An event with an empty clipboard of its own, which is `data`. */
export function clipboardEvent(view: Win, type: string): { event: ClipboardEvent; data: DataTransfer } {
  const clipboardData = new view.DataTransfer();
  const event = new view.ClipboardEvent(type, { ...LIKE_REAL, clipboardData });
  // Firefox gives the event another transfer.
  return { event, data: event.clipboardData ?? clipboardData };
}

export function isMac(view: Win): boolean {
  return /Mac|iP/.test(view.navigator.platform);
}

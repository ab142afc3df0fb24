import { dom } from '../dom/native';
import type { Win } from '../dom/tree';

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

/** Tells the page that a control has a new value, as the browser does when a person sets it in one go. */
export function announceValue(view: Win, control: Element): void {
  dom(control).dispatchEvent(new view.Event('input', { bubbles: true, composed: true }));
  dom(control).dispatchEvent(new view.Event('change', { bubbles: true }));
}

// Keeps the user's input to the panel from the page, and during a task, their input to the page too.
import { activeElement } from '../../page/dom/tree';

const PRESSES = ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'dblclick', 'contextmenu'];
const KEYS = ['keydown', 'keypress', 'keyup'];
const FOCUS = ['focus', 'focusin', 'blur', 'focusout'];
const OTHERS = ['touchstart', 'touchmove', 'touchend', 'wheel', 'input', 'beforeinput', 'copy', 'cut', 'paste'];
/** The events that the panel's own code listens to. For the rest, what the browser does by default is enough. */
const RELAYED = ['click', 'keydown', 'input'];

/**
 * Stops the panel's events at the window, before the page's shortcuts, menus and focus traps hear of them. For the
 * page, the focus stays where it was for as long as it is in the panel.
 */
export function isolateInput(win: Window, root: ShadowRoot, signal: AbortSignal): void {
  /** The page's element that has not been told that it lost the focus. */
  let unaware: EventTarget | undefined;
  const listener = (event: Event): void => {
    const { type, relatedTarget } = event as FocusEvent;
    const target = panelTarget(event, root);
    const toPanel = (type === 'blur' || type === 'focusout') && relatedTarget === root.host;
    if (!target && !toPanel) return;
    event.stopImmediatePropagation();
    if (!target) unaware = event.composedPath()[0];
    else if (RELAYED.includes(type)) relay(event, target);
    else if (type === 'focusout') {
      const left = unaware;
      unaware = undefined;
      if (left && left !== relatedTarget) announceBlur(left, relatedTarget);
    }
  };
  for (const type of [...PRESSES, ...KEYS, ...FOCUS, ...OTHERS]) {
    // A listener that could cancel a touch or the wheel would slow the page's scrolling.
    win.addEventListener(type, listener, { capture: true, passive: !RELAYED.includes(type), signal });
  }
}

/**
 * Keeps the user's own clicks and keys from the page while `active()`. A covering element would do that too, but the
 * page would then find the cover when it asks what lies under the agent's pointer. Call it after `isolateInput`.
 */
export function maskInput(win: Window, active: () => boolean, onKey: (key: string) => void, signal: AbortSignal): void {
  const listener = (event: Event): void => {
    if (!active() || !event.isTrusted) return;
    event.stopImmediatePropagation();
    const { type, key, ctrlKey, metaKey } = event as KeyboardEvent;
    // The browser's own shortcuts stay the user's.
    if (KEYS.includes(type) && (ctrlKey || metaKey || /^F\d/.test(key))) return;
    event.preventDefault();
    if (type === 'keydown') onKey(key);
  };
  for (const type of [...PRESSES, ...KEYS]) win.addEventListener(type, listener, { capture: true, signal });
}

function panelTarget(event: Event, root: ShadowRoot): EventTarget | undefined {
  const path = event.composedPath();
  if (path.includes(root.host)) return path[0];
  // From the window, a path ends at a closed shadow root, and the panel may be in a dialog inside one.
  if (!event.isTrusted || root.host.getRootNode() === root.ownerDocument) return undefined;
  const { clientX, clientY, pointerType } = event as PointerEvent;
  const pointed = clientX !== undefined && pointerType !== '';
  const element = pointed ? root.elementFromPoint(clientX, clientY) : activeElement(root.ownerDocument);
  return element && root.contains(element) ? element : undefined;
}

/** The copy stays inside the shadow root. It is a plain event, so that only the original presses a button. */
function relay(event: Event, target: EventTarget): void {
  const { type, key, keyCode, shiftKey, isComposing, detail } = event as KeyboardEvent;
  const copy = new Event(type, { bubbles: true, cancelable: true });
  if (!target.dispatchEvent(Object.assign(copy, { key, keyCode, shiftKey, isComposing, detail })))
    event.preventDefault();
}

function announceBlur(element: EventTarget, relatedTarget: EventTarget | null): void {
  element.dispatchEvent(new FocusEvent('blur', { composed: true, relatedTarget }));
  element.dispatchEvent(new FocusEvent('focusout', { composed: true, bubbles: true, relatedTarget }));
}

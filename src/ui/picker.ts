import { isIgnored } from '../page/dom/tree';
import { highlight } from './highlight';

const CONTROL = 'a[href], button, label, select, summary, [role=button], [role=link]';
const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];

/**
 * Lets the user point at an element of `view`: by a click, or by Tab and Enter. The page does not get that click.
 * Resolves to nothing on Escape, or when `signal` aborts.
 */
export function pickElement(view: Window, signal?: AbortSignal): Promise<Element | undefined> {
  return new Promise((resolve) => {
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    let clear: (() => void) | undefined;
    const finish = (element?: Element): void => {
      listening.abort();
      clear?.();
      resolve(element);
    };
    const onPoint = (event: Event): void => {
      const element = targetOf(event);
      clear?.();
      clear = element && highlight(element);
    };
    const onPress = (event: Event): void => {
      const { key } = event as KeyboardEvent;
      const element = targetOf(event);
      if (key !== 'Escape' && (!element || (key && key !== 'Enter'))) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (key || event.type === 'click') finish(key === 'Escape' ? undefined : element);
    };

    signal?.addEventListener('abort', () => finish(), { signal: listening.signal });
    for (const type of ['pointerover', 'focusin']) view.addEventListener(type, onPoint, options);
    for (const type of [...PRESSES, 'keydown']) view.addEventListener(type, onPress, options);
  });
}

/** The element that a person means: a control rather than the icon inside it, and nothing that is ignored. */
function targetOf(event: Event): Element | undefined {
  const path = event.composedPath().filter((node): node is Element => (node as Node).nodeType === 1);
  if (path.some(isIgnored)) return undefined;
  return path[0]?.localName === 'img' ? path[0] : (path.find((element) => element.matches(CONTROL)) ?? path[0]);
}

// React listens once, at its root, and keeps each element's handlers on the element, where only the main world sees them.
import { ask } from '../dom/channel';
import { dom } from '../dom/native';
import { windowOf } from '../dom/tree';
import type { Handles } from '../read/inferred';

const FOUND = 'pagehand:handler';

/** In the main world: names each element under `root` that has a handler, by an event on it. */
export function announceHandlers(root: Element): void {
  const { CustomEvent, Object: Builtin } = windowOf(root);
  const elements = dom(root).getElementsByTagName('*');
  let key: string | undefined;
  for (let index = 0; index < elements.length; index++) {
    const element = elements[index] as Element;
    key ??= Builtin.keys(element).find((name) => name.startsWith('__reactProps$'));
    const props = key ? (element as unknown as Record<string, Record<string, unknown> | undefined>)[key] : undefined;
    const presses = props?.onMouseDown || props?.onPointerDown || props?.onDoubleClick || props?.onContextMenu;
    const detail = props?.onDrop ? 'drops' : presses && 'clicks';
    if (detail) dom(element).dispatchEvent(new CustomEvent(FOUND, { detail, composed: true }));
  }
}

/** In the engine's world: adds those elements to `handles`. */
export function collectHandlers(root: Element, handles: Handles): void {
  const win = windowOf(root);
  // A root stays connected to its document when the frame around that is removed.
  if (!win) return;
  const note = (event: Event): void => {
    handles[(event as CustomEvent).detail === 'drops' ? 'drops' : 'clicks'].add(event.composedPath()[0] as Node);
  };
  win.addEventListener(FOUND, note, true);
  ask(root, 'handlers');
  win.removeEventListener(FOUND, note, true);
}

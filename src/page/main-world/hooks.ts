// Listeners and closed shadow roots cannot be listed by a script, only seen as they are made. Runs in the main world.
import { dom } from '../dom/native';
import type { Win } from '../dom/tree';

export type Handle = 'clicks' | 'drops';

const CLICKS = 'click dblclick mousedown mouseup pointerdown pointerup contextmenu'.split(' ');

/** What a listener for this event makes of its element. */
export function handleOf(type: unknown): Handle | undefined {
  return type === 'drop' ? 'drops' : CLICKS.includes(type as string) ? 'clicks' : undefined;
}

/** The attributes, and the properties, that hold such listeners. */
export const HANDLERS = [...CLICKS, 'drop'].map((type) => `on${type}`);

/** From now on, tells of each element that is given such a listener. A proxy still looks native to scripts that check. */
export function hookListeners(win: Win, note: (element: Element, handle: Handle) => void): void {
  const { apply } = win.Reflect;
  const { prototype } = win.EventTarget;
  prototype.addEventListener = new win.Proxy(prototype.addEventListener, {
    apply(original, target: Element | undefined, args) {
      const handle = handleOf(args[0]);
      if (handle && target && dom(target).nodeType === 1) note(target, handle);
      return apply(original, target, args);
    },
  });
  for (const owner of [win.HTMLElement.prototype, win.SVGElement.prototype]) {
    for (const name of HANDLERS) {
      const { set } = win.Object.getOwnPropertyDescriptor(owner, name) ?? {};
      const noting = (original: (value: unknown) => void, target: Element, args: unknown[]): void => {
        apply(original, target, args);
        if (args[0]) note(target, name === 'ondrop' ? 'drops' : 'clicks');
      };
      if (set) win.Object.defineProperty(owner, name, { set: new win.Proxy(set, { apply: noting }) });
    }
  }
}

export function hookClosedRoots(win: Win, note: (root: ShadowRoot) => void): void {
  const { apply } = win.Reflect;
  const { prototype } = win.Element;
  prototype.attachShadow = new win.Proxy(prototype.attachShadow, {
    apply(original, host, args) {
      const root: ShadowRoot = apply(original, host, args);
      if (root.mode === 'closed') note(root);
      return root;
    },
  });
}

import { dom } from '../dom/native';
import type { Win } from '../dom/tree';

/** The element that has captured the pointer during one press. */
export interface Capture {
  readonly element: Element | undefined;
  end(): void;
}

/**
 * Stands in for pointer capture, which a browser grants only while a real button is down. From an isolated world
 * this changes nothing that the page sees, and events go to whatever is under the pointer.
 */
export function emulateCapture(view: Win): Capture {
  const { prototype } = view.Element;
  const { setPointerCapture, releasePointerCapture, hasPointerCapture } = prototype;
  let element: Element | undefined;
  Object.assign(prototype, {
    setPointerCapture(this: Element) {
      element = this;
    },
    releasePointerCapture(this: Element) {
      if (element === this) element = undefined;
    },
    hasPointerCapture(this: Element) {
      return element === this;
    },
  });
  return {
    get element() {
      return dom(element)?.isConnected ? element : undefined;
    },
    end: () => void Object.assign(prototype, { setPointerCapture, releasePointerCapture, hasPointerCapture }),
  };
}

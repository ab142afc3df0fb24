import type { PageContext } from '../api';
import type { Point } from '../dom/geometry';
import { elementAt } from '../dom/tree';

export function fileDropMethods({ win }: PageContext) {
  let dropped: Event | undefined;
  return {
    /** Whether the page would take files there. A browser opens a file that is dropped anywhere else. */
    takesFiles({ x, y }: Point): boolean {
      const dataTransfer = new win.DataTransfer();
      dataTransfer.items.add(new win.File([], 'file'));
      const init = { dataTransfer, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true };
      const takes = (type: string): boolean =>
        elementAt(win.document, x, y)?.dispatchEvent(new win.DragEvent(type, init)) === false;
      const [, over = false] = ['dragenter', 'dragover', 'dragleave'].map(takes);
      dropped = undefined;
      win.addEventListener('drop', (event) => (dropped = event), { capture: true, once: true });
      return over;
    },
    /** Whether a drop has come since then. */
    gotFiles: (): boolean => Boolean(dropped),
  };
}

import { nextFrame } from '../act/timing';
import type { PageContext } from '../api';
import type { Point } from '../dom/geometry';
import { elementAt } from '../dom/tree';

const OVERLAY_FRAMES = 8;

export function fileDropMethods({ win }: PageContext) {
  let dropped: Event | undefined;
  return {
    /** Whether the page would take files there. A browser opens a file that is dropped anywhere else. */
    async takesFiles({ x, y }: Point): Promise<boolean> {
      const dataTransfer = new win.DataTransfer();
      dataTransfer.items.add(new win.File([], 'file'));
      const init = { dataTransfer, clientX: x, clientY: y, bubbles: true, cancelable: true, composed: true };
      const takes = (type: string): boolean =>
        elementAt(win.document, x, y)?.dispatchEvent(new win.DragEvent(type, init)) === false;
      const first = elementAt(win.document, x, y);
      const isCovered = (): boolean => elementAt(win.document, x, y) !== first;
      takes('dragenter');
      let over = takes('dragover');
      // Many a page lays its drop zone over everything once a drag comes in, and takes it away when that leaves.
      for (let frames = 0; frames < OVERLAY_FRAMES && !isCovered(); frames++) await nextFrame(win);
      if (isCovered()) over = takes('dragover');
      // Pages count these events. A person's drag leaves the first element once it is over the zone.
      const leaveFirst = (): unknown => first?.dispatchEvent(new win.DragEvent('dragleave', init));
      if (over && isCovered()) win.addEventListener('dragover', leaveFirst, { capture: true, once: true });
      else takes('dragleave');
      dropped = undefined;
      win.addEventListener('drop', (event) => (dropped = event), { capture: true, once: true });
      return over;
    },
    /** Whether a drop has come since then. */
    gotFiles: (): boolean => Boolean(dropped),
  };
}

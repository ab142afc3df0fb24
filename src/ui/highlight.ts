import { dom } from '../page/dom/native';
import { untracked } from '../utils/waiting';
import { createOverlay } from './overlay';

const MARGIN = 3;

/**
 * Draws a ring round `element`, which follows it until the returned function is called. Given the layer of a `panel` in
 * the same document, the ring goes behind that.
 */
export function highlight(element: Element, panel?: HTMLElement): () => void {
  const view = element.ownerDocument.defaultView;
  if (!view) return () => {};
  const colour = 'var(--pagehand-accent, #4f46e5)';
  const shared = panel?.ownerDocument === view.document ? panel : undefined;
  const overlay = shared ? undefined : createOverlay(view.document, 'pagehand-highlight');
  // The ring moves inside a shadow root, where the page's observers and our own wait for quiet do not see it.
  const ring = dom(view.document).createElement('pagehand-ring');
  (shared ?? overlay?.layer)?.append(ring);
  ring.style.cssText = `position: fixed; z-index: -1; pointer-events: none; border-radius: 6px;
    box-shadow: 0 0 0 1px #fff, 0 0 0 3px ${colour}, 0 0 0 7px color-mix(in srgb, ${colour} 25%, transparent)`;
  let frame = 0;
  const follow = (): void => {
    const { x, y, width, height } = element.getBoundingClientRect();
    Object.assign(ring.style, {
      display: width || height ? 'block' : 'none',
      left: `${x - MARGIN}px`,
      top: `${y - MARGIN}px`,
      width: `${width + 2 * MARGIN}px`,
      height: `${height + 2 * MARGIN}px`,
    });
    frame = untracked(() => view.requestAnimationFrame(follow));
  };
  follow();
  return () => {
    view.cancelAnimationFrame(frame);
    (overlay?.host ?? ring).remove();
  };
}

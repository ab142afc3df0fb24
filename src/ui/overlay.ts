import { IGNORE, seeThrough } from '../page/dom/tree';

/**
 * Adds an element for our own drawing to `document`, out of reach of the page's styles and of snapshots. It is a
 * popover, so it lies above every stacking context of the page.
 */
export function createOverlay(document: Document, tag: string): HTMLElement {
  const overlay = document.createElement(tag);
  overlay.setAttribute(IGNORE, '');
  seeThrough.add(overlay);
  overlay.popover = 'manual';
  overlay.style.cssText = 'all: initial !important; position: fixed !important; inset: 0 auto auto 0 !important';
  document.documentElement.append(overlay);
  overlay.showPopover();
  return overlay;
}

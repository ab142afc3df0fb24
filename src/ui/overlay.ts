import { dom } from '../page/dom/native';
import { IGNORE, seeThrough } from '../page/dom/tree';

/**
 * Adds an element for our own drawing to `document`, out of reach of the page's styles and of snapshots. `layer` is a
 * popover, so it lies above every stacking context of the page. It is inside the shadow root, where the page's rules
 * for popovers and their `::backdrop` do not find it.
 */
export function createOverlay(document: Document, tag: string): { host: HTMLElement; layer: HTMLElement } {
  const host = dom(document).createElement(tag);
  host.setAttribute(IGNORE, '');
  seeThrough.add(host);
  host.style.cssText = 'all: initial !important; position: fixed !important';
  const layer = Object.assign(dom(document).createElement('div'), { popover: 'manual' });
  layer.style.cssText = 'all: initial; position: fixed; inset: 0 auto auto 0';
  host.attachShadow({ mode: 'open' }).append(layer);
  dom(document).documentElement.append(host);
  layer.showPopover();
  return { host, layer };
}

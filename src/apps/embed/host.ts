// The element that the panel lives in, kept within the user's sight and reach whatever the page does.
import { dom } from '../../page/dom/native';
import { activeElement, ancestry, elementAt } from '../../page/dom/tree';
import { createOverlay } from '../../ui/overlay';
import { delay } from '../../utils/waiting';

/** The least width, in the panel's own pixels, that a pinch may leave it. */
const NARROWEST = 280;
const MODAL_CHECK_MS = 200;

export interface PanelElement {
  root: ShadowRoot;
  /** In the page's coordinates. */
  layer: HTMLElement;
  /** Covers the part of the page that is on screen. */
  screen: HTMLElement;
  /** From now on, also looks for modal dialogs in shadow roots. Nothing announces those, so it looks often. */
  followModals(onMove: () => void): Promise<void>;
}

export function createHost(win: Window, signal: AbortSignal): PanelElement {
  const { document } = win;
  const { host, layer } = createOverlay(document, 'pagehand-panel');
  const screen = layer.appendChild(Object.assign(dom(document).createElement('div'), { className: 'screen' }));
  let moved = (): void => {};

  // A modal dialog makes all else inert, Stop included, and some routers replace the whole document.
  const place = (): void => {
    if (host.inert) host.inert = false;
    const parent = topModal(document) ?? dom(document).documentElement;
    if (host.parentNode === parent && layer.matches(':popover-open')) return;
    parent.append(host);
    layer.showPopover();
    moved();
  };
  const observer = new MutationObserver((records) => {
    if (!host.isConnected || records.some(({ type }) => type === 'attributes')) place();
  });
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ['open', 'inert'] });
  if (dom(document).querySelector('dialog:modal')) place();
  if (win.visualViewport) followViewport(win.visualViewport, screen, signal);
  signal.addEventListener('abort', () => {
    observer.disconnect();
    host.remove();
  });
  return {
    root: host.shadowRoot as ShadowRoot,
    layer,
    screen,
    async followModals(onMove) {
      for (moved = onMove; !signal.aborted; await delay(MODAL_CHECK_MS)) if (!dom(document).hidden) place();
    },
  };
}

/** Only the topmost modal dialog takes the pointer, also on its backdrop, and only it can hold the focus. */
function topModal(document: Document): Element | undefined {
  const reachable = [elementAt(document, 0, 0), activeElement(document)].flatMap((each) =>
    each ? ancestry(each) : [],
  );
  const modal = reachable.find((element) => element.matches('dialog:modal'));
  return modal ?? [...document.querySelectorAll('dialog:modal')].at(-1);
}

/**
 * On a phone, what is fixed belongs to a viewport as wide as the page, of which a part is on screen: less still under
 * a keyboard. A page that is shown zoomed out must not shrink the panel either.
 */
function followViewport(viewport: VisualViewport, screen: HTMLElement, signal: AbortSignal): void {
  const fit = (): void => {
    const { offsetLeft, offsetTop, width, height, scale } = viewport;
    const zoom = Math.min(scale, Math.max(1, NARROWEST / width));
    Object.assign(screen.style, {
      width: `${width * zoom}px`,
      height: `${height * zoom}px`,
      transform: `translate(${offsetLeft}px, ${offsetTop}px) scale(${1 / zoom})`,
    });
  };
  for (const type of ['resize', 'scroll']) viewport.addEventListener(type, fit, { signal });
  fit();
}

// The content script that lets the user point at an element, and later shows that element to the engine.
import { POINT, POINTED } from '../../page/dom/channel';
import { pickElement } from '../../ui/picker';

/** `pick` waits for a click; `image` looks for the image with this address; `offer` makes a choice the one to show. */
export type PickerOrder = { pick: string } | { image: string; as: string } | { offer: string };

/** `text` is whole: the panel masks it before it cuts it. */
export interface Picked {
  text: string;
  origin: string;
}

const SERVED = Symbol.for('pagehand.picking');
const chosen = new Map<string, Element>();
let offered: Element | undefined;

async function obey(order: PickerOrder, signal: AbortSignal): Promise<Picked | null> {
  if ('offer' in order) {
    offered = chosen.get(order.offer);
    return offered?.isConnected ? { text: '', origin } : null;
  }
  const element =
    'pick' in order
      ? await pickElement(window, signal)
      : [...document.images].find(({ currentSrc }) => currentSrc === order.image);
  if (!element) return null;
  chosen.set('pick' in order ? order.pick : order.as, element);
  // biome-ignore lint/performance/useDomNodeTextContent: the label is what the user sees
  const { ariaLabel, alt, innerText, placeholder, localName } = element as HTMLInputElement;
  return { text: ariaLabel || alt || innerText?.trim() || placeholder || localName, origin };
}

if (!(SERVED in window)) {
  Object.defineProperty(window, SERVED, {});
  addEventListener(POINT, () => {
    offered?.dispatchEvent(new Event(POINTED, { composed: true }));
    offered = undefined;
  });
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name !== 'picker') return;
    const life = new AbortController();
    port.onDisconnect.addListener(() => life.abort());
    port.onMessage.addListener(async (order: PickerOrder) => {
      const picked = await obey(order, life.signal);
      if (!life.signal.aborted) port.postMessage({ picked });
    });
  });
}

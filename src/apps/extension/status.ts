import type { Refusal } from '../../bridge/protocol';

export type LinkState = 'off' | 'waiting' | 'connected' | Refusal;

/** The bridge as the service worker sees it now. It is sent over a port and never stored, so it cannot go stale. */
export interface BridgeStatus {
  state: LinkState;
  clients: { id: string; name: string; busy: boolean; tabs: number[] }[];
}

/** What a page of the extension asks of the service worker. */
export interface Order {
  disconnect: string;
}

/**
 * Tells `listener` of each change for as long as this page lives. When the service worker is stopped, the port closes,
 * and opening another starts it again.
 */
export function followBridge(listener: (status: BridgeStatus) => void): (order: Order) => void {
  let port: chrome.runtime.Port;
  const open = (): void => {
    port = chrome.runtime.connect();
    port.onMessage.addListener(listener);
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      listener({ state: 'waiting', clients: [] });
      setTimeout(open, 250);
    });
  };
  open();
  return (order) => port.postMessage(order);
}

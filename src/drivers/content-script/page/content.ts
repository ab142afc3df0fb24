// The content script. Each port is one client's engine in this document, with UIDs of its own.
import { createPageApi } from '../../../page/api';
import { dispatch } from '../../../page/dispatch';
import { closedRoots } from '../../../page/dom/tree';
import { type FromPage, PORT, type Request } from '../messages';
import { InputEffects } from './input-effects';
import { driverMethods } from './methods';

const SERVED = Symbol.for('pagehand.serving');

function serve(port: chrome.runtime.Port): void {
  if (port.name !== PORT) return;
  const life = new AbortController();
  const send = (message: FromPage): void => (life.signal.aborted ? undefined : port.postMessage(message));
  const page = createPageApi(window);
  const effects = new InputEffects(send, life.signal);
  const api = { ...page, ...driverMethods(page, effects, life.signal) };
  port.onMessage.addListener(async ({ id, method, args }: Request) => {
    send({ id, ...(await effects.during(method, () => dispatch(api, method, args))) });
  });
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    life.abort();
    page.dispose();
  });
}

if (!(SERVED in window)) {
  Object.defineProperty(window, SERVED, {});
  closedRoots.ask = (element) => (element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null);
  chrome.runtime.onConnect.addListener(serve);
}

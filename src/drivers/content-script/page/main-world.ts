// The entry that runs among the page's own scripts, to learn what a debugger would have been told.
import { dom } from '../../../page/dom/native';
import { hookFilePickers } from '../../../page/main-world/file-pickers';
import { hookListeners } from '../../../page/main-world/hooks';
import { serveMainWorld } from '../../../page/main-world/server';
import { serveUnseen } from '../../../page/main-world/unseen';
import { wrapMethod } from '../../../page/main-world/wrap-method';
import { isUnwatched } from '../../dom/watch';
import { interceptOpeningCalls } from '../../openings';
import { CHOOSER, FOUND, type Handle, REVEAL, tell } from './events';

const MOST_LISTENERS = 5000;
const SERVED = Symbol.for('pagehand.watching');

function watchListeners(): void {
  const noted: Record<Handle, WeakRef<Node>[]> = { clicks: [], drops: [] };
  hookListeners(window, (element, handle) => {
    if (isUnwatched()) return;
    if (noted[handle].push(new WeakRef(element)) > 2 * MOST_LISTENERS) noted[handle].splice(0, MOST_LISTENERS);
  });
  addEventListener(REVEAL, () => {
    const found = (node: Node | undefined, detail: Handle): unknown =>
      node && dom(node).isConnected && dom(node).dispatchEvent(new CustomEvent(FOUND, { detail, composed: true }));
    for (const each of noted.clicks) found(each.deref(), 'clicks');
    for (const each of noted.drops) found(each.deref(), 'drops');
    for (const element of dom(document).querySelectorAll<HTMLElement>('body *')) {
      if (dom(element).onclick) found(element, 'clicks');
    }
  });
}

function watchDialogs(): void {
  for (const type of ['alert', 'confirm', 'prompt'] as const) {
    wrapMethod(window, type, (call, _, args) => {
      const message = String(args[0] ?? '');
      if (type === 'alert' && tell({ type, message })) return undefined;
      tell({ type: 'dialog', dialog: { type, message } });
      try {
        return call();
      } finally {
        tell({ type: 'dialog-closed' });
      }
    });
  }
}

function watchOpenings(): void {
  interceptOpeningCalls(window, {
    popup(address, by) {
      const url = address && URL.parse(address, dom(document).baseURI)?.href;
      if (!url || navigator.userActivation.isActive) return false;
      return tell(by === 'form' ? { type: 'form-popup' } : { type: 'open', url });
    },
    chooser: (input) => !dispatchEvent(new FocusEvent(CHOOSER, { relatedTarget: input, cancelable: true })),
  });
}

if (!(SERVED in window)) {
  Object.defineProperty(window, SERVED, {});
  if (serveMainWorld(window)) hookFilePickers();
  serveUnseen(window);
  watchListeners();
  watchDialogs();
  watchOpenings();
}

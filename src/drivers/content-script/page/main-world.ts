// The entry that runs among the page's own scripts, to learn what a debugger would have been told.
import { hookListeners } from '../../../page/main-world/hooks';
import { serveMainWorld } from '../../../page/main-world/server';
import { opensTab } from '../../dom/limits';
import { FOUND, type Handle, REVEAL, tell } from './events';

const MOST_LISTENERS = 5000;
const SERVED = Symbol.for('pagehand.watching');

function watchListeners(): void {
  const noted: Record<Handle, WeakRef<Node>[]> = { clicks: [], drops: [] };
  hookListeners(window, (element, handle) => {
    if (noted[handle].push(new WeakRef(element)) > 2 * MOST_LISTENERS) noted[handle].splice(0, MOST_LISTENERS);
  });
  addEventListener(REVEAL, () => {
    const found = (node: Node | undefined, detail: Handle): unknown =>
      node?.isConnected && node.dispatchEvent(new CustomEvent(FOUND, { detail, composed: true }));
    for (const each of noted.clicks) found(each.deref(), 'clicks');
    for (const each of noted.drops) found(each.deref(), 'drops');
    for (const element of document.querySelectorAll<HTMLElement>('body *')) {
      if (element.onclick) found(element, 'clicks');
    }
  });
}

function watchDialogs(): void {
  for (const type of ['alert', 'confirm', 'prompt'] as const) {
    const apply = (original: () => unknown, _: unknown, args: unknown[]): unknown => {
      const message = String(args[0] ?? '');
      if (type === 'alert' && tell({ type, message })) return undefined;
      tell({ type: 'dialog', dialog: { type, message } });
      try {
        return Reflect.apply(original, window, args);
      } finally {
        tell({ type: 'dialog-closed' });
      }
    };
    Object.assign(window, { [type]: new Proxy(window[type], { apply }) });
  }
}

function watchPopups(): void {
  window.open = new Proxy(window.open, {
    apply(original, _, args) {
      const url = URL.parse(args[0] ?? '', document.baseURI)?.href;
      const blocked = url && args[0] && !navigator.userActivation.isActive && opensTab(window, args[1] || '_blank');
      return blocked && tell({ type: 'open', url }) ? null : Reflect.apply(original, window, args);
    },
  });
}

if (!(SERVED in window)) {
  Object.defineProperty(window, SERVED, {});
  serveMainWorld(window);
  watchListeners();
  watchDialogs();
  watchPopups();
}

import { answerWith, ask } from '../dom/channel';
import { dom } from '../dom/native';
import type { Win } from '../dom/tree';
import { HANDLERS, hookClosedRoots, hookListeners } from './hooks';

/** Tells a debugger when its search for listeners and closed roots would find nothing new. */
export function serveUnseen(win: Win): void {
  if (ask(win.document, 'unseen') !== undefined) return;
  const late = dom(win.document).readyState !== 'loading' || dom(win.document).body !== null;
  const marked = new win.WeakSet<Element>();
  const attributes = HANDLERS.map((name) => `[${name}]`).join();
  /** These go up as elements in the document get them. */
  const counts = { listeners: 0, roots: 0 };
  const note = (element: Element, what: keyof typeof counts): void => {
    marked.add(element);
    if (dom(element).isConnected) counts[what]++;
  };
  hookListeners(win, (element) => note(element, 'listeners'));
  hookClosedRoots(win, ({ host }) => note(host, 'roots'));
  const has = (element: Element): boolean => marked.has(element) || dom(element).shadowRoot !== null;
  const mayBeIn = (element: Element): boolean => {
    if (late || has(element) || dom(element).matches(attributes) || dom(element).querySelector(attributes)) return true;
    for (const inner of dom(element).getElementsByTagName('*')) if (has(inner)) return true;
    return false;
  };
  answerWith(win, (question, about) => {
    if (question === 'unseen') return `${counts.listeners} ${counts.roots}`;
    if (question === 'unseen in') return mayBeIn(about) ? 'yes' : '';
  });
}

import { dom } from '../../page/dom/native';
import { isElement, type Win } from '../../page/dom/tree';

const CODE =
  'script[src]:not([nomodule]):is(:not([type]), [type=""], [type=module], [type$=javascript]), link[rel=modulepreload]';

/** Keeps `pending` to the scripts that the page has added and is still fetching, until `signal` aborts. */
export function watchCode(win: Win, pending: Set<Element>, signal: AbortSignal): void {
  const observer = new win.MutationObserver((records) => {
    for (const node of records.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (!isElement(node) || !dom(node).matches(CODE)) continue;
      pending.add(node);
      for (const type of ['load', 'error']) dom(node).addEventListener(type, () => pending.delete(node), { signal });
    }
  });
  // Loaders add their scripts at the top level. One that comes with other markup never runs.
  for (const parent of [dom(win.document).head, dom(win.document).body])
    if (parent) observer.observe(parent, { childList: true });
  signal.addEventListener('abort', () => observer.disconnect());
}

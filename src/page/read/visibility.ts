// What a document renders. Snapshots and extraction both decide it here.
import { dom } from '../dom/native';
import { isTag } from '../dom/tree';

const UNSEEN = new Set('script style noscript template head title meta link base desc defs symbol datalist'.split(' '));
const OPAQUE = new Set(['canvas', 'video', 'audio', 'iframe', 'frame', 'embed']);

/** Whatever its style says, nothing in it is content. */
export function isUnseen(tag: string): boolean {
  return UNSEEN.has(tag);
}

/** The browser draws it, and its children are only a fallback. */
export function isOpaque(tag: string): boolean {
  return OPAQUE.has(tag);
}

/** The children that a folded element still shows, such as the summary of closed details. Undefined if it is open. */
export function shownWhenFolded(
  element: HTMLElement,
  tag: string,
  style: CSSStyleDeclaration,
  mayBeHidden = true,
): HTMLElement[] | undefined {
  if (tag === 'details' && !element.hasAttribute('open')) {
    return [...element.children].filter((child) => isTag(child, 'summary')).slice(0, 1);
  }
  // Reading this property of every element would slow the walk.
  const folds = tag === 'div' || tag === 'section' || (mayBeHidden && dom(element).hidden);
  return folds && style.contentVisibility === 'hidden' ? [] : undefined;
}

// How an element takes its place in the lines of a snapshot.
import type { PartKind } from '../../snapshot/tree';
import { dom } from '../dom/native';
import { isElement, styleOf, type Win } from '../dom/tree';

const ROLE_KINDS = new Map<string, PartKind>([
  ...(['cell', 'gridcell', 'columnheader', 'rowheader'] as const).map((role): [string, PartKind] => [role, 'cell']),
  ['row', 'row'],
  ['listitem', 'item'],
  ['article', 'item'],
  ['heading', 'heading'],
]);

export function kindOf(tag: string, role: string, display: string): PartKind {
  const byRole = role && ROLE_KINDS.get(role);
  if (byRole) return byRole;
  if (tag === 'td' || tag === 'th') return 'cell';
  if (tag === 'tr') return 'row';
  if (tag.length === 2 && tag[0] === 'h' && tag !== 'hr') return 'heading';
  if (display.startsWith('inline') || display === 'contents' || display === 'math' || display.startsWith('ruby')) {
    return tag === 'text' ? 'block' : 'inline';
  }
  return tag === 'li' || tag === 'article' ? 'item' : 'block';
}

/** An inline box that is as wide as its list is a row all the same. */
export function fillsList(element: HTMLElement, tag: string, display: string): boolean {
  if (tag !== 'li' || !display.startsWith('inline-')) return false;
  return element.offsetWidth > 0.9 * (dom(element.parentElement)?.clientWidth || Number.POSITIVE_INFINITY);
}

/** Cards of one list share their tag and their first class, or else their build. */
export function signature(element: HTMLElement, tag: string, classes = dom(element).getAttribute('class')): string {
  const own = dom(element);
  return `${tag}.${classes?.trim().split(' ', 1)[0] || own.childElementCount} ${dom(own.firstElementChild)?.localName}`;
}

/** Neighbours with no white space between them may still be drawn apart. */
export function standsApart(element: HTMLElement, style: CSSStyleDeclaration, win: Win): boolean {
  const previous = dom(element).previousSibling;
  if (!previous || !isElement(previous)) return false;
  const before = styleOf(previous, win);
  return style.marginLeft !== '0px' || before.marginRight !== '0px' || style.paddingLeft !== '0px';
}

export function keepsSpace(data: string, style: CSSStyleDeclaration, preformatted: boolean): boolean {
  if (!preformatted && data.length > 1 && !data.trim() && data.includes('\n')) return false;
  const { whiteSpace } = style;
  return /^(pre|break)/.test(whiteSpace) && whiteSpace !== (data.includes('\n') ? '' : 'pre-line');
}

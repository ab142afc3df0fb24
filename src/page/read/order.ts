// Puts parts in the order in which they are drawn, where that is not the order of the source.
import type { Part } from '../../snapshot/tree';
import { boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { isElement, styleOf } from '../dom/tree';

/** A script that moves a list's rows, as a virtual list does, gives each its offset in an inline style. */
export function isPlaced(node: Node): boolean {
  return isElement(node) && /translate|(?<!-)top:/.test(dom(node).getAttribute('style') ?? '');
}

/** Sorts a column of placed rows from the top, and the items of a flex or grid box by their `order`. */
export function sortAsDrawn(holder: Part<Node>, isFlex: boolean): void {
  const rows = holder.children.filter(({ kind, text }) => kind !== 'text' || text.trim());
  let left: number | undefined;
  // Things that lie about on a surface have no order.
  const isColumn = rows.every(({ source }) => {
    if (!isPlaced(source)) return false;
    const { x } = boxOf(source);
    left ??= x;
    return x === left;
  });
  if (!isColumn && !isFlex) return;
  const placeOf = ({ source }: Part<Node>): number =>
    isColumn ? boxOf(source).y : source !== holder.source && isElement(source) ? Number(styleOf(source).order) : 0;
  holder.children = rows
    .map((row) => [placeOf(row), row] as const)
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row);
}

// Red says something of a table's row even where there are no usual rows to compare it with.
import { groupBy } from '../../utils/lists';
import { dom } from '../dom/native';
import { lookOf } from './look';
import { holderOf, type Peer, wordsOf } from './peers';
import { isRed } from './prominence';

const MOST_STYLES = 6;

/** The rows in `parent` that are red in most of their cells. */
export function redRows(parent: Peer): Peer[] {
  const rows = parent.children.filter(({ kind, children }) => kind === 'row' && !children.every(isHeading));
  const groups = groupBy(rows, stylingOf);
  // Where every row of a list is red, so is the site.
  if (groups.length > MOST_STYLES || (groups.length === 1 && rows.length > 2)) return [];
  const red = groups.filter(([row]) => row && stylingOf(row).trim() && isRedRow(row)).flat();
  return red.length === rows.length && rows.length > 2 ? [] : red;
}

function isHeading({ kind, source }: Peer): boolean {
  return kind !== 'cell' || dom(source as Element).matches('th, [role=columnheader]');
}

function stylingOf({ classes, children }: Peer): string {
  let styling = classes;
  for (const cell of children) styling += cell.classes;
  return styling;
}

function isRedRow(row: Peer): boolean {
  const cells = row.children.filter(wordsOf).slice(0, 5);
  const isRedCell = (cell: Peer): boolean => isRed(lookOf(row.source as Element, holderOf(cell)));
  return cells.length > 1 && 2 * cells.filter(isRedCell).length > cells.length;
}

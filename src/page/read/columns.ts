import { boxOf, centre } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, isTag } from '../dom/tree';

const GRID = '[role=grid], [role=treegrid], [role=table]';

/** The heading of the column that an element is in. */
export function headingOver(element: HTMLElement): Element | undefined {
  const cell = dom(element).closest('td, [role=cell], [role=gridcell]');
  if (!cell) return undefined;
  if (isTag(cell, 'td')) return tableHeading(cell);
  // A grid's cells need not be in their columns' order, nor all be there. The last heading is under any of a group.
  const { x } = centre(boxOf(cell));
  return [...(dom(cell).closest(GRID)?.querySelectorAll('[role=columnheader]') ?? [])].findLast((heading) => {
    const box = boxOf(heading);
    return box.x <= x && x < box.x + box.width;
  });
}

function tableHeading(cell: HTMLTableCellElement): Element | undefined {
  const table = cell.closest('table');
  const head = table?.querySelector('th') ? table.rows[0] : table && detachedHead(table);
  const row = cell.parentElement as HTMLTableRowElement;
  const heading = head?.cells.length === row.cells?.length ? head?.cells[cell.cellIndex] : undefined;
  const isTitle = heading?.localName === 'th' && !heading.querySelector('input:not([type=hidden]), select, textarea');
  return isTitle ? heading : undefined;
}

/** Headings that stay put while the rows scroll are in a table of their own, just before. */
function detachedHead(table: HTMLTableElement): HTMLTableRowElement | undefined {
  const before = ancestry(table)
    .slice(0, 5)
    .map((each) => dom(each).previousElementSibling)
    .find(Boolean);
  const head = before && (isTag(before, 'table') ? before : dom(before).querySelector('table'));
  return head?.rows.length === 1 ? head.rows[0] : undefined;
}

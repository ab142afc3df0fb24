import { best, linksOf, type OutlineNode, partsOf, textOf } from '../snapshot/outline';
import { innermost } from './list';
import { standsOut, type Table, type TableRow } from './table';

/**
 * A table that is drawn with plain boxes: rows whose cells each stand under one of a row of titles.
 * @param head The rows of an earlier table that has nothing but a header.
 */
export function drawnTable(parent: OutlineNode, records: OutlineNode[], head: TableRow[]): Table | undefined {
  const isPlain = ({ part }: TableRow) => !/\d/.test(textOf(part)) && !linksOf(part).length;
  const lowest = head.at(-1);
  const gap = lowest && (records[0] as OutlineNode).box.y - lowest.part.box.y - lowest.part.box.height;
  // A virtual list keeps some rows above its window.
  const body = lowest && Math.abs(gap as number) < 400 && arrange(records.map(toRow), lowest);
  if (body) return { head, body };

  const siblings = partsOf(parent);
  const above = siblings[siblings.indexOf(records[0] as OutlineNode) - 1];
  for (const parts of [records, ...(above ? [[above, ...records]] : [])]) {
    const [first, second] = parts.slice(0, 2).map(toRow);
    if (!first || parts.length < 3 || first.cells.length < 2) continue;
    const rest = parts.slice(1).map(toRow);
    const body = (standsOut(first, second) || (isPlain(first) && !rest.some(isPlain))) && arrange(rest, first);
    if (body) return { head: [first], body };
  }
  return undefined;
}

function toRow(part: OutlineNode): TableRow {
  return { part, cells: partsOf(innermost(part)).filter(({ box }) => box.width), index: undefined };
}

/** Puts each cell in the column of the title above it. Undefined if the rows do not line up with the titles. */
function arrange(rows: TableRow[], header: TableRow): TableRow[] | undefined {
  const titles = [...new Set(header.cells)].filter((cell) => cell !== undefined);
  const isLine = titles.every((title) => titles.every((other) => other === title || shared(title, other) < 2));
  if (!isLine) return undefined;
  const body = rows.map((row) => {
    const cells: OutlineNode[] = [];
    for (const cell of row.cells as OutlineNode[]) {
      const title = best(titles, (each) => Math.round(shared(each, cell) / 8)) as OutlineNode;
      if (shared(title, cell) > -40) cells[header.cells.indexOf(title)] = cell;
    }
    return { ...row, cells };
  });
  const counts = body.map(({ cells }) => cells.filter(Boolean).length);
  return counts.every((count, at) => count > 1 && count === rows[at]?.cells.length) ? body : undefined;
}

/** How much of their width two parts have in common. */
function shared({ box: a }: OutlineNode, { box: b }: OutlineNode): number {
  return Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
}

import { best, linksOf, type OutlineNode, partsOf, sum, textOf } from '../snapshot/outline';
import { innermost, piecesOf } from './list';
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

/** A table whose cells have no rows round them, as in a CSS grid or a window on one. */
export function latticeTable(parent: OutlineNode): Table | undefined {
  const cells = partsOf(parent).filter(({ box }) => box.width && box.height);
  if (cells.length < 6 || cells.some((cell) => cell.inline || piecesOf(cell) > 2)) return undefined;
  const lines = new Map<number, OutlineNode[]>();
  for (const cell of cells) lines.set(cell.box.y, [...(lines.get(cell.box.y) ?? []), cell]);
  const rows = [...lines.values()].map((line): TableRow => {
    const [first, last] = [line.sort((a, b) => a.box.x - b.box.x)[0], line.at(-1)] as [OutlineNode, OutlineNode];
    const box = { ...first.box, width: last.box.x + last.box.width - first.box.x };
    const part = { id: first.id, tag: 'record', attributes: {}, children: line, box, emphasis: parent.emphasis };
    return { part, cells: line, index: undefined };
  });
  const [first, ...rest] = rows.sort((a, b) => a.part.box.y - b.part.box.y) as [TableRow, ...TableRow[]];
  const edges = ({ cells }: TableRow) => cells.map((cell) => cell?.box.x).join();
  if (first.cells.length < 2 || rest.length < 2 || rest.some((row) => edges(row) !== edges(first))) return undefined;
  if (standsOut(first, rest[0])) return { head: [first], body: rest };
  // Tiles and links are set out so too. A window has room for more, and its columns differ in kind.
  const kindsOf = (column: number) =>
    [
      ...new Set(
        rows.map(({ cells }) =>
          textOf(cells[column] as OutlineNode)
            .replace(/\p{L}+/gu, 'a')
            .replace(/\d+/g, '0'),
        ),
      ),
    ]
      .sort()
      .join();
  const isWindow =
    parent.box.height > 1.5 * sum(rows, ({ part }) => part.box.height) && !cells.every((cell) => linksOf(cell).length);
  return isWindow &&
    (parent.box.width > first.part.box.width + 2 || first.cells.some((_, column) => kindsOf(column) !== kindsOf(0)))
    ? { head: [], body: rows }
    : undefined;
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

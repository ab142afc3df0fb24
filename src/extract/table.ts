import {
  asSeen,
  findAll,
  findOutermost,
  is,
  labelOf,
  linksOf,
  type OutlineNode,
  partsOf,
  sum,
  textOf,
  weightOf,
} from '../snapshot/outline';
import { type Column, isConstant, type Rows, toRows } from './rows';

/** One row with merged cells spread out, so that a cell may stand in several places. */
export interface TableRow {
  cells: (OutlineNode | undefined)[];
  /** `aria-rowindex`, which a grid gives when only some of its rows are in the document. */
  index: number | undefined;
  /** The text of the full-width row that heads its group. */
  group?: string | undefined;
  part: OutlineNode;
}

export interface Table {
  head: TableRow[];
  body: TableRow[];
}

/** HTML's own limit. */
const MAX_SPAN = 1000;

export const isTable = (part: OutlineNode) => is(part, /^(table|grid|treegrid)$/);
const isRow = (part: OutlineNode) => is(part, /^(tr|row)$/);
const isCell = (part: OutlineNode) => is(part, /^(td|th|cell|gridcell|columnheader|rowheader)$/);
const isHeader = (cell: OutlineNode) => is(cell, /^(th|columnheader)$/) && cell.attributes.scope !== 'row';
const distinct = ({ cells }: TableRow) => [...new Set(cells)].filter((cell) => cell !== undefined);

/** Reads a table or an ARIA grid. Undefined for one that only lays a page out. */
export function readTable(table: OutlineNode): Table | undefined {
  if (is(table, /^(presentation|none)$/)) return undefined;
  // A grid may be built of plain tables, but a table inside a cell is that cell's own affair.
  // It may also put its header last in the document.
  const isTitles = (row: OutlineNode) => Number(findOutermost(row, isCell).every((cell) => is(cell, /^columnheader$/)));
  const parts = findOutermost(table, isRow);
  if (table.tag !== 'table') parts.sort((a, b) => isTitles(b) - isTitles(a));
  const inHead = new Set(findAll(table, ({ tag }) => tag === 'thead', isRow).flatMap(partsOf));
  const inFoot = new Set(findAll(table, ({ tag }) => tag === 'tfoot', isRow).flatMap(partsOf));
  const rows = joinPieces(layOut(table, parts)).filter((row) => inHead.has(row.part) || distinct(row).some(labelOf));
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const isBand = (row: TableRow) => width > 1 && distinct(row).length === 1 && row.cells.length === width;

  const heads = (row: TableRow) =>
    inHead.has(row.part) || distinct(row).every((cell) => isHeader(cell) || !labelOf(cell));
  const lead = rows.findIndex((row) => !heads(row) && !isBand(row));
  let head = rows.slice(0, lead < 0 ? undefined : lead).filter((row) => !isBand(row));
  if (!head.length) head = rows.slice(lead, lead + 1).filter((row) => standsOut(row, rows[lead + 1]));
  const nests = sum(parts, (part) => sum(findOutermost(part, isTable), weightOf)) > weightOf(table) / 2;
  if (!head.length && (nests || rows.every((row) => distinct(row).filter(labelOf).length < 2))) return undefined;

  const titles = new Set(head.map(signature));
  const rest = rows.slice(head.length ? rows.indexOf(head.at(-1) as TableRow) + 1 : 0);
  // Bands head groups if the first comes before any data. Otherwise they are notes, or a pager.
  const grouped = rest[0] && isBand(rest[0]) && rest.filter(isBand).length > 1;
  const body: TableRow[] = [];
  let group: string | undefined;
  for (const row of rest) {
    if (grouped && isBand(row) && !inFoot.has(row.part)) group = labelOf(row.cells[0] as OutlineNode);
    else if (isBand(row) && (row === rest.at(-1) || row === rest[0]) && isPager(row.part)) continue;
    else if (!titles.has(signature(row)))
      body.push({ ...row, group, cells: isBand(row) ? row.cells.slice(0, 1) : row.cells });
  }
  body.sort((a, b) => Number(inFoot.has(a.part)) - Number(inFoot.has(b.part)));
  return { head, body };
}

/** A header or columns that stay in place are a table of their own. Takes them into `table`, if `previous` is that. */
export function absorb(table: Table, previous: Table): boolean {
  const gap = (table.body[0]?.part.box.x ?? 0) - (previous.head[0]?.part.box.x ?? 0);
  if (!previous.body.length && !table.head.length && Math.abs(gap) < 20) {
    table.head = previous.head;
    return true;
  }
  const [own, pinned] = [table, previous].map(({ head, body }) => [...head, ...body]) as [TableRow[], TableRow[]];
  const isLevel = (row: TableRow, at: number) => Math.abs(row.part.box.y - (pinned[at] as TableRow).part.box.y) < 3;
  const [left, right] = [pinned[0]?.part.box, own[0]?.part.box];
  const touches = left && right && Math.abs(right.x - left.x - left.width) < 4;
  if (!touches || own.length !== pinned.length || !own.every(isLevel)) return false;
  own.forEach((row, at) => {
    row.cells = [...(pinned[at] as TableRow).cells, ...row.cells];
  });
  return true;
}

function isPager(row: OutlineNode): boolean {
  return /^[^\p{L}]*$/u.test(textOf(row)) || linksOf(row).length > 1;
}

/** Old pages mark a header only by making it bold. */
export function standsOut(row: TableRow, next: TableRow | undefined): boolean {
  const emphases = (of: TableRow) =>
    distinct(of)
      .filter(textOf)
      .map((cell) =>
        Math.max(cell.emphasis, ...findAll(cell, (part) => textOf(part) === textOf(cell)).map((part) => part.emphasis)),
      );
  return !!next && emphases(row).length > 1 && Math.min(...emphases(row)) > Math.min(...emphases(next));
}

export function signature(row: TableRow): string {
  return distinct(row).map(labelOf).join('\t');
}

function layOut(table: OutlineNode, parts: OutlineNode[]): TableRow[] {
  const rows = parts.map((part): TableRow => ({ part, cells: [], index: numberIn(part, 'aria-rowindex') }));
  const lastInSection = new Set(
    findAll(table, ({ tag }) => /^t(head|body|foot)$/.test(tag), isRow).map((section) => partsOf(section).at(-1)),
  );
  rows.forEach((row, at) => {
    let column = 0;
    for (const cell of findOutermost(row.part, isCell)) {
      while (row.cells[column]) column++;
      column = Math.min(MAX_SPAN, numberIn(cell, 'aria-colindex') ?? column + 1) - 1;
      const across = Math.min(MAX_SPAN, numberIn(cell, 'colspan') ?? numberIn(cell, 'aria-colspan') ?? 1);
      const down =
        cell.attributes.rowspan === '0'
          ? rows.length
          : (numberIn(cell, 'rowspan') ?? numberIn(cell, 'aria-rowspan') ?? 1);
      for (const below of rows.slice(at, at + down)) {
        for (let step = 0; step < across; step++) below.cells[column + step] ??= cell;
        if (lastInSection.has(below.part)) break;
      }
      column += across;
    }
  });
  return rows;
}

function numberIn(part: OutlineNode, attribute: string): number | undefined {
  const value = Number.parseInt(part.attributes[attribute] ?? '', 10);
  return value > 0 ? value : undefined;
}

/** A grid with pinned or virtual columns has each row in several pieces, and its rows in any order. */
export function joinPieces(rows: TableRow[]): TableRow[] {
  if (rows.some(({ index }) => index === undefined)) return rows;
  const joined = new Map<number | undefined, TableRow>();
  for (const row of rows) {
    const cells = [...(joined.get(row.index)?.cells ?? [])];
    row.cells.forEach((cell, column) => {
      if (cell && (labelOf(cell) || !cells[column])) cells[column] = cell;
    });
    joined.set(row.index, { ...row, cells });
  }
  return [...joined.values()].sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
}

/** A column of data, with the part that each value was read from. */
export interface TableColumn extends Column {
  parts: (OutlineNode | undefined)[];
  /** It holds controls that are the same in every row. Only their links are data. */
  isControls?: boolean;
}

/** Follows each column that holds links with a column of their addresses. */
export function tableRows(table: Table): Rows {
  return toRows(
    allColumns(table).flatMap(({ name, cells, parts, isControls }) => {
      const links = parts.map(addressesIn);
      return [
        ...(isControls ? [] : [{ name, cells }]),
        ...(links.some(Boolean) ? [{ name: `${name} link`, cells: links }] : []),
      ];
    }),
  );
}

export function tableColumns(table: Table): TableColumn[] {
  return allColumns(table).filter(({ isControls }) => !isControls);
}

function addressesIn(cell: OutlineNode | undefined): string {
  return [...new Set(cell && linksOf(asSeen(cell)).map((link) => link.attributes.href))].join(' ');
}

/** Names each column by the headers above it. */
function allColumns({ head, body }: Table): TableColumn[] {
  const rows = [...head, ...body];
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const columns: TableColumn[] = [];
  if (body.some(({ group }) => group))
    columns.push({ name: 'group', cells: body.map(({ group }) => group ?? ''), parts: [] });
  for (let at = 0; at < width; at++) {
    const parts = body.map(({ cells }) => cells[at]);
    const above = head.map(({ cells }) => cells[at]);
    const repeats = at > 0 && rows.every(({ cells }) => !cells[at] || cells[at] === cells[at - 1]);
    const title = [...new Set(above.map((cell) => cell && headerText(cell)))].filter(Boolean).join(' / ');
    const cells = parts.map((cell) => (cell ? (tickIn(cell) ?? labelOf(cell)) : ''));
    if (repeats || !(title || cells.some(Boolean) || parts.some(addressesIn))) continue;
    // Boxes that select rows, and the same buttons in every row, are not data.
    const isBare = parts.every((cell) => !cell || !textOf(cell));
    const isControls = isBare && (above.some((cell) => cell && tickIn(cell)) || (!title && isConstant(cells)));
    columns.push({ name: title || `column ${at + 1}`, cells, parts, isControls });
  }
  return columns;
}

/** Without the arrows that show the sort order. */
function headerText(cell: OutlineNode): string {
  return labelOf(cell)
    .replace(/\s*[▲▼△▽↑↓⇅↕▴▾]+\s*/g, ' ')
    .trim();
}

function tickIn(cell: OutlineNode): string | undefined {
  return textOf(cell) ? undefined : findAll(cell, ({ attributes }) => attributes.checked)[0]?.attributes.checked;
}

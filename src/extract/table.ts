import {
  asSeen,
  findAll,
  findOutermost,
  is,
  isLink,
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
  /** One cell fills it: it heads a group, or is a note or a total. */
  isBand?: boolean;
  /** It stays below the others, whichever of them are shown. */
  isFoot?: boolean;
  part: OutlineNode;
}

export interface Table {
  head: TableRow[];
  body: TableRow[];
}

/** HTML's own limit. */
const MAX_SPAN = 1000;

export const isTable = (part: OutlineNode) => is(part, /^(table|grid|treegrid)$/);
/** Some grids put no row round their titles. */
const isRow = (part: OutlineNode) =>
  is(part, /^(tr|row)$/) || partsOf(part).some(({ attributes }) => attributes.role === 'columnheader');
const isCell = (part: OutlineNode) => is(part, /^(td|th|cell|gridcell|columnheader|rowheader)$/);
const isHeader = (cell: OutlineNode) =>
  is(cell, /^(th|columnheader)$/) && cell.attributes.scope !== 'row' && cell.attributes.role !== 'rowheader';
export const distinct = ({ cells }: TableRow) => [...new Set(cells)].filter((cell) => cell !== undefined);

/** Reads a table or an ARIA grid. Undefined for one that only lays a page out. */
export function readTable(table: OutlineNode): Table | undefined {
  if (is(table, /^(presentation|none)$/)) return undefined;
  // A grid may be built of plain tables, but a table inside a cell is that cell's own affair.
  const parts = findOutermost(table, isRow);
  const within = (tag: string) => new Set(findAll(table, (part) => part.tag === tag, isRow).flatMap(partsOf));
  const [inHead, inFoot] = [within('thead'), within('tfoot')];
  const laidOut = layOut(table, parts);
  const isGrid = table.tag !== 'table' || laidOut.every(({ index }) => index !== undefined);
  const rows = (isGrid ? joinPieces(laidOut) : laidOut).filter(
    (row) => inHead.has(row.part) || distinct(row).some(labelOf),
  );
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const isBand = (row: TableRow) => width > 1 && distinct(row).length === 1 && row.cells.length === width;

  const lead = rows.findIndex((row, at) => !inHead.has(row.part) && !isTitles(row, at) && !isBand(row));
  let head = rows.slice(0, lead < 0 ? undefined : lead).filter((row) => !isBand(row));
  if (!head.length) head = rows.slice(lead, lead + 1).filter((row) => standsOut(row, rows[lead + 1]));
  const nests = sum(parts, (part) => sum(findOutermost(part, isTable), weightOf)) > weightOf(table) / 2;
  if (!head.length && (nests || rows.every((row) => distinct(row).filter(labelOf).length < 2))) return undefined;

  const titles = new Set(head.map(signature));
  const rest = rows.slice(head.length ? rows.indexOf(head.at(-1) as TableRow) + 1 : 0);
  const isEdge = (row: TableRow) => row === rest[0] || row === rest.at(-1) || inFoot.has(row.part);
  const body = rest
    .filter((row) => !titles.has(signature(row)) && !(isBand(row) && isEdge(row) && isPager(row.part)))
    .map((row) => ({
      ...row,
      ...(isBand(row) && { isBand: true, cells: row.cells.slice(0, 1) }),
      isFoot: inFoot.has(row.part),
    }));
  // A lone band says that there is nothing to show.
  if (body.length === 1 && body[0]?.isBand) return { head, body: [] };
  return { head, body: body.sort((a, b) => Number(a.isFoot) - Number(b.isFoot)) };
}

/** A row of data may begin with headers of its own, and have no values after them. */
function isTitles(row: TableRow, at: number): boolean {
  const cells = distinct(row);
  const headers = cells.filter(isHeader).length;
  const leads = headers < cells.length && cells.slice(0, headers).every(isHeader);
  return cells.every((cell) => isHeader(cell) || !labelOf(cell)) && !(leads && (at > 0 || headers === 1));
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
  const controls = findOutermost(row, (part) => isLink(part) || is(part, /^(button|select)$/) || part.clickable);
  const isBare = !/\p{L}/u.test(textOf(row)) || sum(controls, weightOf) > weightOf(row) / 2;
  return isBare ? controls.length > 0 : controls.filter((part) => weightOf(part) < 10).length > 1;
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
  const rows = parts.map((part): TableRow => ({ part, cells: [], index: indexOf(part) }));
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

/** Some grids count from 0, and some put the index on the cells. */
function indexOf(row: OutlineNode): number | undefined {
  const index = Number.parseInt(
    row.attributes['aria-rowindex'] ?? partsOf(row)[0]?.attributes['aria-rowindex'] ?? '',
    10,
  );
  return index >= 0 ? index : undefined;
}

/**
 * A grid has a row in several pieces where columns are pinned or headers are copied, and has its rows in any order.
 * Pieces belong together by their index or, without one, by their height on the screen.
 */
function joinPieces(rows: TableRow[]): TableRow[] {
  const isHead = (row: TableRow) =>
    distinct(row).length > 0 &&
    distinct(row).every((cell) => isHeader(cell) || !labelOf(cell)) &&
    distinct(row).some(isHeader);
  const joined = new Map<string, TableRow>();
  rows.forEach((row, at) => {
    const { y, height } = row.part.box;
    const place = row.index === undefined ? (height ? `y ${y}` : `row ${at}`) : `index ${row.index}`;
    // A grid may count its titles and its data apart.
    const key = `${place} ${distinct(row).some((cell) => is(cell, /^columnheader$/))}`;
    const other = joined.get(key);
    joined.set(key, other ? joinRow(other, row) : row);
  });
  const all = [...joined.values()];
  const [titles, data] = [all.filter(isHead), all.filter((row) => !isHead(row))];
  const inOrder = (some: TableRow[]) =>
    some.every(({ index }) => index !== undefined) ? some.sort((a, b) => (a.index ?? 0) - (b.index ?? 0)) : some;
  return [...inOrder(titles), ...inOrder(data)];
}

function joinRow(first: TableRow, second: TableRow): TableRow {
  const [left, right] = [first, second].sort((a, b) => a.part.box.x - b.part.box.x) as [TableRow, TableRow];
  const [last, next] = [distinct(left).at(-1), distinct(right)[0]];
  // With no column indexes, each piece counts its cells from the first.
  if (last && next && !next.attributes['aria-colindex'] && next.box.x >= last.box.x + last.box.width - 2)
    return { ...right, cells: [...left.cells, ...right.cells] };
  const cells = [...first.cells];
  second.cells.forEach((cell, column) => {
    if (cell && (labelOf(cell) || !cells[column])) cells[column] = cell;
  });
  return { ...(distinct(second).length > distinct(first).length ? second : first), cells };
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
function allColumns({ head, body: lines }: Table): TableColumn[] {
  const body = grouped(lines);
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

/** Bands head groups if the first comes before any data. Otherwise they are rows. */
function grouped(body: TableRow[]): (TableRow & { group?: string | undefined })[] {
  if (!body[0]?.isBand || body.filter(({ isBand }) => isBand).length < 2) return body;
  let group: string | undefined;
  return body.flatMap((row, at) => {
    if (!row.isBand || row.isFoot || at === body.length - 1) return { ...row, group };
    group = labelOf(row.cells[0] as OutlineNode);
    return [];
  });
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

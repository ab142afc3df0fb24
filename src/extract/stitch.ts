// Puts together what the stops on the way through a virtual table or list showed.
import { best, labelOf, type OutlineNode } from '../snapshot/outline';
import { contentOf } from './collections';
import { isPlaceholder } from './panes';
import { distinct, type Table, type TableRow } from './table';

/** How far the content has moved since the stop before, in CSS pixels. */
export interface Move {
  distances: number[];
  /** The first distance was measured. Otherwise each is a guess, which the content must bear out. */
  isExact: boolean;
}

export interface Stop {
  rows: TableRow[];
  move: Move;
}

/** A row or a column on the screen. */
interface Item {
  start: number;
  size: number;
  /** Missing for a placeholder, which may stand for any. */
  content: string | undefined;
}

const isSame = (a: Item | undefined, b: Item | undefined) =>
  a?.content === undefined || b?.content === undefined || a.content === b.content;

/** Whether nearly all cells are as they were, or the text is but for its figures. */
function isUpdated({ content: was = '' }: Item, { content: now = '' }: Item): boolean {
  const [before, after] = [was.split('\t'), now.split('\t')];
  const figures = /[-+\d.,]+/g;
  return (
    was.replace(figures, '') === now.replace(figures, '') ||
    before.filter((cell, at) => cell === after[at]).length > 0.75 * before.length
  );
}

/** Without a distance, so many items must be shared for their likeness to mean that they are the same. */
const CONVINCING = 3;

/**
 * Where the first of `after` belongs among `before`, which may be before its start or just past its end. The place
 * decides, and the content only picks among the places that are near. Undefined if that cannot be told.
 */
export function shiftBetween(before: Item[], after: Item[], { distances, isExact }: Move): number | undefined {
  const [first, last] = [after[0], before.at(-1)];
  if (!first || !last) return undefined;
  const candidates = Array.from({ length: before.length + after.length - 1 }, (_, at) => {
    const shift = at - after.length + 1;
    const [from, to] = [Math.max(0, shift), Math.min(before.length, shift + after.length)];
    const moved = (before[from] as Item).start - (after[from - shift] as Item).start;
    const error = Math.min(...distances.map((distance) => Math.abs(moved - distance)));
    let agrees = true;
    for (let each = from; agrees && each < to; each++) agrees = isSame(before[each], after[each - shift]);
    return { shift, error, agrees, shared: to - from, size: (before[from] as Item).size };
  });
  const nearest = (some: typeof candidates) => best(some, ({ error }) => -error);
  const agreeing = candidates.filter(({ agrees }) => agrees);
  const near = nearest(agreeing.filter(({ error, size, shared }) => error < size && (isExact || shared >= CONVINCING)));
  if (near) return near.shift;
  // Rows of unknown height are measured as they come, which moves them all a little.
  const extent = last.start - (before[0] as Item).start;
  const convincing = agreeing.filter(({ shared, error }) => shared >= CONVINCING && (!isExact || error < extent / 2));
  if (convincing.length === 1) return convincing[0]?.shift;
  if (!isExact) return undefined;
  const gap = first.start + (distances[0] ?? 0) - last.start - last.size;
  if (gap > -last.size / 2) return gap < last.size / 2 ? before.length : undefined;
  // The figures are live.
  const { shift = 0, error = Infinity, size = 0 } = nearest(candidates) ?? {};
  const isLive = after.every((item, at) => !before[shift + at] || isUpdated(before[shift + at] as Item, item));
  return error < size && isLive ? shift : undefined;
}

/** `isWhole` if no row can lie between two that are given. */
export function stitchRows(stops: Stop[]): { rows: TableRow[]; isWhole: boolean } {
  const shown = stops.filter(({ rows }) => rows.length);
  const all = shown.flatMap(({ rows }) => rows);
  // Some grids number the rows in the document, not those of the data.
  const isIndexed =
    all.every(({ index }) => index !== undefined) && new Set(shown.map(({ rows }) => rows[0]?.index)).size > 1;
  if (isIndexed) {
    const rows = [...new Map(all.map((row) => [row.index, row])).values()].sort(
      (a, b) => (a.index ?? 0) - (b.index ?? 0),
    );
    return { rows, isWhole: (rows.at(-1)?.index ?? 0) - (rows[0]?.index ?? 0) === rows.length - 1 };
  }

  const rows: TableRow[] = [];
  let [isWhole, start, skipped] = [true, 0, 0];
  let before: Item[] | undefined;
  for (const { rows: next, move } of stops) {
    skipped += next.length ? 0 : (move.distances[0] ?? 0);
    if (!next.length) continue;
    const after = next.map((row) => ({
      start: row.part.box.y,
      size: row.part.box.height,
      content: isPlaceholder(row) ? undefined : contentOf(row),
    }));
    const distances = move.distances.map((distance) => distance + skipped);
    const shift = before ? shiftBetween(before, after, { ...move, distances }) : 0;
    isWhole &&= shift !== undefined;
    start = shift === undefined ? rows.length : start + shift;
    next.forEach((row, at) => {
      if (start + at >= 0 && !(rows[start + at] && isPlaceholder(row))) rows[start + at] = row;
    });
    [before, skipped] = [after, 0];
  }
  return { rows, isWhole };
}

/**
 * One table of the stops from the first column to the last, with the rows that all of them have: a grid may let go of
 * those beyond its edge on the way. Undefined if the stops do not fit together.
 */
export function stitchColumns(stops: { table: Table; move: Move }[]): Table | undefined {
  const isIndexed = stops.every(({ table }) =>
    table.body.every((row) => distinct(row).every(({ attributes }) => attributes['aria-colindex'])),
  );
  const placed = isIndexed ? underTitles(stops.map(({ table }) => table)) : placeColumns(stops);
  if (!placed) return undefined;
  const keyOf = ({ index, part }: TableRow) => (index === undefined ? `y ${part.box.y}` : `index ${index}`);
  const shown = placed.map(({ body }) => new Set(body.map(keyOf)));
  const merge = (section: 'head' | 'body'): TableRow[] => {
    const rows = new Map<string, TableRow>();
    for (const row of placed.flatMap((table) => table[section])) {
      const key = keyOf(row);
      const joined = rows.get(key) ?? { ...row, cells: [] };
      row.cells.forEach((cell, column) => {
        const known = joined.cells[column];
        if (cell && !(known && labelOf(known))) joined.cells[column] = cell;
      });
      rows.set(key, joined);
    }
    return [...rows.values()];
  };
  return { head: merge('head'), body: merge('body').filter((row) => shown.every((keys) => keys.has(keyOf(row)))) };
}

/**
 * Some grids number their titles by those that are drawn, so a column takes the titles that stand above it. It takes
 * them where it first has one, before others have passed beneath those of a pinned column.
 */
function underTitles(tables: Table[]): Table[] {
  const titled = new Set<number>();
  return tables.map(({ head, body }) => {
    const cells = best(body, (row) => distinct(row).length)?.cells ?? [];
    const titleOf = (row: TableRow, cell: OutlineNode | undefined, column: number) => {
      if (!cell || titled.has(column)) return undefined;
      const titles = [row.cells[column], ...row.cells];
      return cell.box.width ? titles.find((title) => title && isUnder(cell, title)) : titles[0];
    };
    const placed = head.map((row) => ({ ...row, cells: cells.map((cell, column) => titleOf(row, cell, column)) }));
    for (const { cells } of placed) for (const [column, title] of cells.entries()) if (title) titled.add(column);
    return { head: placed, body };
  });
}

/** Gives each cell the column of the title above it, and the titles their places among those of all the stops. */
function placeColumns(stops: { table: Table; move: Move }[]): Table[] | undefined {
  const titlesOf = ({ head, body }: Table) => {
    const row = head.at(-1) ?? body[0];
    const cells = row ? distinct(row).filter(({ box }) => box.width) : [];
    // An empty cell at either end may stand in for the columns that are not drawn.
    const isUsed = (title: OutlineNode) =>
      labelOf(title) || body.some((each) => distinct(each).some((cell) => labelOf(cell) && isUnder(title, cell)));
    return cells.filter(isUsed).sort((a, b) => a.box.x - b.box.x);
  };
  const all = stops.map(({ table }) => titlesOf(table));
  const isStill = (a: OutlineNode, b: OutlineNode) => a.box.x === b.box.x && labelOf(a) === labelOf(b);
  const pinned = (all[0] ?? []).filter((title) => all.every((titles) => titles.some((other) => isStill(title, other))));
  const leading = pinned.filter((title, at) => title === all[0]?.[at]).length;

  const columns: Map<OutlineNode, number>[] = [];
  let [start, end] = [leading, leading];
  let before: Item[] | undefined;
  for (const [at, titles] of all.entries()) {
    const moving = titles.filter((title) => !pinned.some((other) => isStill(title, other)));
    const after = moving.map((title) => ({ start: title.box.x, size: title.box.width, content: labelOf(title) }));
    const shift = before?.length ? shiftBetween(before, after, (stops[at] as (typeof stops)[number]).move) : 0;
    if (shift === undefined) return undefined;
    start += shift;
    end = Math.max(end, start + moving.length);
    columns.push(new Map(moving.map((title, column) => [title, start + column])));
    before = after;
  }
  return stops.map(({ table }, at) => {
    const places = columns[at] as Map<OutlineNode, number>;
    if (!at)
      for (const [column, title] of pinned.entries())
        places.set(title, column < leading ? column : end + column - leading);
    const move = (row: TableRow): TableRow => {
      const cells: TableRow['cells'] = [];
      // A column passes under those that are pinned, so the cell that fits its title best is taken.
      const fit = (title: OutlineNode, { box }: OutlineNode) =>
        -Math.abs(box.x - title.box.x) - Math.abs(box.width - title.box.width);
      for (const [title, column] of places)
        cells[column] = best(
          distinct(row).filter((cell) => isUnder(title, cell)),
          (cell) => fit(title, cell),
        );
      return { ...row, cells };
    };
    return { head: table.head.map(move), body: table.body.map(move) };
  });
}

function isUnder({ box: title }: OutlineNode, { box }: OutlineNode): boolean {
  const middle = title.x + title.width / 2;
  return box.x <= middle && middle < box.x + box.width;
}

// The geometry of a table or a list that draws only the rows and columns in view.
import { findAll, is, labelOf, type OutlineNode, partsOf, pathTo, sum, textOf, weightOf } from '../snapshot/outline';
import { type Collection, contentOf, headOf, type Place, rowsOf } from './collections';
import { ariaCount } from './stated';
import { distinct, type TableRow } from './table';

export type Axis = 'x' | 'y';

/** A way that may bring other rows or columns into the document. */
export interface Way {
  /** `scroll` moves a pane that holds the rows, `bar` an empty one beside them. `wheel` leaves it to the page's script. */
  kind: 'scroll' | 'bar' | 'wheel';
  pane: OutlineNode;
}

interface Span {
  start: number;
  end: number;
}

const SIZE = { x: 'width', y: 'height' } as const;
/** In CSS pixels: more empty space than margins and padding make. */
const EMPTY = 150;
/** A box that is taller than a screen has grown with its rows. */
const TALLEST_FRAME = 2000;

export const spanOf = ({ box }: OutlineNode, axis: Axis): Span => ({
  start: box[axis],
  end: box[axis] + box[SIZE[axis]],
});
const lengthOf = ({ start, end }: Span) => end - start;
const scrolls = (part: OutlineNode, axis: Axis) => (part.scroll?.[SIZE[axis]] ?? 0) > part.box[SIZE[axis]] + 2;

/** From the top of the highest to the bottom of the lowest. */
function spanOfAll(parts: OutlineNode[]): Span {
  const spans = parts.map((part) => spanOf(part, 'y'));
  return {
    start: spans.reduce((least, { start }) => Math.min(least, start), Infinity),
    end: spans.reduce((most, { end }) => Math.max(most, end), -Infinity),
  };
}

export function typicalHeight(parts: OutlineNode[]): number {
  return parts.map(({ box }) => box.height).sort((a, b) => a - b)[parts.length >> 1] ?? 0;
}

/** The parts round the records, outermost first. */
function wrappersOf(root: OutlineNode, { records, holder }: Place): OutlineNode[] {
  const sample = records[records.length >> 1];
  return sample && sample.tag !== 'record' ? pathTo(root, sample).slice(0, -1) : pathTo(root, holder);
}

/** The panes round a collection that scroll, innermost first. The last may be the page itself. */
export function panesOf(root: OutlineNode, place: Place, axis: Axis = 'y'): OutlineNode[] {
  return wrappersOf(root, place)
    .filter((part) => scrolls(part, axis))
    .reverse();
}

/** The space within a pane that is kept for the collection, drawn or not. */
function roomOf(root: OutlineNode, collection: Collection, pane: OutlineNode, axis: Axis): Span {
  const text = Math.max(weightOf(collection.holder), sum(collection.records, weightOf));
  // A pane may hold a header too. On the page itself, other text means that the space is not the collection's.
  const most = pane.tag === 'html' ? text : 1.1 * text + sum(headOf(collection), weightOf);
  const path = wrappersOf(root, collection);
  const spans = path
    .slice(path.indexOf(pane))
    .filter((part) => weightOf(part) <= most && !/^(html|body)$/.test(part.tag))
    .map((part) => {
      const start = part.box[axis] - (part.scroll?.[axis] ?? 0);
      return { start, end: start + (part.scroll?.[SIZE[axis]] ?? part.box[SIZE[axis]]) };
    });
  return spans.reduce((most, span) => (lengthOf(span) > lengthOf(most) ? span : most), { start: 0, end: 0 });
}

/** The space that a collection keeps empty for rows that it has not drawn, in screens of its pane. */
export function emptyScreens(root: OutlineNode, collection: Collection): number {
  const [pane] = panesOf(root, collection);
  const { records } = collection;
  if (!pane || !records.length) return 0;
  const drawn = spanOfAll([...records, ...headOf(collection)].filter((part) => !isStuck(part)));
  const empty =
    lengthOf(roomOf(root, collection, pane, 'y')) -
    Math.min(lengthOf(drawn), sum(records, ({ box }) => box.height) * 2 + EMPTY);
  return empty > Math.max(EMPTY, 3 * typicalHeight(records)) ? empty / Math.max(1, pane.box.height) : 0;
}

/** The ways to try for more rows, the likeliest first. None if nothing suggests that there are more. */
export function waysDown(root: OutlineNode, collection: Collection): Way[] {
  const { records } = collection;
  if (!records.length) return [];
  const [pane] = panesOf(root, collection);
  const lacksRows = (ariaCount(collection) ?? 0) > records.length;
  const isVirtual = emptyScreens(root, collection) > 0 || (lacksRows && pane?.tag !== 'html');
  const ways: Way[] = pane && isVirtual ? [{ kind: 'scroll', pane }] : [];
  // Rows that fill a box which cuts them off may be moved by script, and nothing in the document need say so.
  const drawn = spanOfAll(records);
  const frame = frameOf(root, collection);
  const isFull = frame && drawn.end > spanOf(frame, 'y').end - typicalHeight(records) && records.length > 3;
  if (!frame || !(isFull || lacksRows) || (pane && !isVirtual && pane.id > frame.id)) return ways;
  return [...ways, ...barsBeside(root, frame, 'y'), { kind: 'wheel', pane: frame }];
}

/** The same for more columns. */
export function waysAcross(root: OutlineNode, collection: Collection): Way[] {
  const { table, holder, records } = collection;
  if (!table?.body.length) return [];
  const [pane] = panesOf(root, collection, 'x');
  const widest = table.body.reduce((most, row) => (distinct(row).length > distinct(most).length ? row : most));
  // An empty cell that is wider than the pane stands in for the columns that are not drawn.
  const cells = distinct(widest).filter((cell) => labelOf(cell) || cell.box.width < 2 * EMPTY);
  const empty =
    pane && pane.tag !== 'html'
      ? lengthOf(roomOf(root, collection, pane, 'x')) - sum(cells, ({ box }) => box.width)
      : 0;
  const lacksColumns = Number(holder.attributes['aria-colcount']) > widest.cells.filter(Boolean).length;
  const ways: Way[] = pane && (lacksColumns || empty > EMPTY + 4 * cells.length) ? [{ kind: 'scroll', pane }] : [];
  const frame = lacksColumns && records.length ? frameOf(root, collection) : undefined;
  return frame ? [...ways, ...barsBeside(root, frame, 'x'), { kind: 'wheel', pane: frame }] : ways;
}

function frameOf(root: OutlineNode, collection: Collection): OutlineNode | undefined {
  const isFrame = (part: OutlineNode) =>
    (part.clips || part.tag === 'canvas') &&
    part.box.height > 0 &&
    part.box.height < TALLEST_FRAME &&
    !/^(html|body)$/.test(part.tag);
  return wrappersOf(root, collection).findLast(isFrame);
}

/** Empty panes that lie on or along a part, and so are scroll bars of its own making. */
export function barsBeside(root: OutlineNode, frame: OutlineNode, axis: Axis): Way[] {
  const touches = (part: OutlineNode, along: Axis) => {
    const [a, b] = [spanOf(part, along), spanOf(frame, along)];
    return a.start <= b.end + 20 && b.start <= a.end + 20;
  };
  return findAll(root, (part) => scrolls(part, axis) && !weightOf(part) && touches(part, 'x') && touches(part, 'y'))
    .filter((part) => part.box[SIZE[axis]] > frame.box[SIZE[axis]] / 2)
    .slice(0, 2)
    .map((pane) => ({ kind: 'bar', pane }));
}

const isStuck = (part: OutlineNode) =>
  Boolean(part.stuck || (partsOf(part).length && partsOf(part).every(({ stuck }) => stuck)));

/** Whether a part says that it is waiting for its content. */
function isBusy(part: OutlineNode): boolean {
  return (
    part.attributes['aria-busy'] === 'true' ||
    (is(part, /^progress(bar)?$/) && !part.attributes['aria-valuenow'] && !part.concealed)
  );
}

/** Whether a collection says that it is waiting for rows: itself, by a row, or by a sign on it or just below it. */
export function isLoading(root: OutlineNode, place: Place | Collection): boolean {
  const { holder, records } = place;
  const rows = 'score' in place ? rowsOf(place) : [];
  const [down, across] = [spanOf(holder, 'y'), spanOf(holder, 'x')];
  const isSign = (part: OutlineNode) =>
    isBusy(part) &&
    part.box.width > 0 &&
    part.box.y >= down.start &&
    part.box.y < down.end + EMPTY &&
    part.box.x < across.end &&
    spanOf(part, 'x').end > across.start;
  const own = new Set(records);
  const last = rows.filter(({ isFoot }) => !isFoot).slice(-2);
  return (
    pathTo(root, holder).some(isBusy) ||
    last.some(isLoadingLine) ||
    (last.length > 1 && last.every(isPlaceholder)) ||
    findAll(root, isSign, (part) => own.has(part) || part.concealed).length > 0
  );
}

/** A line such as "Loading…" below the rows. A table may also end in a row of ellipses that is its own. */
export const isLoadingLine = (row: TableRow) => isBusy(row.part) || (Boolean(row.isBand) && isPlaceholder(row));

/** A row that stands in for one that has not come yet. */
export function isPlaceholder({ part, cells }: TableRow): boolean {
  if (isBusy(part)) return true;
  const texts = cells.filter((cell) => cell !== undefined).map(textOf);
  // A grid may know the number of a row before its content.
  const rest = /^\d+$/.test(texts[0] ?? '') && texts.length > 1 ? texts.slice(1) : texts;
  const waits = (text: string) => text.length < 24 && !/\d/.test(text) && /(…|\.{3})$/.test(text);
  return (
    rest.some(waits) &&
    new Set(rest.filter((text) => !waits(text) && /[\p{L}\d]/u.test(text))).size < 2 &&
    !rest.some((text) => /\d/.test(text)) &&
    rest.filter(waits).length >= rest.filter(Boolean).length / 2
  );
}

/** What one stop on the way through a pane shows. */
export interface Window {
  /** In the order in which they are drawn, which is not that of the document where rows are recycled. */
  rows: TableRow[];
  /** Whether rows fill the part of the pane that is theirs, and none is a placeholder. */
  isDrawn: boolean;
  /** The content of rows that are alike enough to be placeholders of a kind that is not known. */
  doubtful: string | undefined;
  /** How far the pane can move for the next stop to begin with the last of these rows. */
  step: number;
}

export function windowOf(root: OutlineNode, view: Collection, kind: Way['kind']): Window {
  const all = rowsOf(view)
    .filter(({ isFoot, part }) => !isFoot && !isStuck(part))
    .sort((a, b) => a.part.box.y - b.part.box.y || a.part.box.x - b.part.box.x);
  const pane = (kind === 'scroll' ? panesOf(root, view)[0] : frameOf(root, view)) ?? root;
  const height = typicalHeight(all.map(({ part }) => part));
  const shown = spanOf(pane, 'y');
  if (!height)
    return {
      rows: all,
      isDrawn: all.length > 0 && !all.some(isPlaceholder),
      doubtful: undefined,
      step: 0.7 * lengthOf(shown),
    };

  const titles = spanOfAll(headOf(view));
  const top = shown.start + Math.min(Math.max(0, lengthOf(titles)), lengthOf(shown) / 2);
  const isShown = ({ part }: TableRow) => spanOf(part, 'y').end > shown.start && part.box.y < shown.end;
  const visible = all.filter(isShown);
  // Headings may stand between the records of a list.
  const slack = view.table ? 0.8 * height : Math.max(EMPTY, height);
  const joins = (above: TableRow | undefined, below: TableRow | undefined) =>
    above &&
    below &&
    below.part.box.y - spanOf(above.part, 'y').end < slack &&
    !isPlaceholder(above) &&
    !isPlaceholder(below);
  // A row that has the focus stays in the document far from the rest, and those beyond the edge may not be filled in.
  let [first, last] = [all.indexOf(visible[0] as TableRow), all.indexOf(visible.at(-1) as TableRow)];
  while (joins(all[first - 1], all[first])) first--;
  while (joins(all[last], all[last + 1])) last++;
  const rows = visible.length ? all.slice(first, last + 1) : [];

  const room = kind === 'scroll' ? roomOf(root, view, pane, 'y') : undefined;
  const drawn = spanOfAll(rows.map(({ part }) => part));
  const wanted = room && { start: Math.max(top, room.start), end: Math.min(shown.end, room.end) };
  const margin = Math.max(EMPTY / 2, 2 * height);
  const fills = wanted
    ? lengthOf(wanted) < margin || (drawn.start < wanted.start + margin && drawn.end > wanted.end - margin)
    : rows.length > 0;
  // Rows with an index need not overlap much. Of others, a long jump may lose the place.
  const reach = kind === 'scroll' ? drawn.end - top - 3 * height : 0;
  const contents = visible.map(contentOf);
  return {
    rows,
    isDrawn: fills && visible.every((row, at) => !isPlaceholder(row) && (!at || joins(visible[at - 1], row))),
    doubtful: contents.find(
      (content, at) => content === contents[at + 1] && content === contents[at + 2] && !/\d/.test(content),
    ),
    step: Math.max(
      20,
      (shown.end - top) / 2,
      Math.min(reach, rows[0]?.index === undefined ? 0.8 * (shown.end - top) : reach),
    ),
  };
}

/** Whether each row that is shown has cells up to the far edge of a pane, or of the table. */
export function fillsAcross(root: OutlineNode, view: Collection): boolean {
  const [pane] = panesOf(root, view, 'x');
  if (!pane) return false;
  const edge = Math.min(spanOf(pane, 'x').end, roomOf(root, view, pane, 'x').end) - 30;
  const rows = rowsOf(view).filter(({ isBand }) => !isBand);
  const reaches = (row: TableRow) => {
    const cells = distinct(row)
      .filter(labelOf)
      .sort((a, b) => a.box.x - b.box.x);
    return (
      cells.reduce((end, cell) => (cell.box.x < end + 30 ? Math.max(end, spanOf(cell, 'x').end) : end), pane.box.x) >=
      edge
    );
  };
  return (
    rows.length > 0 &&
    [...rows, ...(view.table?.head.slice(-1) ?? [])].every((row) => reaches(row) && !isPlaceholder(row))
  );
}

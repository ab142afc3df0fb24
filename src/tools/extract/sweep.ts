// Goes through a table or a list that draws only the rows and columns in view.
import type { Frame } from '../../drivers/types';
import { type Collection, contentOf, rowsOf, withRows } from '../../extract/collections';
import {
  type Axis,
  emptyScreens,
  fillsAcross,
  isPlaceholder,
  typicalHeight,
  type Way,
  type Window,
  waysAcross,
  waysDown,
  windowOf,
} from '../../extract/panes';
import { recognise } from '../../extract/recognise';
import { ariaCount } from '../../extract/stated';
import { type Move, type Stop, stitchColumns, stitchRows } from '../../extract/stitch';
import type { Table, TableRow } from '../../extract/table';
import type { Shortfall } from '../../session/reply';
import { type OutlineNode, pathTo } from '../../snapshot/outline';
import { delay } from '../../utils/waiting';
import { extra } from '../extras';
import { type Extraction, fallShort, morePages } from './extraction';
import { Loading } from './loading';
import { type Page, readOutline } from './page';

/** A way, with its pane as the page keeps it. */
interface KeptWay extends Way {
  kept: number;
}

/** One reading of the collection. */
interface Sight {
  root: OutlineNode;
  view: Collection;
}

interface Pass {
  rows: TableRow[];
  shortfall?: Shortfall | undefined;
}

/** Rows that are missing from the screen are waited for this long, though the page has no work that is known of. */
const PATIENCE = 2000;
/** How often a list may grow at its end, unless `maxPages` says. */
const BATCHES = 100;
/** Turns of the wheel: the most in one direction, and how many may bring nothing new. */
const [MOST_TURNS, IDLE_TURNS] = [5000, 8];
const FAR = 1e9;
/** Of a pane's width. Pinned columns cover some of it. */
const STEP_ACROSS = 0.7;
/** So much empty space is for rows, not for layout. */
const SURELY_VIRTUAL = 3;

const undrawn = (why = 'they were not drawn when scrolled to'): Shortfall => ({
  kind: 'undrawn',
  message: `Some rows are missing: ${why}.`,
});
const UNJOINED: Shortfall = {
  kind: 'unjoined',
  message: 'The rows could not all be placed while scrolling, so some may be missing or twice.',
};
const OUT_OF_TIME: Shortfall = {
  kind: 'time',
  message: 'Time ran out before the end of the scrolling list. Filter it, or use the command line.',
};
const COLUMNS: Shortfall = { kind: 'columns', message: 'Some cells were not drawn when scrolled to.' };

/**
 * All of the collection, or `unchanged` if scrolling shows no more of it, or `untouched` if none was tried.
 * Panes are put back.
 */
export async function sweep(
  page: Page,
  collection: Collection,
  extraction: Extraction,
): Promise<Collection | 'unchanged' | 'untouched'> {
  const { frame, root } = page;
  const ways = [waysDown(root, collection), waysAcross(root, collection)];
  if (!ways.flat().length) return 'untouched';
  const keep = async (some: Way[] = []) =>
    Promise.all(some.map(async (way) => ({ ...way, kept: await extra(frame, 'keepPart', way.pane.id) })));
  const [down, across] = [await keep(ways[0]), await keep(ways[1])];

  // A grid's header lies outside the pane, and a list's holder may be redrawn inside it.
  const parts = [collection.holder, collection.table?.head[0]?.part, ...ways.flat().map(({ pane }) => pane)];
  const paths = parts.flatMap((part) => (part ? [pathTo(root, part)] : []));
  const common = paths[0]?.findLast((part) => paths.every((path) => path.includes(part))) ?? root;
  const within = await extra(frame, 'keepPart', common.id);
  const panes = [...down, ...across].filter(({ kind }) => kind !== 'wheel');
  const before = await Promise.all(panes.map(({ kept }) => extra(frame, 'scrollKept', kept, {})));
  try {
    const sweeping = new Sweep(frame, within, { root, view: collection }, across, extraction);
    return (await sweeping.run(down)) ?? 'unchanged';
  } finally {
    const putBack = () => Promise.all(panes.map(({ kept }, at) => extra(frame, 'scrollKept', kept, before[at] ?? {})));
    if (panes.length) await Loading.after(frame, putBack, extraction).catch(() => undefined);
  }
}

class Sweep {
  private sight: Sight;
  private head: TableRow[];
  private readonly isSurelyVirtual: boolean;
  private hasWidened = false;
  private loading: Loading | undefined;
  /** Why rows may not have come, since the pass began. */
  private trouble: string | undefined;
  /** How many more times rows may be waited for in vain. */
  private chances = 2;
  private readonly trusted = new Set<string>();

  constructor(
    private readonly frame: Frame,
    private readonly within: number,
    private readonly first: Sight,
    private across: KeptWay[],
    private readonly extraction: Extraction,
  ) {
    this.sight = first;
    this.head = first.view.table?.head ?? [];
    this.isSurelyVirtual = emptyScreens(first.root, first.view) > SURELY_VIRTUAL;
  }

  async run(ways: KeptWay[]): Promise<Collection | undefined> {
    const { view } = this.first;
    let taken: Pass | undefined;
    for (const way of ways) {
      let pass = await this.goDown(way, 1);
      // A grid may guess its rows anew after a long step, or take a turn of the wheel for more than it is.
      if (pass?.shortfall === UNJOINED) pass = await this.goDown(way, 1 / 3);
      if (pass && (!pass.shortfall || pass.rows.length > (taken?.rows.length ?? 0))) taken = pass;
      if (pass && pass.shortfall?.kind !== 'undrawn' && pass.shortfall?.kind !== 'unjoined') break;
      if (way.kind !== 'wheel') await this.move(way, 'y', -FAR);
    }
    if (!taken && this.isSurelyVirtual) fallShort(this.extraction, undrawn(this.trouble));
    if (!taken && this.across.length) {
      await this.rewindAcross();
      await this.look();
      const rows = await this.widen(rowsOf(this.sight.view));
      if (this.hasWidened) taken = { rows };
    }
    if (!taken) return undefined;
    const widths = taken.rows.map(({ cells }) => cells.filter(Boolean).length).filter((width) => width > 1);
    if (this.hasWidened && new Set(widths).size > 1) fallShort(this.extraction, COLUMNS);
    if (taken.shortfall) fallShort(this.extraction, taken.shortfall);
    return withRows({ ...view, table: view.table && { head: this.head, body: [] } }, taken.rows);
  }

  /** From the first row to the last. Undefined if this way brings no other rows. */
  private async goDown(way: KeptWay, pace: number): Promise<Pass | undefined> {
    const stops: Stop[] = [];
    const shown = new Set([contentsOf(this.first.view)]);
    let shortfall: Shortfall | undefined;
    let window: Window;
    let lacksStart = false;
    this.trouble = undefined;
    await this.rewindAcross();
    let move: Move | undefined = await this.rewind(way, 'y');
    let [extent, grown] = [(await this.measure(way)).extent, 0];
    do {
      if (way.kind !== 'wheel' && (await this.measure(way)).left < 2 * way.pane.box.height) await this.finish();
      window = await this.drawnWindow(way, shown.size > 1);
      shown.add(contentsOf(this.sight.view));
      const isEmpty = !window.isDrawn && !window.rows.length;
      if (shown.size === 1 && (isEmpty || (way.kind === 'wheel' && stops.length > IDLE_TURNS))) return undefined;
      lacksStart ||= isEmpty && !stops.length;
      const rows = await this.widen(window.rows);
      stops.push({ rows, move });
      const lost = window.rows.length - 1 - window.rows.findLastIndex(({ part }) => part === rows.at(-1)?.part);
      const step = Math.max(
        20,
        window.step - lost * typicalHeight(rows.map(({ part }) => part)),
        Math.min(window.step, way.pane.box.height / 2),
      );

      const { extent: now } = await this.measure(way);
      if (now > extent + way.pane.box.height / 2 && ++grown >= (this.extraction.maxPages ?? BATCHES)) {
        const message = `The list had grown ${grown} times as it was scrolled, and may go on. Raise "maxPages" for more.`;
        shortfall = morePages(this.extraction, message);
      } else if (this.extraction.runningOut()) shortfall = OUT_OF_TIME;
      else if (way.kind === 'wheel' && stops.length > MOST_TURNS) shortfall = undrawn('the list had no end');
      extent = now;
      move = shortfall ? undefined : await this.advance(way, 'y', pace * step);
    } while (move);
    const feet = rowsOf(this.sight.view).filter((row) => row.isFoot);
    if (way.kind === 'wheel' && stops.length > 1) await this.rewind(way, 'y');
    if (shown.size === 1 || (stops.length === 1 && window.isDrawn && !shortfall)) return undefined;

    const { rows, isWhole } = stitchRows(stops);
    const isCounted = rows.length + feet.length === ariaCount(withRows(this.first.view, rows));
    if (rows.some(isPlaceholder) || (!isCounted && (lacksStart || !window.isDrawn || this.trouble)))
      shortfall ??= undrawn(this.trouble);
    if (!isWhole && !isCounted) shortfall ??= UNJOINED;
    return { rows: [...rows, ...feet], shortfall };
  }

  /** What the pane shows once it has drawn its rows, or has been waited for in vain. */
  private async drawnWindow({ kind }: Way, hasMoved: boolean): Promise<Window> {
    for (const limit = Date.now() + PATIENCE; ; await delay(PATIENCE / 20)) {
      const isLate = Date.now() > limit;
      const { root, view } = this.sight;
      const window = windowOf(root, view, kind);
      const doubtful =
        window.doubtful !== undefined && !this.trusted.has(window.doubtful) ? window.doubtful : undefined;
      if (window.isDrawn && doubtful === undefined) return window;
      if (!this.chances || !(hasMoved || this.isSurelyVirtual || contentsOf(view) !== contentsOf(this.first.view)))
        return window;
      if (isLate) {
        if (doubtful !== undefined) this.trusted.add(doubtful);
        this.chances--;
        return window;
      }
      await this.finish();
      await this.look();
    }
  }

  /** These rows of the present sight, with the columns that are drawn only when scrolled to. */
  private async widen(rows: TableRow[]): Promise<TableRow[]> {
    const start = this.sight;
    for (const way of rows.length ? this.across : []) {
      const stops: { table: Table; move: Move }[] = [];
      let move: Move | undefined = { distances: [0], isExact: true };
      for (; move && this.sight.view.table; move = await this.advance(way, 'x', STEP_ACROSS * way.pane.box.width))
        stops.push({ table: this.sight.view.table, move });
      const isStill = new Set(stops.map(({ table }) => table.body.map(contentOf).join())).size < 2;
      if (stops.length > 1) await this.rewind(way, 'x');
      if (isStill) {
        this.across = this.across.filter((other) => other !== way);
        continue;
      }
      this.across = [way];
      const table = stitchColumns(stops);
      if (!table) {
        fallShort(this.extraction, COLUMNS);
        return rows;
      }
      this.hasWidened = true;
      this.head = table.head;
      const whole = new Map(table.body.map((row) => [row.part, row]));
      return rows.flatMap((row) => whole.get(row.part) ?? []);
    }
    if (!this.hasWidened && start.view.table?.head.length) this.head = start.view.table.head;
    return rows;
  }

  private async rewindAcross(): Promise<void> {
    const [way] = this.across;
    if (way) await this.rewind(way, 'x');
  }

  private async rewind(way: KeptWay, axis: Axis): Promise<Move> {
    let moved = await this.advance(way, axis, way.kind === 'wheel' ? -1e6 : -FAR);
    // A script may take only so much of one turn of the wheel. A ticker moves for ever, and shows nothing new.
    const shown = new Set<string>();
    for (
      let turns = 0;
      moved && way.kind === 'wheel' && turns < Math.min(MOST_TURNS, shown.size + IDLE_TURNS);
      turns++
    ) {
      shown.add(contentsOf(this.sight.view));
      moved = this.extraction.runningOut() ? undefined : await this.advance(way, axis, -1e6);
    }
    if (!moved && way.kind !== 'wheel') await this.look();
    return { distances: [0], isExact: true };
  }

  /** Moves on and looks again. Undefined if nothing moved. */
  private async advance(way: KeptWay, axis: Axis, by: number): Promise<Move | undefined> {
    if (way.kind === 'scroll' && axis === 'x') return this.advanceAcross(way, by);
    if (way.kind !== 'wheel') {
      const distances = await this.move(way, axis, by);
      if (Math.abs(distances[0] ?? 0) < 1) return undefined;
      await this.look();
      return { distances, isExact: way.kind === 'scroll' };
    }
    const before = this.sight;
    const turn = () => extra(this.frame, 'wheelKept', way.kept, { [axis]: by });
    this.note(await Loading.after(this.frame, turn, this.extraction));
    await this.look();
    if (placesIn(before, axis) === placesIn(this.sight, axis)) return undefined;
    // Where the rows lie in a box that is moved, that box tells how far.
    const shifted = sheetOf(before, axis) - sheetOf(this.sight, axis);
    return { distances: shifted > 0 ? [shifted, by] : [by], isExact: false };
  }

  /** Columns are mostly drawn at once, from data that is there. Only where they are not is the page's work awaited. */
  private async advanceAcross({ kept }: KeptWay, by: number): Promise<Move | undefined> {
    const { frame } = this;
    const { x: from } = await extra(frame, 'scrollKept', kept, {});
    let to = from;
    const scroll = async () => {
      to = (await extra(frame, 'scrollKept', kept, { x: from + by })).x;
    };
    let isDrawn = false;
    const isDone = async () => {
      if (to !== from) await this.look();
      isDrawn = to === from || fillsAcross(this.sight.root, this.sight.view);
      return isDrawn;
    };
    this.note(await Loading.after(frame, scroll, this.extraction, isDone));
    if (!isDrawn) await this.look();
    return Math.abs(to - from) < 1 ? undefined : { distances: [to - from], isExact: true };
  }

  /** Gives how far the pane went at once, and how far once the page had had its say. */
  private async move({ kept }: KeptWay, axis: Axis, by: number): Promise<number[]> {
    const place = async (to = {}) => (await extra(this.frame, 'scrollKept', kept, to))[axis];
    const from = await place();
    let to = from;
    const scroll = async () => {
      to = await place({ [axis]: from + by });
    };
    this.note(await Loading.after(this.frame, scroll, this.extraction));
    return [to - from, (await place()) - from];
  }

  private note(loading: Loading): void {
    this.loading = loading;
    if (loading.hasFailed) this.trouble ??= loading.trouble;
  }

  /** Waits out the last move's work, and looks again if there was any. */
  private async finish(): Promise<void> {
    if (await this.loading?.finish()) await this.look();
    this.trouble ??= this.loading?.trouble;
  }

  /** How much a pane holds, and how much of that is below its top edge. Nothing is known of what a script moves. */
  private async measure({ kind, kept }: KeptWay): Promise<{ extent: number; left: number }> {
    const { extent, y } = kind === 'wheel' ? { extent: 0, y: 0 } : await extra(this.frame, 'scrollKept', kept, {});
    return { extent, left: extent - y };
  }

  private async look(): Promise<void> {
    const { root = this.sight.root } = await readOutline(this.frame, this.extraction, { within: this.within });
    this.sight = { root, view: recognise(this.first.view, root) ?? withRows(this.sight.view, []) };
  }
}

/** In any order, as rows that are recycled change places in the document. */
const contentsOf = (view: Collection) => rowsOf(view).map(contentOf).sort().join('\n');

/** What changes when rows are moved, and not when their figures tick. */
function placesIn({ view }: Sight, axis: Axis): string {
  const placeOf = (row: TableRow) => {
    const [first = '', ...rest] = contentOf(row).split('\t');
    const words = (view.table ? first : '') + [view.table ? '' : first, ...rest].join().replace(/[-+\d.,]+/g, '');
    return `${row.index} ${axis === 'x' ? row.cells.length : row.part.box.y} ${words}`;
  };
  return rowsOf(view).map(placeOf).join();
}

function sheetOf({ root, view }: Sight, axis: Axis): number {
  const [record] = view.records;
  return (record && pathTo(root, record).at(-2)?.box[axis]) ?? 0;
}

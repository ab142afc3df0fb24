import { type Collection, contentOf, rowsOf, withRows } from './collections';
import { listRows } from './columns';
import type { Rows } from './rows';
import { ariaCount, countOf, type Range } from './stated';
import { type TableRow, tableRows } from './table';

/** What is known of where a reading lies, besides its rows. */
export interface Position {
  range?: Range | undefined;
  /** The page shows that it is another than the last, by its address or its number. */
  isTurned?: boolean;
  /** It came by scrolling, which may have let go of the first rows. */
  isScrolled?: boolean | undefined;
  /** Its rows may be those of the page before, whatever it says. */
  isStale?: boolean | undefined;
}

/** The share of rows that must read as before for them to be the same ones. Counters and times tick meanwhile. */
const SAME = 0.8;

/** The rows of one table or list over its pages. A row is known by its page and its place there, never by its text. */
export class RowCollector {
  /** How many rows read the same as one on an earlier page. */
  repeats = 0;
  private body: TableRow[] = [];
  private readonly feet = new Map<string, TableRow>();
  private readonly earlier = new Set<string>();
  private first: { contents: string[]; range: Range | undefined } | undefined;
  private last: { contents: string[]; range: Range | undefined; rows: TableRow[] } | undefined;
  private ariaTotal: number | undefined;

  constructor(public model: Collection) {}

  /** Takes the rows that are new, and says whether any were. */
  add(view: Collection, position: Position = {}): boolean {
    const rows = rowsOf(view).filter(({ isFoot }) => !isFoot);
    const contents = rows.map(contentOf);
    const known = this.knownOf(rows, contents, position);
    if (this.last && known >= rows.length) return false;

    if (!position.range && !rows[0]?.index)
      this.repeats += contents.slice(known).filter((content) => this.earlier.has(content)).length;
    for (const content of contents) this.earlier.add(content);
    // A total that every page repeats is one row.
    if (known) this.feet.clear();
    for (const row of rowsOf(view)) if (row.isFoot) this.feet.set(contentOf(row), row);
    this.body = this.body.concat(rows.slice(known));
    this.model = view;
    this.ariaTotal ??= ariaCount(view);
    this.last = { contents, rows, range: position.range };
    this.first ??= this.last;
    return true;
  }

  /** What the page says that there is in all, and how much of that is not here. */
  get stated(): { total: number; missing: number } | undefined {
    const total = this.last?.range?.total ?? this.first?.range?.total;
    if (total !== undefined) return { total, missing: total - countOf(this.whole) };
    const { ariaTotal } = this;
    const missing = ariaTotal && ariaTotal - this.body.length - this.feet.size;
    // A grid with pages may count only the rows of one.
    return ariaTotal && missing !== undefined && missing >= 0 ? { total: ariaTotal, missing } : undefined;
  }

  /** Whether a grid says that it has more columns than were read. */
  get lacksColumns(): boolean {
    const { holder, table } = this.whole;
    const rows = table ? [...table.head, ...table.body] : [];
    const read = new Set(rows.flatMap(({ cells }) => cells.flatMap((cell, at) => (cell ? at : []))));
    return read.size > 0 && Number(holder.attributes['aria-colcount']) > read.size;
  }

  /** Whether the last page read says that it is the last. */
  get isAtEnd(): boolean {
    const range = this.last?.range;
    return range?.total !== undefined && range.to >= range.total;
  }

  get rows(): Rows {
    const { table, records } = this.whole;
    return table ? tableRows(table) : listRows(records);
  }

  private get whole(): Collection {
    return withRows(this.model, [...this.body, ...this.feet.values()]);
  }

  /** How many of a reading's first rows are here already. */
  private knownOf(rows: TableRow[], contents: string[], { range, isTurned, isScrolled, isStale }: Position): number {
    const { last, first } = this;
    if (!last || !first) return 0;
    const agreeing = (others: string[]) => others.filter((content, at) => content === contents[at]).length;
    const isAsBefore = agreeing(last.contents) >= SAME * last.contents.length;
    if (isStale && isAsBefore && rows.length <= last.rows.length) return rows.length;
    if (range && last.range && range.from > last.range.from) return Math.max(0, last.range.to - range.from + 1);
    const [index = 0, lastIndex = Infinity] = [rows[0]?.index, last.rows[0]?.index];
    if (index > lastIndex)
      return rows.filter((row) => (row.index ?? Infinity) <= (last.rows.at(-1)?.index ?? 0)).length;
    if (isAsBefore && rows.length > last.rows.length) return last.rows.length;
    if (isAsBefore && !isTurned) return rows.length;
    // Next may lead from the last page round to the first.
    if (
      last !== first &&
      rows.length === first.contents.length &&
      agreeing(first.contents) === rows.length &&
      new Set(contents).size > 1
    )
      return rows.length;
    if (!isScrolled) return 0;
    const start = last.contents.findIndex((_, at) => agreeing(last.contents.slice(at)) === last.contents.length - at);
    return start < 0 ? 0 : last.contents.length - start;
  }
}

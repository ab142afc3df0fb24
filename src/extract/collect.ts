import { best, isPart, labelOf, type OutlineNode, pathTo, sum, weightOf } from '../snapshot/outline';
import type { Collection } from './collections';
import { listRows } from './columns';
import { likeness } from './list';
import type { Rows } from './rows';
import { joinPieces, signature, type TableRow, tableRows } from './table';

/** The records of one table or list, gathered over scrolling and paging. */
export class RowCollector {
  private records: OutlineNode[] = [];
  private head: TableRow[] = [];
  private body: TableRow[] = [];
  /** How many rows with the same content one view has shown. Those are different rows; any beyond are repeats. */
  private readonly seen = new Map<string, number>();

  constructor(private model: Collection) {}

  /** Takes the rows that are new, and says how many they were. */
  add(view: Collection): number {
    if (view.records.length) this.model = view;
    const counts = new Map<string, number>();
    const isNew = (key: string): boolean => {
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      if (count <= (this.seen.get(key) ?? 0)) return false;
      this.seen.set(key, count);
      return true;
    };
    const before = this.records.length + this.body.length;
    if (!view.table) this.records = this.records.concat(view.records.filter((record) => isNew(contentOf(record))));
    else {
      if (!this.head.length) this.head = view.table.head;
      this.body = this.body.concat(
        view.table.body.filter((row) => isNew(row.cells.map((cell) => cell && contentOf(cell)).join('\t'))),
      );
    }
    return this.records.length + this.body.length - before;
  }

  /** The same table or list in a later reading of the page. */
  recognise(collections: Collection[]): Collection | undefined {
    const { table, records, holder } = this.model;
    const kin = (other: Collection): number => {
      if (!table !== !other.table) return 0;
      const titles = (of: Collection) => of.table?.head.map(signature).join();
      const sameHolder = ['class', 'id', 'role'].every(
        (name) => holder.attributes[name] === other.holder.attributes[name],
      );
      const [ours, theirs] = [records.at(-1), other.records.at(-1)];
      const built =
        ours && theirs
          ? Math.max(likeness(ours, theirs), likeness(records[0] as OutlineNode, other.records[0] as OutlineNode))
          : 0;
      const alike = table?.head.length
        ? Number(titles(other) === titles(this.model) || (sameHolder && table.head[0]?.index !== undefined))
        : built;
      return alike < 0.4 ? 0 : alike + Number(sameHolder) + other.score / 1e6;
    };
    return best(collections.filter(kin), kin);
  }

  /** A last page may hold one record alone, which nothing marks as a list. */
  recogniseLone(root: OutlineNode): Collection | undefined {
    const { table, records, holder } = this.model;
    const [sample] = records;
    if (table || !sample) return undefined;
    const find = (part: OutlineNode): Collection[] => {
      const children = part.children.filter(isPart);
      const isHolder = part.tag === holder.tag && part.attributes.class === holder.attributes.class;
      const found = isHolder ? children.filter((child) => likeness(sample, child) > 0.6) : [];
      return found.length ? [{ holder: part, records: found, score: 0 }] : children.flatMap(find);
    };
    return find(root)[0];
  }

  /** All that was gathered, as one view. */
  get whole(): Collection {
    return { ...this.model, records: this.records, table: this.model.table && { head: this.head, body: this.body } };
  }

  /** How many records the page says that there are, or 0. */
  get stated(): number {
    const { holder, records } = this.model;
    const count = Number(holder.attributes['aria-rowcount']) - this.head.length;
    return Math.max(0, count || Number(records[0]?.attributes['aria-setsize']) || 0);
  }

  get rows(): Rows {
    return this.model.table ? tableRows({ head: this.head, body: this.body }) : listRows(this.records);
  }
}

/** What tells one record from another. "2 minutes ago" ticks between readings, so its `datetime` stands for it. */
function contentOf(part: OutlineNode): string {
  const { datetime, href, src, 'aria-posinset': position } = part.attributes;
  const inner =
    datetime ??
    (part.children.map((child) => (isPart(child) ? contentOf(child) : child.trim())).join('') || labelOf(part));
  return `${position ?? ''}${href ?? ''}${weightOf(part) ? '' : (src ?? '')}${inner}`;
}

/** Puts together the views that scrolling gave of a virtual table or list. */
export function stitch([first, ...rest]: [Collection, ...Collection[]]): Collection {
  const views = [first, ...rest];
  const body = views.flatMap(({ table }) => table?.body ?? []);
  if (body.length && body.every(({ index }) => index)) {
    const head = first.table?.head[0]?.index
      ? joinPieces(views.flatMap(({ table }) => table?.head ?? []))
      : (first.table?.head ?? []);
    return { ...first, table: { head, body: joinPieces(body) } };
  }
  const harvest = new RowCollector(first);
  // Rows are recycled, so their order in the document is not the order in which they are drawn.
  for (const { table, records, ...view } of views) {
    const drawn = table && { ...table, body: table.body.toSorted((a, b) => a.part.box.y - b.part.box.y) };
    harvest.add({ ...view, table: drawn, records: records.toSorted((a, b) => a.box.y - b.box.y) });
  }
  return harvest.whole;
}

/** The panes round a collection that scroll, innermost first. The last may be the page itself. */
export function panesOf(root: OutlineNode, { records, holder }: Pick<Collection, 'holder' | 'records'>): OutlineNode[] {
  const last = records.at(-1);
  const path = pathTo(root, last && last.tag !== 'record' ? last : holder);
  return path.filter((part) => part.scroll && part !== last).reverse();
}

/** The pane to scroll through, if only the rows near the view are in the document and the rest is empty space. */
export function virtualPane(root: OutlineNode, collection: Collection): OutlineNode | undefined {
  const { records, holder } = collection;
  const pane = panesOf(root, collection).find(
    (part) => part === root || (part.scroll?.height ?? 0) > part.box.height + 2,
  );
  if (!pane || !records.length) return undefined;
  const top = records.reduce((least, { box }) => Math.min(least, box.y), Infinity);
  const bottom = records.reduce((most, { box }) => Math.max(most, box.y + box.height), -Infinity);
  const text = Math.max(weightOf(holder), sum(records, weightOf));
  const path = pathTo(root, records[0]?.tag === 'record' ? holder : (records[0] as OutlineNode));
  // A pane may hold a header too. On the page itself, other text means that the height is not the list's.
  const most = pane === root ? text : 1.1 * text;
  const wrappers = path.slice(path.indexOf(pane), -1).filter((part) => weightOf(part) <= most && part !== root);
  const room = Math.max(0, ...wrappers.map((part) => part.scroll?.height ?? part.box.height));
  return room - (bottom - top) > Math.max(150, (3 * (bottom - top)) / records.length) ? pane : undefined;
}

import {
  best,
  findAll,
  isFurniture,
  isPart,
  labelOf,
  memoize,
  type OutlineNode,
  partsOf,
  sum,
  textOf,
  weightOf,
} from '../snapshot/outline';
import { drawnTable, latticeTable } from './drawn-table';
import { coherenceOf, listsIn, piecesOf, withCousins } from './list';
import { absorb, isTable, readTable, type Table, type TableRow } from './table';

/** A table or a repeated list. */
export interface Collection {
  holder: OutlineNode;
  records: OutlineNode[];
  table?: Table | undefined;
  score: number;
}

/** Where on a page something is. A text has no records. */
export type Place = Pick<Collection, 'holder' | 'records'>;

/** Text past this much makes a record no more of a record. */
export const RECORD = 400;
/** How many lists are followed into their neighbours, which bounds the work on a huge page. */
const MAX_SEARCHES = 200;

/** Every table and list in `root`, with a score for how much it looks like what the page is for. */
export function findCollections(root: OutlineNode): Collection[] {
  const found: Collection[] = [];
  let searches = 0;
  const visit = (part: OutlineNode, outer: OutlineNode[], standing: number): void => {
    const table = isTable(part) ? readTable(part) : latticeTable(part);
    if (table && (table.head.length || isRegular(table))) {
      const records = table.body.map((row) => row.part);
      const previous = found.at(-1)?.table;
      if (previous && absorb(table, previous)) found.pop();
      const worth = sum(records, (record) => Math.min(RECORD, weightOf(record)) + 15) || 15;
      found.push({ holder: part, records, table, score: standing * worth * (table.head.length ? 2 : 1) });
      return;
    }
    for (const siblings of listsIn(part)) {
      const titles = found.findLast(({ table }) => table)?.table;
      const drawn = drawnTable(part, siblings, titles && !titles.body.length ? titles.head : []);
      const isWorthSeeking =
        !drawn && standing === 1 && piecesOf(siblings[0] as OutlineNode) >= 2 && ++searches < MAX_SEARCHES;
      const records =
        drawn?.body.map((row) => row.part) ?? (isWorthSeeking ? withCousins(siblings, outer[0] ?? part) : siblings);
      found.push({ holder: part, records, table: drawn, score: standing * worthOf(records) * (drawn ? 3 : 1) });
    }
    const around = [...outer.slice(-2), part];
    for (const child of partsOf(part)) visit(child, around, isAside(child, root) ? 0.1 : standing);
  };
  visit(root, [], 1);
  found.push(...headlines(root, found));
  return found.filter(({ records, table }) => records.length || table?.head.length);
}

/** Whether a table with no header has the same columns all the way down, which a list set in a table has not. */
function isRegular(table: Table): boolean {
  const body = table.body.filter(({ isBand }) => !isBand);
  const widths = body.map(({ cells }) => new Set(cells).size);
  const isBusy = body.some(({ cells }) => cells.some((cell) => cell && piecesOf(cell) > 8));
  // A title row and a row of details take turns.
  const filled = body.map(({ cells }) => cells.map((cell) => Boolean(cell && textOf(cell))).join());
  const turns = filled.filter((row, at) => row !== filled[at + 1] && row === filled[at + 2]).length;
  return (
    !isBusy &&
    turns <= 0.6 * body.length &&
    widths.filter((width) => width === widths.at(-1)).length >= 0.8 * body.length
  );
}

/** A portal's front page has dozens of small lists. What it is for is their headlines, taken together. */
function headlines(root: OutlineNode, found: Collection[]): Collection[] {
  const isHeadline = (part: OutlineNode) => part.attributes.href && weightOf(part) >= 20;
  const links = findAll(root, isHeadline, (part) => isHeadline(part) || isAside(part, root));
  const weight = sum(links, weightOf);
  const top = best(found, ({ score }) => score);
  const isListing =
    top?.table || (top && top.records.length > links.length / 6 && sum(top.records, weightOf) > weight / 3);
  if (links.length < 30 || weight < weightOf(root) / 3 || isListing) return [];
  const bare = (link: OutlineNode) => ({
    ...link,
    attributes: { href: link.attributes.href },
    children: [textOf(link)],
  });
  const records = [...new Map(links.map((link) => [textOf(link), bare(link)])).values()];
  return [{ holder: root, records, score: Math.max(weight, 1 + (top?.score ?? 0)) }];
}

function isAside(part: OutlineNode, root: OutlineNode): boolean {
  const named = /(^|[\s_-])(sidebar|footer|navbar|nav|menu|toc|facets?|filters?)($|\s)/i.test(
    `${part.attributes.class} ${part.attributes.id}`,
  );
  return isFurniture(part) || (named && weightOf(part) < weightOf(root) / 2);
}

function worthOf(records: OutlineNode[]): number {
  const weights = records.map(weightOf).sort((a, b) => a - b);
  const typical = weights[(weights.length - 1) >> 1] as number;
  const pieces = sum(records, piecesOf) / records.length;
  const worth = sum(weights, (weight) => Math.min(weight, RECORD, 4 * typical));
  // A bare row of links is a menu, and a few huge records are the sections of a page.
  const richness = pieces < 1.5 ? 0.35 : Math.min(1, (15 / pieces) ** 2);
  return worth * richness * Math.min(1, 1.5 * coherenceOf(records)) * (records.length < 3 ? 0.4 : 1);
}

/** The records of a table or a list alike, as rows. */
export function rowsOf({ table, records }: Collection): TableRow[] {
  return (
    table?.body ??
    records.map((part) => ({ part, cells: [part], index: Number(part.attributes['aria-posinset']) || undefined }))
  );
}

/** The parts that are a table's rows of titles. */
export const headOf = ({ table }: Collection): OutlineNode[] => table?.head.map(({ part }) => part) ?? [];

export function withRows(collection: Collection, body: TableRow[]): Collection {
  const { table } = collection;
  return { ...collection, records: body.map(({ part }) => part), table: table && { ...table, body } };
}

/** What a row shows, to tell whether two readings agree. Equal rows may still be different ones. */
export function contentOf({ cells }: TableRow): string {
  return cells.map((cell) => cell && partContent(cell)).join('\t');
}

/** "2 minutes ago" ticks between readings, so its `datetime` stands for it. */
const partContent: (part: OutlineNode) => string = memoize((part) => {
  const { datetime, href = '', src = '' } = part.attributes;
  const inner = part.children.map((child) => (isPart(child) ? partContent(child) : child.trim())).join('');
  return `${href}${weightOf(part) ? '' : src}${datetime ?? (inner || labelOf(part))}`;
});

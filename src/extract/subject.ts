import { best, findAll, is, type OutlineNode, pathTo, sum, weightOf } from '../snapshot/outline';
import { findArticle } from './article';
import { mainCollection } from './choose';
import { type Collection, findCollections, headOf } from './collections';
import { membersOf, partWithId } from './parts';

/** What is to be extracted. */
export type Subject = { collection: Collection } | { article: OutlineNode };

export interface Wish {
  /** The part that a UID stands for. */
  focus?: OutlineNode | undefined;
  /** The role that the UID has in a snapshot. A heading stands for its section. */
  role?: string | undefined;
  /** Rows are wanted, even from a page that is mostly running text. */
  rows?: boolean;
}

/** A part with one of these roles is wanted for what is in it, and is never a piece of something larger. */
const PANEL =
  /^(region|tabpanel|dialog|alertdialog|scrollable|form|complementary|navigation|search|log|status|alert|application|document|toolbar|tree|listbox)$/;

export function chooseSubject(root: OutlineNode, { focus, role = '', rows }: Wish): Subject {
  const isSection = role === 'heading';
  const pick = (scope: OutlineNode, found: Collection[]): Collection | undefined =>
    mainCollection(scope, found) ?? (rows ? best(found, ({ score, table }) => score * (table ? 3 : 1)) : undefined);
  if (!focus) {
    const collection = pick(root, findCollections(root));
    return collection ? { collection } : { article: findArticle(root) };
  }

  const scope = isSection ? sectionOf(root, focus) : focus;
  const all = findCollections(root);
  const ids = new Set([scope, ...findAll(scope, () => true)].map(({ id }) => id));
  const inside = all.flatMap((collection) => {
    const records = collection.records.filter(({ id }) => ids.has(id));
    const isWhole = records.length === collection.records.length && (records.length || ids.has(collection.holder.id));
    return isWhole ? collection : !collection.table && records.length > 1 ? { ...collection, records } : [];
  });
  const fills = ({ records }: Collection) => rows || sum(records, weightOf) >= weightOf(scope) / 2;
  const isPanel = PANEL.test(role) || is(focus, PANEL);
  // The pane that a grid scrolls in is a piece of the grid.
  const grids = all.filter(({ table, holder }) => table && isPanel && pathTo(holder, focus).length);
  const around = isSection || isPanel ? grids.slice(-1) : enclosing(pathTo(root, focus), all);
  // A whole card stands for its list, and not for the row of tags in it.
  const own = pick(
    scope,
    inside.filter((each) => each.table || (fills(each) && !around.some(({ records }) => records.includes(focus)))),
  );
  const collection = own ?? best(around, ({ score }) => score);
  if (collection) return { collection };
  const isPassage = !isSection && !isPanel && role !== 'group' && (weightOf(focus) < 200 || is(focus, /^(main|p)$/));
  const article = is(focus, /^main$/) ? findArticle(focus) : isPassage ? textAround(root, focus) : scope;
  return { article };
}

/** The collections that the last part of `path` is a piece of. Of tables, only the innermost counts. */
function enclosing(path: OutlineNode[], all: Collection[]): Collection[] {
  const isOnPath = (record: OutlineNode) => membersOf(record).some((part) => path.includes(part));
  const tables = all.filter((each) => each.table && [...each.records, ...headOf(each)].some(isOnPath));
  if (tables.length) return tables.slice(-1);
  return all.filter(
    ({ records }) => records.some((record) => isOnPath(record) && !is(record, /^section$/)) && records.length > 2,
  );
}

/** The article that a passage is in, or else its block. */
function textAround(root: OutlineNode, passage: OutlineNode): OutlineNode {
  const path = pathTo(root, passage);
  const holder = path.findLast((part) => is(part, /^(article|dialog|aside|complementary|region|tabpanel|log)$/));
  const main = findArticle(holder ?? root);
  return partWithId(main, passage.id) ? main : (holder ?? path.findLast(({ inline }) => !inline) ?? root);
}

/** A heading with what follows it, up to the next one of its rank. */
function sectionOf(root: OutlineNode, heading: OutlineNode): OutlineNode {
  const rankOf = ({ tag, attributes }: OutlineNode) =>
    /^h[1-6]$/.test(tag) ? Number(tag[1]) : attributes.role === 'heading' ? Number(attributes['aria-level']) || 2 : 7;
  const end = findAll(root, (part) => part.id > heading.id && rankOf(part) <= rankOf(heading) && weightOf(part))[0];
  const path = pathTo(root, heading);
  const last = end ? pathTo(root, end) : [];
  const trim = (part: OutlineNode): OutlineNode => {
    const [from, to] = [path, last].map((steps) =>
      part.children.indexOf(steps[steps.indexOf(part) + 1] as OutlineNode),
    ) as [number, number];
    const children = part.children
      .slice(Math.max(0, from), to < 0 ? undefined : to + 1)
      .filter((child) => child !== end);
    const isCut = (child: OutlineNode) => child !== heading && (path.includes(child) || last.includes(child));
    return {
      ...part,
      children: children.map((child) => (typeof child !== 'string' && isCut(child) ? trim(child) : child)),
    };
  };
  // The last section ends with its article, not with the page.
  return trim(path.findLast((part) => is(part, /^(article|main)$/)) ?? root);
}

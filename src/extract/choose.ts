// Whether a page is about a table or a list, or about its running text.
import {
  best,
  findAll,
  findOutermost,
  is,
  isFurniture,
  isLink,
  linksOf,
  linkWeightOf,
  type OutlineNode,
  partsOf,
  pathTo,
  sum,
  textOf,
  weightOf,
} from '../snapshot/outline';
import { LONG_TEXT, readableText, startOf } from './article';
import { type Collection, RECORD } from './collections';
import { piecesOf } from './list';
import { isTitle, membersOf, partWithId } from './parts';
import { PARAGRAPH, proseOf } from './prose';

const SCREEN = 800;
/** No more running text than a few notices make. */
const APPLICATION_PROSE = 500;

/** The collection that the page is about, or undefined if it is about its running text. */
export function mainCollection(root: OutlineNode, collections: Collection[]): Collection | undefined {
  const heaviest = heaviestCollection(root, collections);
  return heaviest && !isMenu(heaviest) ? heaviest : (resultTable(root, collections) ?? heaviest);
}

/** A few words each, all of them links. */
function isMenu({ table, records }: Collection): boolean {
  const weight = sum(records, weightOf);
  return !table && weight < 20 * records.length && sum(records, linkWeightOf) > 0.8 * weight;
}

/** An application's menus and notices outweigh a small result. A product's table of details has a picture with it. */
function resultTable(root: OutlineNode, collections: Collection[]): Collection | undefined {
  const isApplication = proseOf(root) < APPLICATION_PROSE && linkWeightOf(root) > proseOf(root) / 2;
  if (!isApplication || findAll(root, ({ tag, box }) => tag === 'img' && box.height > 150).length) return undefined;
  const furniture = findOutermost(root, isFurniture);
  const isResult = ({ table, holder, records }: Collection) =>
    table?.head.length &&
    records.length &&
    holder.box.y < 1.5 * SCREEN &&
    !furniture.some((part) => pathTo(part, holder).length);
  return best(collections.filter(isResult), ({ score }) => score);
}

function heaviestCollection(root: OutlineNode, collections: Collection[]): Collection | undefined {
  const top = best(collections, ({ score }) => score);
  if (!top || proseOf(root) - sum(top.records, proseOf) > top.score) return undefined;
  if (top.table?.head.length) return belongsToArticle(root, top) ? undefined : top;
  if (!top.table && (isDocument(top) || isIncidental(root, top))) return undefined;
  return isBesideArticle(root, top) ? undefined : top;
}

/** The sections of a text repeat too. */
function isDocument({ records }: Collection): boolean {
  if (records.some((record) => is(record, /^section$/) && proseOf(record) > 2 * RECORD)) return true;
  const texts = records.filter(proseOf);
  return sum(texts, proseOf) > 0.4 * sum(records, weightOf) && texts.filter(isEntry).length < 0.6 * texts.length;
}

/** A post or a result has more than a heading and text: a link before the text, or an author and a date. */
function isEntry(record: OutlineNode): boolean {
  const leads = (link: OutlineNode) =>
    textOf(link) && (link.id < startOf(record) || textOf(record).startsWith(textOf(link)));
  return linksOf(record).some(leads) || labelsIn(record) > 1;
}

/** How many short pieces of text stand apart from the paragraphs. */
function labelsIn(part: OutlineNode): number {
  if (is(part, /^(h[1-6]|figure|figcaption|ul|ol|pre)$/) || (part.tag === 'p' && !part.attributes.class)) return 0;
  const inner = sum(partsOf(part), labelsIn);
  if (weightOf(part) === sum(partsOf(part), weightOf)) return inner;
  return weightOf(part) < PARAGRAPH / 2 ? 1 + inner : 0;
}

/** Whether a list is the best only for want of another: a menu, a few tabs or settings, or related products. */
function isIncidental(root: OutlineNode, { holder, records }: Collection): boolean {
  const furniture = findOutermost(root, isFurniture);
  const content = weightOf(root) - sum(furniture, weightOf);
  const weight = sum(records, weightOf);
  if (content && furniture.some((part) => pathTo(part, holder).length)) return true;
  const areResults = records.every((record) => linksOf(record).length && piecesOf(record) > 2);
  if (records.length < 5 && !areResults && weight < 0.4 * content) return true;
  const [heading] = findAll(root, isTitle);
  const isFar = heading && (records[0] ?? holder).box.y - heading.box.y > SCREEN;
  return Boolean(isFar) && weight < weightOf(root) / 4;
}

/** Headlines, teasers and comments often outweigh the article that they surround. */
function isBesideArticle(root: OutlineNode, { records, score }: Collection): boolean {
  const text = readableText(root);
  if (!text) return false;
  const inText = new Map(findAll(text, () => true).map((part) => [part.id, part]));
  const members = records.flatMap(membersOf);
  const shared = members.flatMap(({ id }) => (id === text.id ? text : (inText.get(id) ?? [])));
  const prose = proseOf(text) - sum(shared, proseOf);
  if (prose < proseOf(text) / 2) return false;

  const isBareLinks = sum(records, linkWeightOf) > 0.8 * sum(records, weightOf) || records.every(isLink);
  const start = startOf(text);
  const first = records[0]?.id ?? 0;
  // A shop's goods come between its heading and the text that it keeps for search engines.
  const heading = findAll(root, isTitle).findLast(({ id }) => id < start);
  if (first < start && (!heading || heading.id < first)) return isBareLinks && prose > score / 3;
  // Goods and the like have data, where teasers and comments have text.
  if (!isBareLinks && records.filter(proseOf).length < records.length / 2)
    return prose > Math.max(LONG_TEXT, score / 2);
  return prose > LONG_TEXT || prose > score / (isBareLinks ? 8 : 3);
}

/** The text of an article comes with its tables, so nothing is lost by giving that. */
function belongsToArticle(root: OutlineNode, { holder, records }: Collection): boolean {
  const inTable = sum(records, proseOf);
  const text = proseOf(root) - inTable >= LONG_TEXT && readableText(root);
  if (!text) return false;
  const isInside = partWithId(text, holder.id);
  const prose = proseOf(text) - (isInside ? inTable : 0);
  return prose >= LONG_TEXT && prose > sum(records, weightOf) / (isInside ? 8 : 1);
}

import { squeeze } from '../snapshot/format';
import {
  best,
  type Child,
  classesOf,
  findAll,
  is,
  isPart,
  labelOf,
  linksOf,
  type OutlineNode,
  sum,
  textOf,
  weigh,
} from '../snapshot/outline';
import { type Field, findFields } from './fields';
import { isHeading } from './parts';
import { type Column, isConstant, type Rows, toRows } from './rows';

interface Draft extends Column {
  field: Field;
}

/** Words in class names that say what a value is, whatever the site. */
const MEANINGS = Object.entries({
  price: /price|cost|amount/,
  author: /author|user|byline|poster|owner/,
  date: /date|time|^age$|^ago$|published/,
  rating: /rating|stars?$/,
  score: /score|votes?$|points/,
  labels: /^labels$|^tags?$|badge|chip/,
  category: /categor/,
  description: /desc|summary|snippet|excerpt|abstract|teaser/,
  address: /addr|location/,
  phone: /phone|^tel$/,
  status: /status|^state$|stock|availab/,
  name: /^name$/,
  comments: /^comments$|replies/,
  source: /source|^site|domain|publisher/,
  rank: /^rank$/,
});
/** What a value is, where its form tells. */
const FORMS = Object.entries({
  price: /^(from )?(\p{Sc}\s?[\d.,\s]+|[\d.,\s]+\s?(\p{Sc}|元|USD|EUR|GBP|kr|zł|руб\.?))$/iu,
  date: /^(\d{4}[-/.年]\d{1,2}[-/.月]\d{1,2}|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}\b|\p{L}{3,9}\.? \d{1,2}, \d{4})|^.{3,16} ago$|^\d+\p{L}{1,2}前$/u,
  number: /^#\d+$/,
  email: /^\S+@\S+\.\w+$/,
  phone: /^\+?\(?\d{2,4}\)?[ .-]\d{3,4}[ .-]\d{3,4}$/,
  site: /^(https?:\/\/|www\.)\S+/,
});
const VAGUE =
  /^(item|inner|content|wrapper|container|link|left|right|small|muted|bold|text|body|value|cell|ellipsis|truncate|nowrap|clearfix|block|flex)$/;
const LABEL = /^([^:：\d]{1,30})(?::\s+|：\s*)(?=\S)/;
const MIN_IMAGE = 40;
/** What no more than this share of the records has goes into one column, `more`, unless it is of these kinds. */
const RARE = 0.25;
const KEPT_APART = /^(price|labels|status)$/;

/** Turns the records of a list into rows, with a named column for each thing that they show. */
export function listRows(records: OutlineNode[]): Rows {
  const all = findFields(records).map((field) => ({ field, name: '', cells: withoutVerb(field) }));
  const drafts = useLabels(all.filter(({ cells }) => cells.some(Boolean))).filter(
    (draft) => draft.name || !isBoilerplate(draft),
  );
  const title = chooseTitle(drafts);
  const links = records.map((record, row) => {
    const [found] = title?.field.found[row] ?? [];
    const inTitle = found && isPart(found) ? linksOf(found) : [];
    const others = linksOf(record);
    return (
      title?.field.links[row] ??
      (inTitle[0] ?? others.find(isPermalink) ?? others.find(textOf) ?? others[0])?.attributes.href ??
      ''
    );
  });

  const columns: Column[] = title ? [{ name: title.name || 'title', cells: title.cells }] : [];
  const rare: string[][] = [];
  for (const draft of drafts.filter((other) => other !== title)) {
    const { cells } = draft;
    const filled = cells.filter(Boolean);
    const isLong = title && sum(filled, weigh) > 80 * filled.length;
    const name = draft.name || guessName(draft).replace(/^text$/, isLong ? 'description' : 'text');
    // Alt text and captions often say again what another column does.
    const isEcho = columns.some((other) => cells.every((cell, row) => !cell || other.cells[row] === cell));
    if (isEcho && !draft.name && filled.some((cell) => cell.length > 6)) continue;
    const twin = columns.find(
      (other) => other.name === name && name !== 'text' && cells.every((cell, row) => !cell || !other.cells[row]),
    );
    if (twin) twin.cells = twin.cells.map((cell, row) => cell || (cells[row] as string));
    else if (filled.length <= RARE * records.length && !KEPT_APART.test(name) && (!draft.name || filled.length < 2)) {
      rare.push(cells.map((cell) => (cell && draft.name ? `${name}: ${cell}` : cell)));
    } else columns.push({ name, cells });
  }
  // A record of another build, such as a lead story, still has a title.
  const lead = title && columns[0];
  if (lead) lead.cells = lead.cells.map((cell, row) => cell || headingOf(records[row] as OutlineNode));

  const isPicture = ({ attributes, box }: OutlineNode) =>
    attributes.src && Math.min(box.width, box.height) >= MIN_IMAGE;
  const extras = [
    {
      name: 'more',
      cells: records.map((_, row) =>
        [...new Set(rare.map((cells) => cells[row]))].filter((cell) => cell && cell !== lead?.cells[row]).join(' · '),
      ),
    },
    { name: 'link', cells: links },
    { name: 'image', cells: records.map((record) => findAll(record, isPicture)[0]?.attributes.src ?? '') },
  ];
  return toRows([...columns, ...extras.filter(({ cells }) => cells.some(Boolean))]);
}

function headingOf(record: OutlineNode): string {
  const heading = findAll(record, isHeading).find(textOf) ?? linksOf(record).find(textOf);
  return heading ? textOf(heading) : '';
}

/** A post with no title is linked from its date. */
function isPermalink(link: OutlineNode): boolean {
  return FORMS.some(([name, pattern]) => name === 'date' && pattern.test(textOf(link)));
}

/** A field's values, less the link that ends many of them and leads elsewhere each time: "reply", "Read more". */
function withoutVerb({ found }: Field): string[] {
  const cells = found.map(showing);
  const endings = found.map((children, row) => {
    const last = children
      .filter(isPart)
      .flatMap((part) => findAll(part, ({ tag }) => tag === 'a'))
      .at(-1);
    return last && !/\d/.test(textOf(last)) && cells[row]?.endsWith(` ${textOf(last)}`) ? last : undefined;
  });
  const words = endings.map((link) => (link ? textOf(link) : ''));
  const commonest = best([...new Set(words)].filter(Boolean).slice(0, 20), (word) =>
    sum(words, (other) => Number(other === word)),
  );
  const verbs = endings.filter((link) => link && textOf(link) === commonest);
  const addresses = verbs.flatMap((link) => link?.attributes.href ?? []);
  if (verbs.length < Math.max(3, cells.length / 4) || new Set(addresses).size < addresses.length) return cells;
  return cells.map((cell, row) => (words[row] === commonest ? cell.slice(0, -` ${commonest}`.length) : cell));
}

function showing(found: Child[]): string {
  const values = found.map((child) =>
    isPart(child) ? labelOf(child) : squeeze(child).replace(/^[|·•,]\s*|\s*[|·•,]$/g, ''),
  );
  return values.filter(Boolean).join(values.some((value) => value.length > 40) ? ' ' : ', ');
}

/** The controls and icons that every record has, such as "Add to basket", "Read more" and "reply". */
function isBoilerplate({ field, cells }: Draft): boolean {
  const within = field.within.slice(1);
  const found = field.found.flat();
  const words = new Set(found.map((child) => showing([child]))).size;
  const addresses = new Set(
    [...field.links, ...found.filter(isPart).map(({ attributes }) => attributes.href)].filter(Boolean),
  );
  // The same few words that lead somewhere else in each record are verbs. A tag always leads to the same place.
  const isVerb = within.some(({ attributes }) => attributes.jump) || addresses.size > 1.5 * words;
  if (isVerb && (isConstant(cells) || words < found.length / 4) && !/\d/.test(cells.join(''))) return true;
  const isControl = within.some((part) => is(part, /^button$/) || /\b(btn|button)/i.test(part.attributes.class ?? ''));
  const isIcon = found.every((child) => isPart(child) && !textOf(child));
  return cells.every((cell) => !/[\p{L}\p{N}\p{So}]/u.test(cell)) || ((isControl || isIcon) && isConstant(cells));
}

/** Text that is the same in every record and stands before a value names that value. */
function useLabels(drafts: Draft[]): Draft[] {
  const kept: Draft[] = [];
  drafts.forEach((draft, at) => {
    const filled = draft.cells.filter(Boolean);
    const [first = ''] = filled;
    const next = drafts[at + 1];
    const isBare = draft.field.found.flat().every((child) => !isPart(child));
    const marked = /[:：]$/.test(first) || draft.field.within.some(({ tag }) => /^(dt|th|label)$/.test(tag));
    const isWord = isBare && /^[\p{L} ]+$/u.test(first);
    const follows = next?.field.within.includes(draft.field.within.at(isBare ? -1 : -2) as OutlineNode) || marked;
    if (
      !draft.name &&
      next &&
      follows &&
      (isConstant(draft.cells) ? marked || isWord : marked && filled.length === 1)
    ) {
      next.name = /(^| )by$/i.test(first)
        ? 'author'
        : /^(on|at|in)$/.test(first)
          ? guessName(next)
          : first.replace(/\s*[:：]$/, '');
      return;
    }
    const label = LABEL.exec(first);
    if (label && !draft.name && filled.length > 1 && filled.every((cell) => cell.startsWith(label[0]))) {
      Object.assign(draft, { name: label[1], cells: draft.cells.map((cell) => cell.slice(label[0].length)) });
    }
    kept.push(draft);
  });
  return kept;
}

/** The field that a reader takes for the name of a record: large, early, a link, and different each time. */
function chooseTitle(drafts: Draft[]): Draft | undefined {
  const fit = drafts.filter(({ cells }) => {
    const worded = new Set(cells.filter((cell) => /\p{L}/u.test(cell)));
    return worded.size > cells.length / 2 && sum(cells, ({ length }) => length) < 200 * cells.length;
  });
  return best(
    fit.filter((draft) => !/price|date|author/.test(guessName(draft))),
    (draft) => {
      const { within, links } = draft.field;
      const heading = within.some(
        (part) => is(part, /^(h[1-6]|heading|dt)$/) || /title|headline/i.test(part.attributes.class ?? ''),
      );
      return (
        (within.at(-1)?.emphasis ?? 0) +
        10 * Number(heading) +
        4 * Number(links.some(Boolean)) -
        drafts.indexOf(draft) / 2
      );
    },
  );
}

function guessName({ field, cells }: Draft): string {
  const near = field.within.slice(1).slice(-3).reverse();
  const stated = near.map(({ attributes }) => attributes.itemprop ?? attributes['data-label']).find(Boolean);
  if (stated) return stated;
  if (near.some(({ tag, attributes }) => tag === 'time' || attributes.datetime)) return 'date';
  const filled = cells.filter(Boolean);
  const form = FORMS.find(([, pattern]) => filled.filter((cell) => pattern.test(cell)).length > 0.7 * filled.length);
  if (form) return form[0];
  // In "card__street" the page has named it for us.
  const element = /__(?:[a-z]+--)?([a-z]{3,})(?:\s|$)/.exec(near[0]?.attributes.class ?? '')?.[1];
  if (element && !VAGUE.test(element)) return element;
  for (const part of field.within.slice(1).slice(-4).reverse()) {
    const words = classesOf(part).flatMap((name) =>
      name
        .replace(/.*__/, '')
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .split(/[^a-z]+/)
        .reverse(),
    );
    const meaning = words.map((word) => MEANINGS.find(([, pattern]) => pattern.test(word))).find(Boolean);
    if (meaning) return meaning[0];
  }
  // A count names itself: "12 comments".
  const unit = /^[\d.,]+k? (\p{L}{3,})$/u.exec(best(filled, ({ length }) => length) ?? '')?.[1];
  if (unit && filled.filter((cell) => cell.endsWith(unit)).length > filled.length / 2) return unit;
  const [own = '', ...more] = classesOf(near[0] ?? (field.within[0] as OutlineNode));
  const word = more.length || /^(text|font|bg|is)-/.test(own) ? '' : (/(?:^|-)([a-z]{4,})$/.exec(own)?.[1] ?? '');
  return word && !VAGUE.test(word) ? word : 'text';
}

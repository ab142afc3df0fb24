import { findArticle } from '../../extract/article';
import { RowCollector } from '../../extract/collect';
import { type Collection, findCollections } from '../../extract/collections';
import { toMarkdownText } from '../../extract/markdown';
import { findNext } from '../../extract/next';
import { chooseSubject } from '../../extract/subject';
import type { ResolvedElement } from '../../session/session';
import { quote } from '../../snapshot/format';
import { findAll, labelOf, type OutlineNode } from '../../snapshot/outline';
import { PagehandError } from '../../utils/errors';
import { extra } from '../extras';
import type { ToolContext } from '../tool';
import type { ExtractInput } from '.';
import { type Extraction, type Page, readMainPage, readPage, sweep } from './page';
import { follow, type Gatherer } from './paging';
import { type Content, reply } from './reply';

const PAGES = 10;
/** MCP clients commonly give up on a call after a minute. */
const LONGEST_CALL = 45_000;

type Gathering = Gatherer & { content(): Content };

export async function run(
  { uid, format, next, maxPages }: ExtractInput,
  context: ToolContext,
): ReturnType<typeof reply> {
  const { session, budget } = context;
  const extraction: Extraction = {
    ...context,
    notes: new Set(),
    deadline: Number.isFinite(budget) ? Date.now() + LONGEST_CALL : budget,
  };
  const target = uid === undefined ? undefined : await session.resolve(uid);
  const raw = target && (await extra(target.frame, 'rawText', target.handle));
  if (raw) {
    if (!raw.whole) extraction.notes.add('The editor gives only the lines in view. Scroll it for the rest.');
    return reply(
      { raw: session.policy.secrets.mask(raw.text) },
      { title: '', url: (await session.policy.placeOf(target.frame)).url, format, extraction },
    );
  }

  const label = typeof next === 'number' ? await labelOfNext(await session.resolve(next), extraction) : undefined;
  const page = await open(target, extraction);
  const wish = {
    focus: focusOf(page),
    isSection: target?.element.role === 'heading',
    rows: format === 'csv' || format === 'json',
  };
  const subject = chooseSubject(page.root, wish);
  if ('article' in subject && format === 'csv') {
    throw new PagehandError('refused', 'Found no table or list here. Leave "format" out to get the text as Markdown.');
  }
  const gathering =
    'article' in subject ? gatherText(page, subject.article) : await gatherRows(page, subject.collection, extraction);
  const paged =
    (next ?? (maxPages ?? 1) > 1) ? await follow(gathering, maxPages ?? PAGES, label, extraction) : undefined;
  const control =
    !paged &&
    'collection' in subject &&
    subject.collection.holder !== page.root &&
    findNext(gathering.page.root, gathering.place);
  if (control && control !== 'disabled')
    extraction.notes.add('A Next control may lead to more pages: "next" follows it.');
  return reply(gathering.content(), { title: page.title, url: page.url, format, extraction, paged });
}

async function open(target: ResolvedElement | undefined, extraction: Extraction): Promise<Page> {
  if (!target) return readMainPage(await (await extraction.session.tab()).top(), extraction);
  const { frame, handle, element, label } = target;
  if (element.role !== 'frame') return readPage(frame, extraction, handle);
  const child = await frame.child(await frame.call('frameToken', handle));
  if (typeof child === 'string') throw new PagehandError('refused', `${label} is out of reach: ${child}`);
  return readMainPage(child, extraction);
}

function focusOf({ root, focus }: Page): OutlineNode | undefined {
  return findAll(root, ({ id }) => id === focus)[0];
}

async function labelOfNext({ frame, handle, label }: ResolvedElement, extraction: Extraction): Promise<string> {
  const part = focusOf(await readPage(frame, extraction, handle));
  const words = part && (labelOf(part) || part.attributes.class);
  if (words) return words;
  throw new PagehandError(
    'refused',
    `${quote(label)} has nothing to know it by on the next page. Click it with act instead.`,
  );
}

async function gatherRows(first: Page, collection: Collection, extraction: Extraction): Promise<Gathering> {
  const collector = new RowCollector(collection);
  const find = ({ root }: Page) => collector.recognise(findCollections(root)) ?? collector.recogniseLone(root);
  const add = async (page: Page, view: Collection): Promise<boolean> => {
    const whole = await sweep(page, view, extraction);
    const added = collector.add(whole ?? view);
    // A sweep leaves the page with other readings, in which parts have other ids.
    gathering.page = whole ? await readPage(page.frame, extraction) : page;
    gathering.place = (whole && find(gathering.page)) || view;
    return added > 0;
  };
  const gathering: Gathering = {
    page: first,
    place: collection,
    async take(page) {
      const view = find(page);
      return view ? add(page, view) : false;
    },
    content() {
      const { rows, stated } = collector;
      if (stated > rows.rows.length) extraction.notes.add(`The page says that there are ${stated}.`);
      return { rows };
    },
  };
  await add(first, collection);
  return gathering;
}

function gatherText(first: Page, article: OutlineNode): Gathering {
  let text = toMarkdownText(article);
  if (!text)
    throw new PagehandError('refused', 'Found no text, table or list here. Take a snapshot to see what there is.');
  const placeIn = ({ root }: Page, { id }: OutlineNode) => ({
    holder: findAll(root, (part) => part.id === id)[0] ?? root,
    records: [],
  });
  const gathering: Gathering = {
    page: first,
    place: placeIn(first, article),
    async take(page) {
      const found = findArticle(page.root);
      Object.assign(gathering, { page, place: placeIn(page, found) });
      // Each page repeats the heading and the byline, and an endless one all that came before.
      const known = new Set(text.split('\n\n'));
      const blocks = toMarkdownText(found).split('\n\n');
      const start = blocks.findIndex((block) => !known.has(block));
      if (start >= 0) text += `\n\n${blocks.slice(start).join('\n\n')}`;
      return start >= 0;
    },
    content: () => ({ markdown: text }),
  };
  return gathering;
}

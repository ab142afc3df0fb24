import { canvasIn } from '../../extract/canvas';
import { findNext } from '../../extract/next';
import { isLoading } from '../../extract/panes';
import { partWithId } from '../../extract/parts';
import { proseOf } from '../../extract/prose';
import { chooseSubject, type Subject } from '../../extract/subject';
import type { ResolvedElement } from '../../session/session';
import { quote } from '../../snapshot/format';
import { findAll, labelOf, type OutlineNode, textOf } from '../../snapshot/outline';
import { PagehandError } from '../../utils/errors';
import { extra } from '../extras';
import type { ToolContext } from '../tool';
import type { ExtractInput } from '.';
import { type Extraction, fallShort, morePages, startExtraction } from './extraction';
import { type Gatherer, RowGatherer, TextGatherer } from './gather';
import { Loading } from './loading';
import { type Page, readMainPage, readPage } from './page';
import { follow } from './paging';
import { extractPdf } from './pdf';
import { reply } from './reply';

const CANVAS =
  "A canvas draws what seems to be the content, and its text is not in the page. Recognize it as an image, take a screenshot, or use the page's own export.";

export async function run(
  { uid, format, next, maxPages }: ExtractInput,
  context: ToolContext,
): ReturnType<typeof reply> {
  const { session } = context;
  const extraction = startExtraction(context, maxPages);
  const target = uid === undefined ? undefined : await session.resolve(uid);
  if (target) await session.policy.checkRead(target.frame);
  const top = await (await session.tab()).top();
  if (await extra(top, 'isPdf')) return extractPdf(top, format, extraction);
  const raw = target && (await extra(target.frame, 'rawText', target.handle));
  if (raw) {
    if (!raw.whole)
      fallShort(extraction, {
        kind: 'undrawn',
        message: 'The editor gives only the lines in view. Scroll it for the rest.',
      });
    const { url } = await session.policy.placeOf(target.frame);
    return reply({ raw: session.mask(raw.text) }, { title: '', url, format, extraction });
  }

  const label = typeof next === 'number' ? await labelOfNext(await session.resolve(next), extraction) : undefined;
  const { page, focus, subject } = await findSubject(target, format === 'csv' || format === 'json', extraction);
  const isText = 'article' in subject;
  const gatherer = isText
    ? new TextGatherer(page, subject.article)
    : new RowGatherer(page, subject.collection, extraction);
  const canvas = canvasIn(page.root, focus ?? page.root, gatherer.place);
  if (isText && (format === 'csv' || !hasContent(subject.article))) {
    const instead = hasContent(subject.article)
      ? 'Found no table or list here. Leave "format" out to get the text as Markdown.'
      : 'Found no text, table or list here. Take a snapshot to see what there is.';
    throw new PagehandError(
      'refused',
      canvas === 'content' ? `Any extraction would be incomplete. ${CANVAS}` : instead,
    );
  }
  if (canvas === 'content') fallShort(extraction, { kind: 'canvas', message: CANVAS });
  else if (canvas) extraction.notes.add('What a large canvas beside it shows is not included.');

  if (gatherer instanceof RowGatherer) await gatherer.start();
  const pages = (next ?? (maxPages ?? 1) > 1) ? await follow(gatherer, label, extraction) : undefined;
  if (!pages && !isText) checkForMore(gatherer, extraction);
  return reply(gatherer.finish(pages !== undefined), { title: page.title, url: page.url, format, extraction, pages });
}

/** @param rows Rows are wanted, even from a page that is mostly running text. */
async function findSubject(target: ResolvedElement | undefined, rows: boolean, extraction: Extraction) {
  const find = async () => {
    const page = await open(target, extraction);
    const focus = partWithId(page.root, page.focus);
    return { page, focus, subject: chooseSubject(page.root, { focus, role: target?.element.role, rows }) };
  };
  const found = await find();
  if (!seemsEmpty(found.page, found.subject)) return found;
  // The last action may have left the rows on their way.
  const loading = new Loading(extraction);
  const hasWaited = await loading.finish();
  if (!loading.isOver) fallShort(extraction, { kind: 'undrawn', message: 'The page is still loading.' });
  return hasWaited ? find() : found;
}

function seemsEmpty({ root }: Page, subject: Subject): boolean {
  if ('article' in subject) return !proseOf(subject.article);
  return !subject.collection.records.length || isLoading(root, subject.collection);
}

const hasContent = (text: OutlineNode) =>
  Boolean(textOf(text)) || findAll(text, ({ attributes }) => attributes.src).length > 0;

/** For rows whose further pages were not asked for. */
function checkForMore({ page, place, isAtEnd, isSwept }: Gatherer, extraction: Extraction): void {
  // The headlines of a whole page have no pager of their own.
  const next = place.holder !== page.root && !isAtEnd && findNext(page.root, place);
  const message = 'A Next control leads to more pages: "next" follows it.';
  if (next && next !== 'disabled') fallShort(extraction, morePages(extraction, message));
  else if (!isSwept && isLoading(page.root, place))
    fallShort(extraction, {
      kind: 'undrawn',
      message:
        'The page shows that it is loading rows. Wait for it, or give "next" if it loads them as it is scrolled.',
    });
}

async function open(target: ResolvedElement | undefined, extraction: Extraction): Promise<Page> {
  if (!target) return readMainPage(await (await extraction.session.tab()).top(), extraction);
  const { frame, handle, element, label } = target;
  if (element.role !== 'frame') return readPage(frame, extraction, handle);
  const child = await frame.child(await frame.call('frameToken', handle));
  if (typeof child === 'string') throw new PagehandError('refused', `${label} is out of reach: ${child}`);
  return readMainPage(child, extraction);
}

async function labelOfNext({ frame, handle, label }: ResolvedElement, extraction: Extraction): Promise<string> {
  const { root, focus } = await readPage(frame, extraction, handle);
  const part = partWithId(root, focus);
  const words = part && (labelOf(part) || part.attributes.class);
  if (words) return words;
  throw new PagehandError(
    'refused',
    `${quote(label)} has nothing to know it by on the next page. Click it with act instead.`,
  );
}

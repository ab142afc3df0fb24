// What is gathered over the pages: rows, or a text.
import { findArticle } from '../../extract/article';
import { RowCollector } from '../../extract/collect';
import { type Collection, type Place, rowsOf, withRows } from '../../extract/collections';
import { toMarkdownText } from '../../extract/markdown';
import { currentPage } from '../../extract/next';
import { isLoading, isLoadingLine } from '../../extract/panes';
import { partWithId } from '../../extract/parts';
import { recognise, recogniseEmpty } from '../../extract/recognise';
import { statedRange } from '../../extract/stated';
import { type OutlineNode, textOf } from '../../snapshot/outline';
import { type Extraction, fallShort, morePages } from './extraction';
import { type Page, readPage } from './page';
import type { Content } from './reply';
import { sweep } from './sweep';

/** How a later reading came about. */
interface Arrival {
  isScrolled?: boolean;
  /** A request that it took has failed. */
  hasFailed?: boolean;
}

export interface Gatherer {
  /** The latest reading, and where the content is in it. */
  page: Page;
  place: Place;
  /** The content has been scrolled through to its end. */
  readonly isSwept: boolean;
  /** The page says that there is no more. */
  readonly isAtEnd: boolean;
  /** Takes what is new in a later reading. `absent` if the table or list is not there at all. */
  take(page: Page, arrival: Arrival): Promise<'new' | 'same' | 'empty' | 'absent'>;
  /** All that was gathered. It notes what the page says is missing. */
  finish(wasFollowed: boolean): Content;
}

export class RowGatherer implements Gatherer {
  place: Place;
  isSwept = false;
  private readonly collector: RowCollector;
  /** What marks the page of the last rows. */
  private marks: { url: string; text: string; number: string | undefined } | undefined;

  constructor(
    public page: Page,
    collection: Collection,
    private readonly extraction: Extraction,
  ) {
    this.place = collection;
    this.collector = new RowCollector(collection);
  }

  get isAtEnd(): boolean {
    return this.collector.isAtEnd;
  }

  async start(): Promise<this> {
    await this.add(this.page, this.collector.model, {});
    return this;
  }

  async take(page: Page, arrival: Arrival): ReturnType<Gatherer['take']> {
    const { model } = this.collector;
    const view = recognise(model, page.root) ?? recogniseEmpty(model, page.root);
    this.page = page;
    this.place = view ?? { holder: page.root, records: [] };
    if (!view) return 'absent';
    if (rowsOf(view).every(({ isFoot }) => isFoot)) return 'empty';
    return (await this.add(page, view, arrival)) ? 'new' : 'same';
  }

  finish(wasFollowed: boolean): Content {
    const { collector, extraction } = this;
    const { rows, stated, repeats, lacksColumns } = collector;
    if (stated && stated.missing > 0) {
      const message = `The page says that there are ${stated.total}.`;
      const isOnePage = !wasFollowed && !this.isSwept;
      if (extraction.shortfalls.size) extraction.notes.add(message);
      else fallShort(extraction, isOnePage ? morePages(extraction, message) : { kind: 'count', message });
    } else if (stated?.missing) extraction.notes.add(`The page says that there are only ${stated.total}.`);
    if (lacksColumns) fallShort(extraction, { kind: 'columns', message: 'The page says that there are more columns.' });
    if (repeats) extraction.notes.add(`${repeats} of them read the same as a row on an earlier page.`);
    return { rows, total: stated?.total };
  }

  private async add(page: Page, seen: Collection, { isScrolled, hasFailed }: Arrival): Promise<boolean> {
    const { collector, extraction, marks } = this;
    const swept = await sweep(page, seen, extraction);
    if (swept !== 'untouched') {
      // A sweep leaves the page with other readings, in which parts have other ids.
      this.page = await readPage(page.frame, extraction);
      this.place = recognise(seen, this.page.root) ?? seen;
    }
    this.isSwept = typeof swept === 'object';
    const all = typeof swept === 'object' ? swept : seen;
    const view = withRows(
      all,
      rowsOf(all).filter((row) => !isLoadingLine(row)),
    );

    const now = { url: page.url, text: textOf(page.root), number: currentPage(page.root) };
    const isTurned = now.number !== marks?.number || (now.url !== marks?.url && now.text !== marks?.text);
    // A pager that counts on before its rows have come says nothing of those that are shown.
    const isStale = hasFailed || isLoading(this.page.root, this.place);
    const range = statedRange(page.root, view);
    const isNew = collector.add(view, { range, isScrolled, isTurned, isStale });
    if (isNew) this.marks = now;
    return isNew;
  }
}

export class TextGatherer implements Gatherer {
  place: Place;
  readonly isSwept = false;
  readonly isAtEnd = false;
  private text: string;

  constructor(
    public page: Page,
    article: OutlineNode,
  ) {
    this.text = toMarkdownText(article);
    this.place = placeIn(page, article);
  }

  async take(page: Page): ReturnType<Gatherer['take']> {
    const article = findArticle(page.root);
    this.page = page;
    this.place = placeIn(page, article);
    // Each page repeats the heading and the byline, and an endless one all that came before.
    const known = new Set(this.text.split('\n\n'));
    const blocks = toMarkdownText(article).split('\n\n');
    const start = blocks.findIndex((block) => block && !known.has(block));
    if (start < 0) return 'same';
    this.text += `\n\n${blocks.slice(start).join('\n\n')}`;
    return 'new';
  }

  finish(): Content {
    return { markdown: this.text };
  }
}

function placeIn({ root }: Page, { id }: OutlineNode): Place {
  return { holder: partWithId(root, id) ?? root, records: [] };
}

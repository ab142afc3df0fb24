import { parseLine, type SnapshotElement, squeeze, unescapeText } from '../snapshot/format';
import type { Tools } from '../tools/tool';
import { PagehandError } from '../utils/errors';

/** A run of text, or an element's name. */
export interface Phrase {
  text: string;
  line: number;
  element?: PageElement;
}

export interface PageElement extends SnapshotElement {
  line: number;
}

export interface PageLine {
  /** It is the first line of a card or list item. */
  item: boolean;
  heading: boolean;
  /** It is a table row. */
  row: boolean;
  phrases: Phrase[];
}

/** Snapshot text, taken apart. */
export interface Page {
  url: string;
  lines: PageLine[];
  elements: PageElement[];
}

/** Text up to the next cell or line, or the end of one. */
const PIECE = /(?:\\.|[^|\n])+|[|\n]/g;

/** Reads the fenced page text in any reply. */
export function parsePage(reply: string): Page {
  const [, tag = '', body = ''] = /^(<page\b.*)\n([\s\S]*?)^<\/page>/m.exec(reply) ?? [];
  const newLine = (): PageLine => ({ item: false, heading: false, row: false, phrases: [] });
  let current = newLine();
  const page: Page = { url: unescapeText(/ url="([^"]*)"/.exec(tag)?.[1] ?? ''), lines: [current], elements: [] };

  for (const segment of parseLine(body)) {
    if (segment.element) {
      const element = { ...segment.element, name: squeeze(segment.element.name), line: page.lines.length - 1 };
      page.elements.push(element);
      current.phrases.push({ text: element.name, line: element.line, element });
      continue;
    }
    for (const piece of segment.raw.match(PIECE) ?? []) {
      if (piece === '\n') {
        current = newLine();
        page.lines.push(current);
      } else if (piece === '|') current.row = true;
      else {
        const [marks = '', item, heading] = current.phrases.length ? [] : (/^(\* )?(#+ )?/.exec(piece) ?? []);
        current.item ||= Boolean(item);
        current.heading ||= Boolean(heading);
        const text = squeeze(unescapeText(piece.slice(marks.length)));
        if (text) current.phrases.push({ text, line: page.lines.length - 1 });
      }
    }
  }
  return page;
}

export const phrasesOf = (page: Page): Phrase[] => page.lines.flatMap((line) => line.phrases);

/** The whole current page, or why it cannot be read now: a native dialog, say. Throws if the page is lost. */
export async function readPage(tools: Tools, signal?: AbortSignal): Promise<Page | string> {
  const { text, isError, code } = await tools.call('take_snapshot', { full: true }, { signal });
  if (code === 'gone') throw new PagehandError(code, text);
  return isError ? text : parsePage(text);
}

/** The lines that hold a text, in which each match is an element with the role `text`. */
export async function searchPage(tools: Tools, query: string, signal?: AbortSignal): Promise<Page> {
  return parsePage((await tools.call('search_page', { query }, { signal })).text);
}

import { parseLine, type SnapshotElement, squeeze, unescapeText } from './format';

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

export function parsePage({ url = '', lines }: { url?: string | undefined; lines: readonly string[] }): Page {
  const newLine = (): PageLine => ({ item: false, heading: false, row: false, phrases: [] });
  let current = newLine();
  const page: Page = { url, lines: [current], elements: [] };

  for (const segment of parseLine(lines.join('\n'))) {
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

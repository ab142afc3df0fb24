import literal from 'escape-string-regexp';
import type { Span } from './lines';

/** Finds up to `most` places in a text. */
export type Finder = (text: string, most: number) => Span[];

/** What nobody types: direction marks, zero-width spaces, and the marks round struck text. */
const UNTYPED = /[\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]|~~/g;

export function asTyped(text: string): string {
  return text.replace(UNTYPED, '');
}

/** Lets `finder` see a text as it would be typed, and gives the places in the text as it is. */
export function ignoringMarks(finder: Finder): Finder {
  return (text, most) => {
    const spans = finder(asTyped(text), most);
    const marks = spans.length ? [...text.matchAll(UNTYPED)] : [];
    const place = (offset: number): number =>
      marks.reduce((at, mark) => (mark.index <= at ? at + mark[0].length : at), offset);
    return spans.map(([start, end]) => [place(start), place(end - 1) + 1]);
  };
}

export function compileText(query: string): Finder {
  return inOrder([query.trim().split(/\s+/).map(literal).join('\\s+')]);
}

export function compileGlob(glob: string): Finder {
  const pieces = glob.split('*').filter(Boolean);
  return inOrder((pieces.length ? pieces : ['?']).map((piece) => literal(piece).replaceAll('\\?', '.')));
}

/** Finds each pattern after the one before. None of them repeats anything but white space, so nothing backtracks far. */
function inOrder(sources: string[]): Finder {
  const patterns = sources.map((source) => new RegExp(source, 'giu'));
  return (text, most) => {
    const spans: Span[] = [];
    for (let end = 0; spans.length < most; ) {
      let start: number | undefined;
      for (const pattern of patterns) {
        pattern.lastIndex = end;
        const match = pattern.exec(text);
        if (!match?.[0]) return spans;
        start ??= match.index;
        end = pattern.lastIndex;
      }
      spans.push([start ?? 0, end]);
    }
    return spans;
  };
}

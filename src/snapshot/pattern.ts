import literal from 'escape-string-regexp';
import { PagehandError } from '../utils/errors';
import type { Span } from './lines';
import { compileLinear } from './regex';

/** Finds up to `most` places in a text. */
export type Finder = (text: string, most: number) => Span[];

export function compileText(query: string): Finder {
  // Nobody types the zero-width spaces that a page may have in a word.
  const word = (text: string): string => [...text].map(literal).join('\u200b*');
  const pattern = new RegExp(query.trim().split(/\s+/).map(word).join('\\s+'), 'gi');
  return (text, most) => {
    const spans: Span[] = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match && spans.length < most; match = pattern.exec(text)) {
      spans.push([match.index, pattern.lastIndex]);
    }
    return spans;
  };
}

export function compileGlob(glob: string): Finder {
  const source = literal(glob.replace(/^\*+|\*+$/g, '') || '?');
  return compileRegex(source.replaceAll('\\*', '.*?').replaceAll('\\?', '.'), 'i');
}

export function compileRegex(source: string, flags: string): Finder {
  try {
    new RegExp(source, flags);
  } catch (error) {
    const cause = (error as Error).message.split(': ').at(-1);
    throw new PagehandError('input', `The regex is not valid (${cause}). Mend it, or search for plain text.`);
  }
  return compileLinear(source, flags.replace(/[gm]/g, ''));
}

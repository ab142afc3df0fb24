import { escapeText, formatElement, parseLine, plainText, type Segment, shorten, unescapeText } from './format';
import type { Span } from './lines';
import { asTyped, compileGlob, compileText, type Finder, ignoringMarks } from './pattern';

export interface Match {
  line: number;
  /** Where the query is found in the line's plain text. Empty if only its markup matched. */
  spans: Span[];
}

/** Plain text in a line that should get a UID: which text, and how often it occurs earlier in the line. */
export interface Passage {
  line: number;
  text: string;
  nth: number;
}

const SPANS_A_LINE = 5;
const CONTEXT = 100;

/** As `search`, and a query that is not found as text may be a `/regex/`. */
export async function searchOrMatch(lines: readonly string[], query: string): Promise<Match[]> {
  const [, source, flags = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(query) ?? [];
  if (!source) return search(lines, query);
  const plain = lines.map(plainText);
  const asText = findIn(plain, compileText(query));
  return asText.length ? asText : findIn(plain, (await import('./regex')).compileRegex(source, flags));
}

/** Tries the query as text, as copied snapshot text, as a glob, and last against roles and states. */
export function search(lines: readonly string[], query: string): Match[] {
  const plain = lines.map(plainText);
  const typed = asTyped(query);
  const tries = [
    () => findIn(plain, compileText(typed)),
    () => (query.includes('\\') ? findIn(plain, compileText(unescapeText(typed))) : []),
    () => (/[*?]/.test(query) ? findIn(plain, compileGlob(unescapeText(typed))) : []),
    () => findIn(lines, compileText(typed)).map(({ line }) => ({ line, spans: [] })),
  ];
  for (const attempt of tries) {
    const matches = attempt();
    if (matches.length) return matches;
  }
  return [];
}

function findIn(texts: readonly string[], finder: Finder): Match[] {
  const find = ignoringMarks(finder);
  return texts.flatMap((text, line) => {
    const spans = find(text, SPANS_A_LINE);
    return spans.length ? { line, spans } : [];
  });
}

/** Splits a matching line into markup and the passages to be given UIDs, and cuts what is far from any match. */
export function excerpt(raw: string, { line, spans }: Match): (string | Passage)[] {
  const segments = parseLine(raw);
  const plain = segments.map(({ text }) => text).join('');
  const near = (from: number, to: number): boolean =>
    spans.length ? spans.some(([start, end]) => from < end + CONTEXT && to > start - CONTEXT) : from < 3 * CONTEXT;
  const pieces: (string | Passage)[] = [];
  let offset = 0;
  for (const segment of segments) {
    const end = offset + segment.text.length;
    if (!near(offset, Math.max(end, offset + 1))) {
      if (pieces.at(-1) !== '…') pieces.push('…');
    } else if (segment.element || !segment.raw) pieces.push(segment.raw);
    else pieces.push(...splitText(segment, offset, plain, { line, spans }));
    offset = end;
  }
  return pieces;
}

function splitText({ text }: Segment, offset: number, plain: string, { line, spans }: Match): (string | Passage)[] {
  const pieces: (string | Passage)[] = [];
  let done = 0;
  for (const span of spans) {
    let start = Math.max(span[0] - offset, done);
    let end = Math.min(span[1] - offset, text.length, start + 2 * CONTEXT);
    if (start >= end || !text.slice(start, end).trim()) continue;
    for (let n = 0; n < 20 && start > done && /\w/.test(text.charAt(start - 1)); n++) start--;
    for (let n = 0; n < 20 && /\w/.test(text.charAt(end)); n++) end++;
    const passage = text.slice(start, end);
    const nth = plain.slice(0, offset + start).split(passage).length - 1;
    pieces.push(between(text.slice(done, start)), { line, text: passage, nth });
    done = end;
  }
  return [...pieces, between(text.slice(done))];
}

function between(text: string): string {
  if (text.length <= 2 * CONTEXT) return escapeText(text);
  return escapeText(shorten(text, CONTEXT) + text.slice(-CONTEXT).replace(/^[\udc00-\udfff]/, ''));
}

export function formatPassage({ text }: Passage, uid: number | null | undefined): string {
  return uid ? formatElement({ uid, role: 'text', states: [], name: text }) : escapeText(text);
}

/** Whether the page holds `wanted`, as typed or as copied from a snapshot, even across lines. */
export function holdsText(lines: readonly string[], wanted: string): boolean {
  const bare = (text: string): string => asTyped(text).replace(/\s+/g, '').toLowerCase();
  const page = bare(lines.map(plainText).join(''));
  return page.includes(bare(wanted)) || page.includes(bare(plainText(wanted)));
}

/** The `count` candidates that are most like `wanted`, by the letter pairs that they share. */
export function nearest(wanted: string, candidates: readonly string[], count: number): string[] {
  const pairs = (text: string): Set<string> => {
    const padded = ` ${text.toLowerCase()} `;
    return new Set(Array.from({ length: padded.length - 1 }, (_, index) => padded.slice(index, index + 2)));
  };
  const ours = pairs(wanted);
  return [...new Set(candidates)]
    .map((text) => {
      const theirs = pairs(text);
      return { text, score: [...theirs].filter((pair) => ours.has(pair)).length / (ours.size + theirs.size) };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, count)
    .map(({ text }) => text);
}

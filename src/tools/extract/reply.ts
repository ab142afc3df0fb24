import { toCompact, toCsv, toJson } from '../../extract/formats';
import { rowsToMarkdown } from '../../extract/markdown';
import type { Rows } from '../../extract/rows';
import type { Extracted, Reply, TextFile } from '../../session/reply';
import { escapeText, shorten } from '../../snapshot/format';
import { countFitting, estimateTokens } from '../../snapshot/tokens';
import { messageOf } from '../../utils/errors';
import type { ExtractInput } from '.';
import type { Extraction } from './extraction';

export type Content = { rows: Rows; total?: number | undefined } | { markdown: string } | { raw: string };

interface Circumstances {
  title: string;
  url: string;
  format: ExtractInput['format'];
  extraction: Extraction;
  /** How many were read, if they were followed. */
  pages?: number | undefined;
}

interface Rendering {
  /** What it is, in a few words. */
  what: string;
  extension: string;
  text: string;
  /** The same for a model: escaped. */
  lines: string[];
}

/** Kept of the budget for the sentence about what did not fit. */
const RESERVE = 90;
const FENCE = 45;
/** Once the whole is in a file, this much shows what it is like. */
const SAMPLE = 1000;
const LONGEST_ROW = 600;

export async function reply(content: Content, circumstances: Circumstances): Promise<Reply & { file: TextFile }> {
  const { url, extraction, pages } = circumstances;
  const { what, extension, text, lines } = render(content, circumstances);
  const file = { name: `${nameFor(extraction.session.policy.secrets.mask(url))}.${extension}`, text };
  const listing = { kind: 'list' as const, ...('raw' in content ? { name: 'raw' } : { name: 'extract', url }) };
  const extracted: Extracted = {
    complete: !extraction.shortfalls.size,
    shortfalls: [...extraction.shortfalls].map(([kind, message]) => ({ kind, message })),
    pages: pages ?? 1,
    ...('rows' in content && { rows: content.rows.rows.length, total: content.total }),
  };
  const said = describe(what, extracted, circumstances);
  const facts = { message: said, extracted, file };
  const room = extraction.budget - estimateTokens(`${said}\n${url.slice(0, 300)}`) - FENCE;
  if (countFitting(lines, room) === lines.length) return { ...facts, view: { ...listing, lines } };

  const { saved, words } = await save(file, extraction);
  const isRows = 'rows' in content;
  const short = isRows ? lines.slice(0, SAMPLE).map((line) => shorten(line, LONGEST_ROW)) : lines;
  const left = Math.min(room - RESERVE, saved && isRows ? SAMPLE : room);
  const shown = short.slice(0, countFitting(short, left));
  // A character takes two tokens at most.
  const spare = (left - estimateTokens(shown.join('\n'))) >> 1;
  if (spare > 100 && !isRows) shown.push(shorten(short[shown.length] ?? '', spare));
  return { ...facts, view: { ...listing, lines: shown, ending: () => `That is only the start. ${words}` } };
}

function describe(what: string, { complete, shortfalls, pages }: Extracted, circumstances: Circumstances): string {
  return [
    `Extracted ${what}${pages > 1 ? ` from ${pages} pages` : ''}${complete ? '.' : ', incomplete.'}`,
    ...shortfalls.map(({ message }) => message),
    complete && circumstances.pages ? 'Reached the end.' : '',
    pages > 1 ? 'The tab is on the last page read.' : '',
    ...circumstances.extraction.notes,
  ]
    .filter(Boolean)
    .join(' ');
}

async function save(file: TextFile, { session }: Extraction): Promise<{ saved: boolean; words: string }> {
  const narrow = 'To read on, take a snapshot or search the page.';
  try {
    const place = await session.options.saveFile?.(file);
    return { saved: Boolean(place), words: place ? `All of it is in ${escapeText(place)}\n${narrow}` : narrow };
  } catch (error) {
    return { saved: false, words: `It could not be saved (${messageOf(error)}). ${narrow}` };
  }
}

function render(content: Content, { title, url, format }: Circumstances): Rendering {
  if ('raw' in content) {
    const lines = content.raw.replace(/<(?=\/?page)/gi, '\\<').split('\n');
    const escaped = /<\/?page/i.test(content.raw) ? ', with a backslash put before each "page" tag' : '';
    return { what: `the raw text${escaped}`, extension: 'txt', text: content.raw, lines };
  }
  if ('markdown' in content) {
    const { markdown } = content;
    if (format === 'json') return asJson('the text', JSON.stringify({ title, url, markdown }, null, 1));
    return { what: 'the text', extension: 'md', text: `${markdown}\n`, lines: defuse(markdown) };
  }
  const { rows } = content;
  const what = `${rows.rows.length} row${rows.rows.length === 1 ? '' : 's'}`;
  if (format === 'json') return asJson(what, toJson(rows));
  if (format === 'markdown') {
    const text = rowsToMarkdown(rows);
    return { what, extension: 'md', text: `${text}\n`, lines: defuse(text) };
  }
  const text = toCsv(rows);
  const lines = format ? defuse(text.trim().replaceAll('\r\n', '\n')) : toCompact(rows, new URL(url).origin);
  return { what, extension: 'csv', text, lines };
}

/** JSON has escapes of its own, with which it stays valid. */
function asJson(what: string, json: string): Rendering {
  const safe = json.replace(/\[(?=\d)/g, '\\u005b').replace(/<(?=\/?page)/gi, '\\u003c');
  return { what, extension: 'json', text: `${json}\n`, lines: safe.split('\n') };
}

/** Escapes what could pass for an element or a fence, and leaves the format's own brackets. */
function defuse(text: string): string[] {
  return text.replace(/\\.|\[(?=\d)|<(?=\/?page)/gi, (found) => (found.length > 1 ? found : `\\${found}`)).split('\n');
}

function nameFor(url: string): string {
  const { hostname, pathname } = new URL(url);
  const words = `${hostname} ${pathname.replace(/\.\w+$/, '')}`.match(/[a-z\d]+/gi) ?? [];
  return ['extract', ...words].join('-').slice(0, 80);
}

import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PagehandError } from '../../../utils/errors';
import type { CommandSpec } from './specs';

export type Input = Record<string, unknown>;

/** Gives each word to its place. With too few, `uid` is the first to go without: `press Enter`, `scroll 2`. */
export function placeWords({ name, usage }: CommandSpec, words: string[]): Input {
  const places = words.length < usage.length && usage[0] === '[uid]' && usage.length > 1 ? usage.slice(1) : usage;
  const missing = places.slice(words.length).find((place) => place.startsWith('<'));
  if (missing || words.length > places.length) {
    const fault = missing ? `needs ${missing}` : 'was given too much. Put quotes round text that has spaces';
    throw new PagehandError('input', `${name} ${fault}. Usage: pagehand ${[name, ...usage].join(' ')}`);
  }
  return Object.fromEntries(
    words.map((word, index) => {
      const key = places[index]?.slice(1, -1) ?? '';
      // As copied from a snapshot, or as other tools write it.
      if (key === 'uid' || key === 'to') return [key, /^[[@#]?(\d+)\]?$/.exec(word)?.[1] ?? refuseUid(word)];
      return [key === 'id|url' ? (/^\d+$/.test(word) ? 'id' : 'url') : key, word];
    }),
  );
}

function refuseUid(word: string): never {
  const search = `pagehand search ${JSON.stringify(word)}`;
  throw new PagehandError('input', `${JSON.stringify(word)} is not a UID, which is a number. To find it: ${search}`);
}

/** A file's address, or the text as it is if it names no file. */
export function addressOf(page: string, cwd = '.'): string {
  if (['back', 'forward', 'reload'].includes(page)) return page;
  const path = resolve(cwd, page);
  return existsSync(path) && statSync(path).isFile() ? pathToFileURL(path).href : page;
}

/** As `addressOf`, where there is no current page for a path to start from. */
export function firstAddressOf(page: string): string {
  const address = addressOf(page);
  const looksLikeFile = /^(\.{0,2}\/|[a-z]:\\)|^[^/]+\.(html?|xhtml|mhtml|svg)$|^[^/.:]+\//i.test(address);
  if (!looksLikeFile || address.startsWith('localhost/')) return address;
  throw new PagehandError('input', `There is no file ${page}. If it is an address, start it with https://.`);
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import type { Picture } from '../../../drivers/types';
import type { Continuation, ToolResult } from '../../../session/reply';
import { formatPage } from '../../../session/wording';
import { messageOf, PagehandError } from '../../../utils/errors';
import { scratchPath } from '../../../utils/home';
import { exitCodeOf, INCOMPLETE } from '../exit';
import { type Output, print } from '../print';
import { printable } from '../printable';

export interface OutputOptions {
  json?: boolean | undefined;
  /** Where an image goes. */
  file?: string | undefined;
  /** The words that bring a later command to the same page. */
  samePage?: string[];
}

export const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

const shellWord = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Prints a tool's reply and sets the exit code. */
export const printResult = (result: ToolResult, options: OutputOptions): void => print(outputOf(result, options));

export function outputOf(result: ToolResult, { json, file, samePage = [] }: OutputOptions): Output {
  const { text: said, summary = said, isError = false, code, image, file: found, page } = result;
  if (found) return outputOfExtraction(result, found.text, json);
  const path = image && saveImage(image, file);
  const readOn = (more: Continuation): string => {
    const flags = Object.entries(more).flatMap(([key, value]) =>
      value ? [flagOf(key), ...(value === true ? [] : [String(value)])] : [],
    );
    return `More: pagehand snapshot ${[...samePage, ...flags].map(shellWord).join(' ')}`;
  };
  const text = page?.more ? [summary, formatPage(page, readOn)].filter(Boolean).join('\n') : said;
  const exitCode = isError ? exitCodeOf(code) : undefined;
  if (json) return { out: JSON.stringify({ ...result, text, isError, image: path, thumbnail: undefined }), exitCode };
  return { [isError ? 'err' : 'out']: printable(path ? `${text}\nSaved ${path}` : text), exitCode };
}

/** The data goes alone to standard output, so that it can be piped into a file. */
function outputOfExtraction({ text, summary = text, extracted }: ToolResult, data: string, json = false): Output {
  // Whoever sets --max-pages has asked for a part.
  const exitCode = extracted?.shortfalls.some(({ kind }) => kind !== 'limit') ? INCOMPLETE : undefined;
  if (json) return { out: JSON.stringify({ text: summary, isError: false, extracted, data }), exitCode };
  return { data, err: printable(summary), exitCode };
}

function saveImage({ data, mediaType }: Picture, file: string | undefined): string {
  const extension = `.${mediaType.replace('image/', '').replace('jpeg', 'jpg')}`;
  const given = resolve(file ?? scratchPath('screenshots', new Date().toISOString().replace(/[:.]/g, '-')));
  const fits = extname(given).toLowerCase().replace('jpeg', 'jpg') === extension;
  const path = fits ? given : given.replace(/(\.(png|jpe?g|webp))?$/i, extension);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, Buffer.from(data, 'base64'));
  } catch (error) {
    throw new PagehandError('input', `Could not save the image: ${messageOf(error)}`);
  }
  return path;
}

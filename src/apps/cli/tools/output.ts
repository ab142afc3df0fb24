import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import type { Picture } from '../../../drivers/types';
import type { Continuation, ToolResult } from '../../../session/reply';
import { formatPage } from '../../../session/wording';
import { messageOf, PagehandError } from '../../../utils/errors';
import { scratchPath } from '../../../utils/home';
import { exitCodeOf, INCOMPLETE } from '../exit';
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
export function printResult(result: ToolResult, { json, file, samePage = [] }: OutputOptions): void {
  const { text: said, summary = said, isError = false, code, image, file: found, page } = result;
  if (found) {
    printExtracted(result, found.text, json);
    return;
  }
  const path = image && saveImage(image, file);
  const readOn = (more: Continuation): string => {
    const flags = Object.entries(more).flatMap(([key, value]) =>
      value ? [flagOf(key), ...(value === true ? [] : [String(value)])] : [],
    );
    return `More: pagehand snapshot ${[...samePage, ...flags].map(shellWord).join(' ')}`;
  };
  const text = page?.more ? [summary, formatPage(page, readOn)].filter(Boolean).join('\n') : said;
  if (json) console.log(JSON.stringify({ ...result, text, isError, image: path, thumbnail: undefined }));
  else (isError ? console.error : console.log)(printable(path ? `${text}\nSaved ${path}` : text));
  if (isError) process.exitCode = exitCodeOf(code);
}

/** The data goes alone to standard output, so that it can be piped into a file. */
function printExtracted(
  { text, summary = text, extracted }: ToolResult,
  data: string,
  json: boolean | undefined,
): void {
  if (json) console.log(JSON.stringify({ text: summary, isError: false, extracted, data }));
  else {
    printData(data);
    console.error(printable(summary));
  }
  // Whoever sets --max-pages has asked for a part.
  if (extracted?.shortfalls.some(({ kind }) => kind !== 'limit')) process.exitCode = INCOMPLETE;
}

/** Exactly as it is into a file or a pipe, and made safe for a terminal. */
export function printData(data: string): void {
  process.stdout.write(process.stdout.isTTY ? `${printable(data.replaceAll('\r\n', '\n')).trimEnd()}\n` : data);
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

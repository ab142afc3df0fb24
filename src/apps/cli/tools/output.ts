import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import type { Picture } from '../../../drivers/types';
import type { ToolResult } from '../../../tools/tool';
import { messageOf, PagehandError } from '../../../utils/errors';
import { homePath } from '../../../utils/home';
import { exitCodeOf } from '../exit';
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
export function printResult({ text, isError, code, image, file: extracted }: ToolResult, options: OutputOptions): void {
  const { json, file, samePage = [] } = options;
  if (extracted) {
    printExtracted(text.slice(0, text.search(/^<page /m)).trim(), extracted.text, json);
    return;
  }
  const path = image && saveImage(image, file);
  // A reply ends with the call that continues it, which here is a command. Page text cannot end a reply: a fence does.
  const worded = text.replace(/\nMore: take_snapshot (\{.*\})$/, (_, input: string) => {
    const flags = Object.entries(JSON.parse(input)).flatMap(([key, value]) =>
      value ? [flagOf(key), ...(value === true ? [] : [String(value)])] : [],
    );
    return `\nMore: pagehand snapshot ${[...samePage, ...flags].map(shellWord).join(' ')}`;
  });
  if (json) console.log(JSON.stringify({ text: worded, isError: Boolean(isError), code, image: path }));
  else (isError ? console.error : console.log)(printable(path ? `${worded}\nSaved ${path}` : worded));
  if (isError) process.exitCode = exitCodeOf(code);
}

/** The data goes alone to standard output, so that it can be piped into a file. */
function printExtracted(summary: string, data: string, json: boolean | undefined): void {
  if (json) console.log(JSON.stringify({ text: summary, isError: false, data }));
  else {
    printData(data);
    console.error(printable(summary));
  }
}

/** Exactly as it is into a file or a pipe, and made safe for a terminal. */
export function printData(data: string): void {
  process.stdout.write(process.stdout.isTTY ? `${printable(data.replaceAll('\r\n', '\n')).trimEnd()}\n` : data);
}

function saveImage({ data, mediaType }: Picture, file: string | undefined): string {
  const extension = `.${mediaType.replace('image/', '').replace('jpeg', 'jpg')}`;
  const given = resolve(file ?? homePath('screenshots', new Date().toISOString().replace(/[:.]/g, '-')));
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

import { accessSync, constants, existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, PagehandError } from '../utils/errors';

const MOST_MB = 50;

/** `advice` says what to do about a file in another encoding. */
export function readText(path: string, advice: string, encoding = 'utf-8'): string {
  const refuse = (why: string): PagehandError => new PagehandError('input', why);
  if (!existsSync(path)) throw refuse(`There is no file ${path}.`);
  if (statSync(path).size > MOST_MB * 1e6)
    throw new PagehandError('limit', `${path} is over the limit of ${MOST_MB} MB.`);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    const undecodable = (error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA';
    throw refuse(
      undecodable
        ? `${path} is not ${encoding.toUpperCase()} text. ${advice}`
        : `Could not read ${path}: ${messageOf(error)}`,
    );
  }
}

/** Refuses now what would otherwise fail after the work is done. */
export function checkWritable(path: string): void {
  try {
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder');
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    throw new PagehandError('input', `Cannot write ${path} (${messageOf(error)}). Name another file.`);
  }
}

/** A kill leaves the old text or the new, never half of one. */
export function replaceFile(path: string, text: string): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode: statSync(path, { throwIfNoEntry: false })?.mode });
  renameSync(draft, path);
}

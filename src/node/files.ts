import {
  accessSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, PagehandError } from '../utils/errors';
import { decodeText } from '../utils/text-file';

const MOST_MB = 50;

export function readBytes(path: string): Uint8Array {
  if (!existsSync(path)) throw new PagehandError('input', `There is no file ${path}.`);
  if (statSync(path).size > MOST_MB * 1e6)
    throw new PagehandError('limit', `${path} is over the limit of ${MOST_MB} MB.`);
  try {
    return readFileSync(path);
  } catch (error) {
    throw new PagehandError('input', `Could not read ${path}: ${messageOf(error)}`);
  }
}

export function readText(path: string): string {
  return decodeText(readBytes(path), path, 'Save it as UTF-8.');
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

/** With every symbolic link followed. The file need not exist, but its folder must. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realpathSync.native(dirname(path)), basename(path));
}

/** The same for each hard link to a file, and after it is renamed. Undefined if there is no such file. */
export function fileIdOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  // A deleted file's number is given out again.
  return stats?.ino ? `${stats.dev}:${stats.ino}:${stats.birthtimeNs}` : stats && realPath(path);
}

/** A kill, or a reader at any moment, finds the old content or the new. Without `mode`, the file keeps its own. */
export function replaceFile(path: string, content: string | Uint8Array, mode?: number): void {
  const earlier = statSync(path, { throwIfNoEntry: false });
  // A pipe or a device is written to, not replaced.
  if (earlier && !earlier.isFile()) {
    writeFileSync(path, content);
    return;
  }
  const target = realPath(path);
  const draft = `${target}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode: mode ?? earlier?.mode, flush: true });
  renameSync(draft, target);
}

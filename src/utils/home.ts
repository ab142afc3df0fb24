import { lstatSync, mkdirSync, mkdtempSync, rmdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { PagehandError } from './errors';

/** A path in the folder where Pagehand keeps its state. */
export function homePath(...parts: string[]): string {
  return resolve(process.env.PAGEHAND_HOME || join(homedir(), '.pagehand'), ...parts);
}

/** Makes the folder and tries it, as a sandbox can refuse a write that the folder's mode allows. */
export function canWriteIn(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    rmdirSync(mkdtempSync(join(folder, '.probe-')));
    return true;
  } catch {
    return false;
  }
}

/** Throws, with the code `input`, unless the folder can be written. */
export function ensureWritable(folder: string): void {
  if (canWriteIn(folder)) return;
  throw new PagehandError(
    'input',
    `${folder} cannot be written. Allow writing there, or use another folder; PAGEHAND_HOME moves Pagehand's own.`,
  );
}

/** As `homePath`, for what need not last: where that folder cannot be written, a temporary one stands in. */
export function scratchPath(...parts: string[]): string {
  if (canWriteIn(homePath())) return homePath(...parts);
  const uid = process.getuid?.();
  const spare = join(tmpdir(), `pagehand-${uid ?? 'home'}`);
  // Another user may have taken the name first, to read what we put there.
  const found = canWriteIn(spare) ? lstatSync(spare) : undefined;
  if (!found?.isDirectory() || (uid !== undefined && (found.uid !== uid || found.mode & 0o077)))
    ensureWritable(homePath());
  return join(spare, ...parts);
}

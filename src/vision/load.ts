import { readFile, stat } from 'node:fs/promises';
import { messageOf, PagehandError } from '../utils/errors';
import { download, looksPublic } from './address';
import { checkByteCount } from './limits';
import type { ImageSource } from './types';

/** Gets an image that the user named by its path or address. Node only. */
export async function loadImage(target: string, signal?: AbortSignal): Promise<ImageSource> {
  if (/^(https?|data):/i.test(target)) {
    if (!URL.canParse(target)) throw new PagehandError('input', `${target} is not a valid address.`);
    return { bytes: await download(target, { signal }), publicUrl: looksPublic(target) ? target : undefined };
  }
  const path = /^file:/i.test(target) ? new URL(target) : target;
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile()) {
    const what = found ? 'is not a file' : 'was not found';
    throw new PagehandError('input', `${target} ${what}. Give an image's path, or its address with https://.`);
  }
  checkByteCount(found.size);
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new PagehandError('input', `Could not read ${target}: ${messageOf(cause)}`, { cause });
  });
  return { bytes };
}

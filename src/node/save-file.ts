import { mkdir, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { TextFile } from '../session/reply';

/** Writes a file into `folder`, never over an earlier one, and gives its path. */
export async function saveIn(folder: string, file: TextFile): Promise<string> {
  await mkdir(folder, { recursive: true });
  const { name, ext } = parse(file.name);
  for (let count = 1; ; count++) {
    const path = join(folder, `${name}${count > 1 ? `-${count}` : ''}${ext}`);
    try {
      await writeFile(path, file.text, { flag: 'wx', mode: 0o600 });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}

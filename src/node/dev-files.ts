// Where the developer's tools may write and read.
import { closeSync, lstatSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { fileToUpload, folderOfFile } from '../policy/upload-folder';
import { quote } from '../snapshot/format';
import type { DevFiles } from '../tools/tool';
import { messageOf, PagehandError } from '../utils/errors';
import { scratchPath } from '../utils/home';
import { checkWritable, readText, replaceFile } from './files';

const KINDS = {
  pdf: { extension: '.pdf', begins: /^%PDF-/ },
  trace: { extension: '.json', begins: /^\s*\{\s*"(traceEvents|metadata)"/ },
  storage: { extension: '.json', begins: /^\s*\{\s*"cookies"/ },
};

export interface DevFileOptions {
  files?: string | undefined;
  downloads?: string | undefined;
  /** Whoever names the files has a shell anyway. */
  anyFolder?: boolean | undefined;
}

export function devFiles({ files, downloads, anyFolder }: DevFileOptions): DevFiles {
  return {
    async prepare(kind, name) {
      const { extension, begins } = KINDS[kind];
      const stamp = new Date().toISOString().replace(/[:.]/g, '-');
      const given = name
        ? resolve(anyFolder ? '.' : (files ?? '.'), name)
        : join(downloads ?? scratchPath('downloads'), `${kind}-${stamp}`);
      const path = extname(given) ? given : given + extension;
      if (name && !anyFolder) {
        if (extname(path).toLowerCase() !== extension)
          throw new PagehandError('input', `The file's name must end in ${extension}.`);
        await folderOfFile(files, name);
        if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
          throw new PagehandError('forbidden', `${quote(name, 200)} is a link. Name a file.`);
      }
      try {
        mkdirSync(dirname(path), { recursive: true });
      } catch (error) {
        throw new PagehandError('input', `Cannot write ${path} (${messageOf(error)}). Name another file.`);
      }
      checkWritable(path);
      if (statSync(path, { throwIfNoEntry: false })?.size && !begins.test(beginningOf(path)))
        throw new PagehandError(
          'input',
          `${quote(path, 200)} is another kind of file, and is not replaced. Name another.`,
        );
      return async (content) => {
        replaceFile(path, content, kind === 'pdf' ? undefined : 0o600);
        return path;
      };
    },
    read: async (name) => readText(anyFolder ? resolve(name) : await fileToUpload(files, name)),
  };
}

/** Throws for a file that `storage` saved: uploading it would hand a site the logins of all others. */
export function checkNoLogins(path: string): string {
  if (/^\s*\{\s*"cookies"\s*:\s*\[/.test(beginningOf(path)))
    throw new PagehandError('forbidden', `${quote(path, 200)} holds cookies, and is never uploaded.`);
  return path;
}

function beginningOf(path: string): string {
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(64)];
  try {
    return bytes.toString('utf8', 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

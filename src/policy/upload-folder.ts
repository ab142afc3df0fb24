import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { quote } from '../snapshot/format';
import { PagehandError } from '../utils/errors';
import { homePath } from '../utils/home';
import { forbid } from './policy';

/** The names between a folder and a path in it; undefined if the path is elsewhere. */
function stepsTo(folder: string, path: string): string[] | undefined {
  const way = relative(folder, path);
  return way.split(sep)[0] === '..' || isAbsolute(way) ? undefined : way.split(sep);
}

/** The real path of a file that may be uploaded. `chosen` is the folder that the user named, if they did. */
export async function fileToUpload(chosen: string | undefined, path: string): Promise<string> {
  const real = await allowedPath(chosen, path);
  if (real && (await stat(real)).isFile()) return real;
  throw new PagehandError('input', `there is no file ${quote(path, 200)}. Paths start from ${resolve(chosen ?? '.')}.`);
}

/** The real folder of a file that is to be written, by the same rules. */
export async function folderOfFile(chosen: string | undefined, path: string): Promise<string> {
  const real = await allowedPath(chosen, dirname(path));
  if (real) return real;
  throw new PagehandError('input', `There is no folder ${quote(dirname(path), 200)} in ${resolve(chosen ?? '.')}.`);
}

/** Nothing if it does not exist. */
async function allowedPath(chosen: string | undefined, path: string): Promise<string | undefined> {
  const folder = resolve(chosen ?? '.');
  const advice = 'The user can allow another folder with --files.';
  const realOf = (each: string) => realpath(each).catch(() => undefined);
  const [root = folder, real] = await Promise.all([realOf(folder), realOf(resolve(folder, path))]);
  // Many MCP clients start their servers in one of these.
  if (!chosen && dirname(root) === root) forbid(`the working directory is the whole disk. ${advice}`);
  if (!chosen && stepsTo(root, (await realOf(homedir())) ?? homedir()))
    forbid(`the working directory holds the whole home folder. ${advice}`);
  // Whether a file outside exists is not told either.
  const steps = real ? stepsTo(root, real) : stepsTo(folder, resolve(folder, path));
  if (!steps) forbid(`${quote(path, 200)} is outside ${folder}. ${advice}`);
  const settings = await Promise.all(['config.json', 'bridge.json'].map((name) => realOf(homePath(name))));
  if (steps.some((name) => name.startsWith('.')) || (real && settings.includes(real)))
    forbid(`${quote(path, 200)} is hidden, or holds settings. Such files often hold keys, and are never uploaded.`);
  return real;
}

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** A path in the folder where Pagehand keeps its state. */
export function homePath(...parts: string[]): string {
  return resolve(process.env.PAGEHAND_HOME || join(homedir(), '.pagehand'), ...parts);
}

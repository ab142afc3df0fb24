import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionState } from '../../../session/state';
import { runFolder } from './socket';

/** What an instance leaves behind when it ends without being closed, for its successor to go on from. */
export interface Trace extends SessionState {
  version: 1;
  /** It ended because it was not used. */
  idle?: boolean;
}

const pathOf = (instance: string): string => join(runFolder(), `${instance}.json`);

export function readTrace(instance: string): Trace | undefined {
  try {
    return JSON.parse(readFileSync(pathOf(instance), 'utf8'));
  } catch {
    return undefined;
  }
}

export function writeTrace(instance: string, trace: Omit<Trace, 'version'>): void {
  writeFileSync(pathOf(instance), JSON.stringify({ version: 1, ...trace }));
}

export function removeTrace(instance: string): void {
  rmSync(pathOf(instance), { force: true });
}

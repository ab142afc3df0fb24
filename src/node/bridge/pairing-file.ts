import { existsSync } from 'node:fs';
import { formatCode, type Pairing, parseCode } from '../../bridge/pairing';
import { PagehandError } from '../../utils/errors';
import { ensureWritable, homePath } from '../../utils/home';
import { replaceFile } from '../files';
import { readJsonFile } from '../settings/json-file';

const VERSION = 1;

const path = (): string => homePath('bridge.json');

export function isPaired(): boolean {
  return existsSync(path());
}

export function readPairing(): Pairing {
  if (!isPaired()) {
    throw new PagehandError(
      'gone',
      'The Pagehand extension is not paired. The user must run `pagehand pair` in a terminal and follow its steps.',
    );
  }
  const stored = readJsonFile(path()) as { version?: number; code?: unknown } | null;
  if (Number(stored?.version) > VERSION) {
    throw new PagehandError('unsupported', `${path()} is for a newer Pagehand. Update Pagehand.`);
  }
  const pairing = parseCode(String(stored?.code));
  if (!pairing) throw new PagehandError('input', `${path()} holds no pairing. Run \`pagehand pair --reset\`.`);
  return pairing;
}

export function writePairing(pairing: Pairing): void {
  ensureWritable(homePath());
  replaceFile(path(), `${JSON.stringify({ version: VERSION, code: formatCode(pairing) })}\n`, 0o600);
}

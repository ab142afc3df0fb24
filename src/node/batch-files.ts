// Where a batch keeps its journal and its results on a disk.
import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import {
  type Batch,
  type BatchOptions,
  isJournalOf,
  isWorkbookName,
  Journal,
  type JournalStore,
  type Row,
  writeSheet,
} from '../flows/batch';
import { scratchPath } from '../utils/home';
import { oneAtATime } from '../utils/waiting';
import { fileIdOf, realPath, replaceFile } from './files';

const INDEX_VERSION = 1;
/** A workbook can only be written whole. */
const WORKBOOK_EVERY_MS = 10_000;

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

export function defaultResults(dataPath: string, sheet?: string): string {
  const part = sheet ? `.${sheet.replace(/[^\p{L}\p{N}_-]+/gu, '-')}` : '';
  return `${dataPath.replace(/\.\w+$/, '')}${part}.results.csv`;
}

export function journalAt(path: string): JournalStore {
  return {
    name: path,
    read: () => (existsSync(path) ? readFileSync(path, 'utf8') : ''),
    replace: (text) => replaceFile(path, text),
    append: (text) => appendFileSync(path, text, { flush: true }),
  };
}

/** One name that every hard link to the data file shares, and one that outlives an editor replacing the file. */
const namesOf = (dataPath: string): string[] => [fileIdOf(dataPath) ?? '', realPath(dataPath)].map(hashOf);
const indexOf = (name: string): string => scratchPath('batches', `${name}.json`);

/** The journals that have been kept for a data file. */
function journalsOf(name: string): string[] {
  return existsSync(indexOf(name)) ? JSON.parse(readFileSync(indexOf(name), 'utf8')).journals : [];
}

/**
 * The path of a batch's journal. It lies beside the results of the first run, so a later one that reaches the data by
 * another path, or names other results, has to look for it.
 */
export async function findJournal(
  dataPath: string,
  resultsPath: string,
  batch: Pick<BatchOptions, 'flow' | 'flowName' | 'data'>,
): Promise<string> {
  const own = `${resultsPath}.journal`;
  if (existsSync(own)) return own;
  for (const path of [...namesOf(dataPath).flatMap(journalsOf), `${defaultResults(realPath(dataPath))}.journal`]) {
    const { header } = (await Journal.read(journalAt(path))) ?? {};
    if (header && isJournalOf(header, batch) && header.sheet === batch.data.sheet) return path;
  }
  return own;
}

/** Lets `findJournal` find it. */
export function rememberJournal(dataPath: string, journalPath: string): void {
  mkdirSync(scratchPath('batches'), { recursive: true, mode: 0o700 });
  for (const name of namesOf(dataPath)) {
    const journals = [...new Set([realPath(journalPath), ...journalsOf(name).filter(existsSync)])];
    replaceFile(indexOf(name), JSON.stringify({ version: INDEX_VERSION, journals }));
  }
}

/** The names of the locks that keep a second run from the same rows, or from the same files. */
export function lockNames(dataPath: string, job: string, written: string[]): string[] {
  const rows = namesOf(dataPath).map((name) => `${name}\n${job}`);
  return [...new Set([...rows, ...written.map(realPath)])].map((name) => `${hashOf(name)}.batch`);
}

/** One result a row, for people. It is a view of the journal, so editing or deleting it loses nothing. */
export class ResultsFile {
  private writtenAt = 0;
  private readonly inTurn = oneAtATime();

  constructor(
    private readonly path: string,
    private readonly batch: Batch,
  ) {}

  /** With all the rows, or only with these. */
  write(rows?: Row[]): Promise<void> {
    this.writtenAt = Date.now();
    return this.inTurn(async () => replaceFile(this.path, await writeSheet(this.path, this.batch.results(rows))));
  }

  async add(row: Row): Promise<void> {
    if (isWorkbookName(this.path)) return Date.now() - this.writtenAt > WORKBOOK_EVERY_MS ? this.write() : undefined;
    const line = await writeSheet(this.path, this.batch.results([row]).slice(1));
    // Decoding drops the byte-order mark.
    appendFileSync(this.path, new TextDecoder().decode(line));
  }
}

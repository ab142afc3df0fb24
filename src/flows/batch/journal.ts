import { sha256 } from '@noble/hashes/sha2.js';
import { Base64 } from 'js-base64';
import { PagehandError } from '../../utils/errors';
import type { Status } from '../replay';
import type { Values } from '../template';

const VERSION = 2;

export interface RowResult {
  status: Status;
  message: string;
  url?: string;
  output?: string;
}

/** What is known of a row that was begun. Version 1 kept neither its number nor its values. */
export interface Entry extends RowResult {
  number?: number;
  values?: Values;
}

/** Where a journal is kept. A write has reached lasting storage when it returns or resolves. */
export interface JournalStore {
  /** What messages call it. */
  name: string;
  /** Empty if there is none yet. */
  read(): string | Promise<string>;
  /** Leaves the old text or the new, whenever it is cut short. */
  replace(text: string): void | Promise<void>;
  append(text: string): void | Promise<void>;
}

export interface Header {
  /** The flow's name. */
  flow: string;
  /** The variables that tell one row from another. Fixed at the first run, so that a new column redoes nothing. */
  columns: string[];
  /** Where the rows are sent. */
  address?: string;
  sheet?: string;
  /** The values that held for every row in the last run. */
  variables?: Values;
  /** The keys of the rows in the data at the last run, and of those that had gone and were not yet asked about. */
  listed?: string[];
}

/** By content and not by position, so that sorting the file or adding to it changes nothing. */
export function keysOf(rows: Values[], columns: string[]): string[] {
  const seen = new Map<string, number>();
  return rows.map((values) => {
    const content = new TextEncoder().encode(JSON.stringify(columns.map((column) => values[column])));
    const hash = Base64.fromUint8Array(sha256(content), true).slice(0, 22);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    return `${hash}:${seen.get(hash)}`;
  });
}

const lineOf = (value: object): string => `${JSON.stringify(value)}\n`;

/** The record of what a batch has sent: a header, then one JSON value a line, of which the last for each row holds. */
export class Journal {
  constructor(
    private readonly store: JournalStore,
    readonly header: Header,
    readonly entries = new Map<string, Entry>(),
  ) {}

  /** Undefined if the store holds none. */
  static async read(store: JournalStore): Promise<Journal | undefined> {
    // A line that a kill cut short was never acted on.
    const lines = (await store.read()).split('\n').slice(0, -1);
    const [header, ...rest] = lines.map((line, index) => {
      try {
        const value = JSON.parse(line);
        if (index ? value.key && value.status : value.version) return value;
      } catch {}
      throw journalRefusal(store, `is damaged at line ${index + 1}`);
    }) as [(Header & { version: number })?, ...(Entry & { key: string })[]];
    if (!header) return undefined;
    if (header.version > VERSION) {
      throw new PagehandError('input', `${store.name} was written by a newer release. Update Pagehand to resume it.`);
    }
    if (header.version === 1) header.address = addressInVersion1(rest);
    const journal = new Journal(store, header);
    for (const { key, ...entry } of rest) journal.entries.set(key, entry);
    return journal;
  }

  /** Writes all of it anew, with one line a row. */
  async save(): Promise<void> {
    const entries = [...this.entries].map(([key, entry]) => lineOf({ key, ...entry }));
    await this.store.replace(lineOf({ ...this.header, version: VERSION }) + entries.join(''));
  }

  async write(key: string, entry: Entry): Promise<void> {
    await this.store.append(lineOf({ key, ...entry }));
    this.entries.set(key, entry);
  }
}

/** Version 1 has the address only in the line that it wrote before a row's first step. */
function addressInVersion1(entries: Entry[]): string | undefined {
  const opened = entries.flatMap(({ message }) => /^Interrupted at step 1, open (".*")\.$/.exec(message)?.[1] ?? []);
  return opened[0] && JSON.parse(opened[0]).replace(/(?<=\/\/)[^/]*@/, '');
}

export function journalRefusal(store: JournalStore, why: string): PagehandError {
  const next = 'Name other results with --out, or add --restart. Either sends every row again.';
  return new PagehandError('input', `${store.name} ${why}. ${next}`);
}

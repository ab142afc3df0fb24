import { messageOf, PagehandError } from '../../utils/errors';
import { type Flow, withoutPasswords } from '../flow';
import type { ReplayResult, Status } from '../replay';
import { matcher, type Values } from '../template';
import { type Change, changesOf, pairRespelt } from './changes';
import { type Entry, type Header, Journal, type JournalStore, journalRefusal, keysOf, type RowResult } from './journal';
import type { Data, Row } from './rows';

export interface BatchOptions {
  flow: Flow;
  /** Tells this flow's journal from another's. */
  flowName: string;
  data: Data;
  store: JournalStore;
  /** Values that hold for every row. */
  variables?: Values;
  /** Rows of earlier runs to send again. */
  retry?: Status[];
  /** Forgets earlier runs. */
  restart?: boolean;
  /** The answer to `changes`: whether the rows that have come are those that have gone, edited, or are new. */
  changed?: 'same' | 'new';
}

/** One of the lines of work that run side by side. */
export interface Lane {
  /** Replays the flow with these values, and awaits `onStep` before each step. Throws if there is no browser. */
  run(variables: Values, onStep: (index: number, text: string) => Promise<void>): Promise<ReplayResult>;
  close(): Promise<void>;
}

export interface RunOptions {
  openLane(): Lane;
  concurrency?: number;
  /** Lets the rows under way finish, and starts no more. */
  stopping?: AbortSignal;
  onRow?(row: Row, result: RowResult): void | Promise<void>;
  /** A lane cannot go on. Its rows go to the others, or stay pending. */
  onError?(message: string): void;
}

export interface BatchSummary extends Record<Status, number> {
  rows: number;
  pending: number;
  /** The numbers of the rows that a person must check. */
  unknownRows: number[];
  /** Why the batch ended with rows pending. */
  error?: string;
}

const [BEFORE_VALUES, AFTER_VALUES] = [
  ['row', 'status'],
  ['message', 'last_url', 'output'],
];

/** Where a flow starts, without the login that the address may hold. */
function addressOf({ steps: [first] }: Flow): string | undefined {
  return first?.do === 'open' ? first.value?.replace(/(?<=\/\/)[^/]*@/, '') : undefined;
}

/** Whether a journal is of this flow at this address. An address with a variable in it fits each that it can become. */
export function isJournalOf({ flow, address }: Header, options: Pick<BatchOptions, 'flow' | 'flowName'>): boolean {
  const now = addressOf(options.flow);
  const trimmed = (text: string): string => text.replace(/\/$/, '').replace(/\{\{.*?\}\}/g, '{{*}}');
  const fits = !address || !now || matcher(trimmed(now), {})(trimmed(address));
  return flow === options.flowName && fits;
}

/** A flow, its rows, and what earlier runs did with them. Nothing is written or sent before `run`. */
export class Batch {
  /** The rows that `run` will send. */
  readonly queue: Row[];
  /**
   * Rows that were sent and have gone from the data, while new ones have come. Unless `changed` says what they are,
   * `run` refuses.
   */
  readonly changes: Change[];
  /** The variables that the data gives, without the passwords. */
  private readonly columns: string[];
  private readonly keys: Map<Row, string>;

  static async open(options: BatchOptions): Promise<Batch> {
    const { flow, flowName, data, store } = options;
    const columns = Object.keys(withoutPasswords(flow, data.rows[0]?.values ?? {}));
    const earlier = options.restart ? undefined : await Journal.read(store);
    if (earlier?.entries.size) checkJournal(earlier, columns, options);
    return new Batch(
      options,
      columns,
      earlier?.entries.size ? earlier : new Journal(store, { flow: flowName, columns }),
    );
  }

  private constructor(
    private readonly options: BatchOptions,
    columns: string[],
    private readonly journal: Journal,
  ) {
    const { flow, data, retry = [], variables = {} } = options;
    const keys = keysOf(
      data.rows.map(({ values }) => values),
      journal.header.columns,
    );
    this.columns = columns;
    this.keys = new Map(data.rows.map((row, index) => [row, keys[index] as string]));
    this.changes = this.reconcile();
    this.queue = data.rows.filter((row) => {
      const status = this.resultOf(row)?.status;
      return !status || retry.includes(status);
    });

    const shared = withoutPasswords(flow, variables);
    const differing = Object.entries(journal.header.variables ?? {}).find(
      ([name, value]) => (shared[name] ?? value) !== value,
    );
    if (differing && !this.queue.length) {
      const why = `These rows were all run before, with ${differing[0]}=${JSON.stringify(differing[1])}.`;
      throw new PagehandError('input', `${why} To send them again with the new value, add --restart.`);
    }
    Object.assign(journal.header, { address: addressOf(flow), sheet: data.sheet, variables: shared });
  }

  resultOf(row: Row): RowResult | undefined {
    return this.journal.entries.get(this.keyOf(row));
  }

  /** A header, and a line for each of these rows that has been begun. */
  results(rows = this.options.data.rows): string[][] {
    const taken = [...BEFORE_VALUES, ...AFTER_VALUES];
    const names = this.columns.map((name) => (taken.includes(name) ? `data_${name}` : name));
    const lines = rows.flatMap((row) => {
      const { status, message = '', url = '', output = '' } = this.resultOf(row) ?? {};
      const cells = this.columns.map((column) => row.values[column] ?? '');
      return status ? [[String(row.number), status, ...cells, message, url, output]] : [];
    });
    return [[...BEFORE_VALUES, ...names, ...AFTER_VALUES], ...lines];
  }

  async run({ openLane, concurrency = 1, stopping, onRow, onError }: RunOptions): Promise<BatchSummary> {
    if (this.changes.length && !this.options.changed)
      throw new PagehandError('input', 'Rows that were sent have gone from the data, and new ones have come.');
    await this.journal.save();
    const waiting = this.queue.values();
    let error: string | undefined;
    const work = async (): Promise<void> => {
      const lane = openLane();
      try {
        for (const row of waiting) {
          if (stopping?.aborted) break;
          const result = await this.send(row, lane);
          await onRow?.(row, result);
        }
      } catch (cause) {
        if (error !== messageOf(cause)) onError?.(messageOf(cause));
        error = messageOf(cause);
      } finally {
        await lane.close();
      }
    };
    await Promise.all(Array.from({ length: Math.min(concurrency, this.queue.length) }, work));

    const { rows } = this.options.data;
    const having = (status: Status | undefined): Row[] => rows.filter((row) => this.resultOf(row)?.status === status);
    const pending = having(undefined).length;
    return {
      rows: rows.length,
      done: having('done').length,
      failed: having('failed').length,
      unknown: having('unknown').length,
      pending,
      unknownRows: having('unknown').map(({ number }) => number),
      error: pending ? error : undefined,
    };
  }

  private async send(row: Row, lane: Lane): Promise<RowResult> {
    const write = (result: RowResult): Promise<void> => this.journal.write(this.keyOf(row), this.entryOf(row, result));
    const { status, message, url, outputs } = await lane.run(
      { ...this.options.variables, ...row.values },
      // This stands as the row's result if the process dies now.
      (index, text) => write({ status: 'unknown', message: `Interrupted at step ${index + 1}, ${text}.` }),
    );
    const output = outputs.join('\n').replaceAll('\ufeff', '').trimEnd() || undefined;
    const result: RowResult = { status, message: status === 'done' ? '' : message, url, output };
    await write(result);
    return result;
  }

  private keyOf(row: Row): string {
    return this.keys.get(row) as string;
  }

  private entryOf({ number, values }: Row, result: RowResult): Entry {
    return { ...result, number, values: Object.fromEntries(this.columns.map((name) => [name, values[name] ?? ''])) };
  }

  /** Brings the journal in line with the data as it is now, and gives what only the user can decide. */
  private reconcile(): Change[] {
    const { header, entries } = this.journal;
    const { data, changed } = this.options;
    const carry = (row: Row, entry: Entry): void => void entries.set(this.keyOf(row), this.entryOf(row, entry));
    // Version 1 kept no numbers, but began the rows in their order.
    for (const [index, entry] of [...entries.values()].entries()) entry.number ??= data.rows[index]?.number;
    for (const [row, key] of this.keys) if (entries.has(key)) carry(row, entries.get(key) as Entry);

    const [listed, present] = [new Set(header.listed ?? entries.keys()), new Set(this.keys.values())];
    const gone = [...entries].filter(([key]) => listed.has(key) && !present.has(key));
    const isFresh = (row: Row): boolean => !listed.has(this.keyOf(row)) && !this.resultOf(row);
    const sent = gone.filter(([, { status }]) => status !== 'failed');
    const fresh = data.rows.filter(isFresh);
    // A failed row that was mended is meant to be sent. One that was only saved again is not.
    const failed = gone.flatMap(([, entry]) => (entry.status === 'failed' ? entry : []));
    for (const [entry, row] of pairRespelt(failed, fresh, header.columns)) carry(row, entry);

    const come = fresh.filter(isFresh);
    const lost = come.length ? sent.map(([, entry]) => entry) : [];
    const changes = changesOf(lost, come, header.columns);
    if (changed === 'same') for (const { was, now } of changes) if (now) carry(now, was);
    header.listed = [...present, ...(changes.length ? [] : sent.map(([key]) => key))];
    return changes;
  }
}

function checkJournal({ header, entries }: Journal, columns: string[], options: BatchOptions): void {
  const { store, flowName, changed } = options;
  if (header.flow !== flowName) throw journalRefusal(store, `belongs to the flow ${header.flow}`);
  const missing = header.columns.find((column) => !columns.includes(column));
  if (missing) throw journalRefusal(store, `was written for data with a column "${missing}"`);
  const allFailed = [...entries.values()].every(({ status }) => status === 'failed');
  if (isJournalOf(header, options) || changed === 'same' || (allFailed && options.retry?.includes('failed'))) return;
  throw new PagehandError(
    'input',
    `These rows were run at ${header.address}, and the flow now starts at ${addressOf(options.flow)}. ` +
      'To send every row there too, name other results with --out. If it is the same site, add --changed same.',
  );
}

import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Flow } from '../../../flows/flow';
import type { ReplayResult } from '../../../flows/replay';
import { messageOf, PagehandError } from '../../../utils/errors';
import { claim } from '../instance/socket';
import { Journal, type Status } from './journal';
import { Progress } from './progress';
import { Results } from './results';
import type { Row } from './rows';

/** One of the lines of work that run side by side. */
export interface Lane {
  /** Replays the flow for one row. `onStep` is called before anything is sent. */
  run(row: Row, onStep: (index: number, text: string) => void): Promise<ReplayResult & { notes: string[] }>;
  close(): Promise<void>;
}

export interface BatchOptions {
  flow: Flow;
  flowPath: string;
  rows: Row[];
  resultsPath: string;
  concurrency: number;
  /** Rows of earlier runs to send again. */
  retry: Status[];
  restart: boolean;
  /** Lets the rows under way finish, and starts no more. */
  stopping: AbortSignal;
  openLane(): Lane;
}

export interface BatchSummary extends Record<Status, number> {
  rows: number;
  pending: number;
  /** The numbers of the rows that a person must check. */
  unknownRows: number[];
  results: string;
  /** Why the batch ended with rows pending. */
  error?: string;
}

/** Runs every row that no earlier run has started. */
export async function runBatch(options: BatchOptions): Promise<BatchSummary> {
  const lockName = createHash('sha256').update(resolve(options.resultsPath)).digest('hex').slice(0, 16);
  const lock = await claim(`${lockName}.batch`);
  if (!lock) throw new PagehandError('input', `Another replay is writing ${options.resultsPath}. Wait for it to end.`);
  try {
    return await run(options);
  } finally {
    lock.release();
  }
}

async function run(options: BatchOptions): Promise<BatchSummary> {
  const { flow, rows, resultsPath, stopping } = options;
  const journalPath = `${resultsPath}.journal`;
  if (options.restart) rmSync(journalPath, { force: true });
  const columns = Object.keys(rows[0]?.values ?? {}).filter((name) => !flow.passwords?.includes(name));
  const journal = new Journal(journalPath, { flow: basename(options.flowPath), columns }, rows);
  const results = new Results(resultsPath, columns, journal);
  const queue = rows.filter((row) => {
    const outcome = journal.outcome(row);
    return !outcome || options.retry.includes(outcome.status);
  });
  const queued = new Set(queue);
  results.rewrite(rows.filter((row) => !queued.has(row)));

  const earlier = rows.length - queue.length;
  const progress = new Progress(rows.length, earlier);
  if (earlier) progress.note(`Resuming: ${earlier} of ${rows.length} rows were started before and are not sent again.`);
  if (journal.orphans)
    progress.note(`Rows of earlier runs that are no longer in the data, or were edited: ${journal.orphans}.`);

  async function runRow(lane: Lane, row: Row): Promise<void> {
    const { success, reason, message, url, outputs, notes } = await lane.run(row, (index, text) => {
      // This stands as the row's outcome if the process dies now.
      journal.write(row, { status: 'unknown', message: `Interrupted at step ${index + 1}, ${text}.` });
    });
    const status = success ? 'done' : reason === 'interrupted' ? 'unknown' : 'failed';
    journal.write(row, {
      status,
      message: success ? '' : message,
      url,
      output: outputs.join('\n').replaceAll('\ufeff', '').trimEnd() || undefined,
    });
    results.append(row);
    for (const note of notes) progress.note(note);
    progress.advance(`row ${row.number} ${status}${success ? '' : `: ${message}`}`, success);
  }

  let error: string | undefined;
  let next = 0;
  async function work(): Promise<void> {
    const lane = options.openLane();
    try {
      while (!stopping.aborted && next < queue.length) await runRow(lane, queue[next++] as Row);
    } catch (cause) {
      // The rows that this lane would have run go to the others, or stay pending.
      if (error !== messageOf(cause)) progress.note(messageOf(cause));
      error = messageOf(cause);
    } finally {
      await lane.close();
    }
  }
  await Promise.all(Array.from({ length: Math.min(options.concurrency, queue.length) }, work));
  progress.end();
  results.rewrite(rows);

  const having = (status: Status | undefined): Row[] => rows.filter((row) => journal.outcome(row)?.status === status);
  const pending = having(undefined).length;
  return {
    rows: rows.length,
    done: having('done').length,
    failed: having('failed').length,
    unknown: having('unknown').length,
    pending,
    unknownRows: having('unknown').map(({ number }) => number),
    results: resultsPath,
    error: pending ? error : undefined,
  };
}

export function describeBatch({ rows, done, failed, unknown, pending, unknownRows, results }: BatchSummary): string {
  return [
    `${rows} rows: ${done} done, ${failed} failed, ${unknown} unknown, ${pending} pending. Results are in ${results}.`,
    unknown &&
      `Interrupted, and not sent again: row ${unknownRows.join(', ')}. Check on the site; --retry unknown sends them.`,
    failed && 'To run the failed rows again from their first step, add --retry failed. Read their messages first.',
    pending && 'Run the same command again for the pending rows.',
  ]
    .filter(Boolean)
    .join('\n');
}

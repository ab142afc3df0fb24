import { basename } from 'node:path';
import { Batch, type BatchOptions, type Data, readData, type Status } from '../../../flows/batch';
import {
  defaultResults,
  findJournal,
  journalAt,
  lockNames,
  ResultsFile,
  rememberJournal,
} from '../../../node/batch-files';
import { checkWritable, fileIdOf, readBytes } from '../../../node/files';
import { messageOf, PagehandError } from '../../../utils/errors';
import { interruption } from '../exit';
import { type Claim, claim } from '../instance/socket';
import { printable } from '../printable';
import type { ReplayRun } from '../replay/run';
import { lanesOf } from './lanes';
import { Progress } from './progress';
import { describeChanges, describePreview, describeSummary, previewOf } from './report';

export interface BatchFlags {
  data?: string;
  sheet?: string;
  concurrency?: number;
  out?: string;
  retry?: Status[];
  restart?: boolean;
  changed?: BatchOptions['changed'];
  encoding?: string;
  ignoreColumn?: string[];
  dryRun?: boolean;
  json?: boolean;
}

const CHANGES_SHOWN = 10;

/** `replay --data`. Gives the exit code. */
export async function replayRows(job: ReplayRun, dataPath: string, flags: BatchFlags): Promise<number> {
  const { flow } = job;
  const { variables } = job.options;
  const { sheet, encoding, ignoreColumn: ignore, retry, restart, changed, dryRun } = flags;
  const data = await readData(readBytes(dataPath), flow, { name: dataPath, variables, ignore, sheet, encoding });
  const resultsPath = flags.out ?? defaultResults(dataPath, sheet && data.sheet);
  if ([dataPath, job.path].map(fileIdOf).includes(fileIdOf(resultsPath))) {
    throw new PagehandError('input', `The results would overwrite ${resultsPath}. Give --out another name.`);
  }
  checkWritable(resultsPath);
  if (job.engine.extension && (flags.concurrency ?? 1) > 1) {
    const why = 'With --extension, rows share your logins and run one at a time.';
    throw new PagehandError('input', `${why} Drop --concurrency.`);
  }

  const identity = { flow, flowName: basename(job.path), data };
  const journalPath = await findJournal(dataPath, resultsPath, identity);
  const locks: Claim[] = [];
  try {
    const work = [identity.flowName, data.sheet, flow.steps[0]?.value].join('\n');
    for (const name of dryRun ? [] : lockNames(dataPath, work, [resultsPath, journalPath])) {
      const lock = await claim(name);
      if (!lock) {
        const why = `Another replay is sending the rows of ${dataPath}, or writing ${resultsPath}.`;
        throw new PagehandError('input', `${why} Wait for it to end.`);
      }
      locks.push(lock);
    }
    // Another run may have come and gone before the locks were ours.
    const store = journalAt(await findJournal(dataPath, resultsPath, identity));
    const batch = await Batch.open({ ...identity, store, variables, retry, restart, changed });
    if (batch.changes.length && !changed) {
      throw new PagehandError('input', describeChanges(batch.changes, flow, dryRun ? undefined : CHANGES_SHOWN));
    }
    if (dryRun) {
      const preview = previewOf(batch, data.rows, flow, variables);
      console.log(flags.json ? JSON.stringify(preview) : printable(describePreview(preview)));
      return 0;
    }
    rememberJournal(dataPath, store.name);
    return await run(batch, { job, data, resultsPath, journalPath: store.name }, flags);
  } finally {
    for (const lock of locks) lock.release();
  }
}

async function run(
  batch: Batch,
  { job, data, resultsPath, journalPath }: { job: ReplayRun; data: Data; resultsPath: string; journalPath: string },
  { concurrency = 1, json }: BatchFlags,
): Promise<number> {
  const results = new ResultsFile(resultsPath, batch);
  const queued = new Set(batch.queue);
  await results.write(data.rows.filter((row) => !queued.has(row)));

  const [total, earlier] = [data.rows.length, data.rows.length - queued.size];
  const progress = new Progress(total, earlier);
  const note = (text: string): void => progress.note(text);
  if (earlier) note(`Resuming ${journalPath}: ${earlier} of ${total} rows were started before and are not sent again.`);
  const stopping = interruption();
  stopping.addEventListener('abort', () => note('Finishing the rows under way. Interrupt again to stop now.'));

  const lanes = lanesOf(job, concurrency, note);
  const summary = await batch
    .run({
      concurrency,
      stopping,
      openLane: lanes.open,
      onError: note,
      async onRow(row, { status, message }) {
        // A spreadsheet that has the file open may lock it. The journal has the result.
        await results.add(row).catch((error) => note(`Could not add to ${resultsPath}: ${messageOf(error)}`));
        progress.advance(`row ${row.number} ${status}${message && `: ${message}`}`, status === 'done');
      },
    })
    .finally(lanes.close);
  progress.end();
  await results.write();
  console.log(json ? JSON.stringify({ ...summary, results: resultsPath }) : describeSummary(summary, resultsPath));
  return summary.done === summary.rows ? 0 : stopping.aborted ? 130 : summary.error ? 4 : 1;
}

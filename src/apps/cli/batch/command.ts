import { resolve } from 'node:path';
import { cdpContexts } from '../../../drivers/cdp';
import { replay } from '../../../flows/replay';
import { browserOptions, type Engine } from '../../../node/engine';
import { checkWritable, readText } from '../../../node/files';
import { PagehandError } from '../../../utils/errors';
import { interruption } from '../exit';
import type { ReplayRun } from '../replay/run';
import { describeBatch, type Lane, runBatch } from './batch';
import type { Status } from './journal';
import { readRows } from './rows';

export interface BatchFlags {
  data?: string;
  concurrency?: number;
  out?: string;
  retry?: Status[];
  restart?: boolean;
  encoding?: string;
  ignoreColumn?: string[];
  json?: boolean;
}

/** Lends tools for one row at a time. */
interface Browsers {
  take(): Engine;
  giveBack(toolbox: Engine): Promise<void>;
  close(): Promise<void>;
}

/** A new context for each row. */
function contextsOf({ engine, openTools }: ReplayRun): Browsers {
  const contexts = cdpContexts(browserOptions(engine));
  return {
    take: () => openTools(contexts.open()),
    giveBack: (toolbox) => toolbox.close(),
    close: contexts.close,
  };
}

/** The browser's own context for every row, as only it has all of a login: a new one gets just the cookies. */
function ownContextOf({ openTools }: ReplayRun): Browsers {
  const toolbox = openTools();
  return { take: () => toolbox, giveBack: async () => {}, close: () => toolbox.close() };
}

/** `replay --data`. Gives the exit code. */
export async function replayRows(job: ReplayRun, data: string, flags: BatchFlags): Promise<number> {
  const { flow, options, engine } = job;
  const { concurrency = 1, retry = [], restart = false, ignoreColumn: ignore = [] } = flags;
  const advice = 'Save it as "CSV UTF-8", or name its encoding, as in --encoding windows-1252, gbk or utf-16le.';
  const rows = readRows(readText(data, advice, flags.encoding), flow, {
    name: data,
    variables: options.variables,
    ignore,
  });
  const resultsPath = flags.out ?? `${data.replace(/\.\w+$/, '')}.results.csv`;
  if ([data, job.path].some((input) => resolve(input) === resolve(resultsPath))) {
    throw new PagehandError('input', `The results would overwrite ${resultsPath}. Give --out another name.`);
  }
  checkWritable(resultsPath);
  if (engine.extension && concurrency > 1)
    throw new PagehandError(
      'input',
      'With --extension, rows share your logins and run one at a time. Drop --concurrency.',
    );

  const stopping = interruption();
  stopping.addEventListener('abort', () =>
    console.error('\nFinishing the rows under way. Interrupt again to stop now.'),
  );
  const alone = engine.extension || (engine.profile && concurrency === 1);
  const shared = engine.grid ? undefined : alone ? ownContextOf(job) : contextsOf(job);
  const openLane = (): Lane => {
    // A session for each lane lets the Grid spread them over its machines.
    const browsers = shared ?? contextsOf(job);
    return {
      async run(row, onStep) {
        const toolbox = browsers.take();
        try {
          // A browser that cannot start throws here, before the row counts as begun.
          await toolbox.url();
          const result = await replay(toolbox, flow, {
            ...options,
            variables: { ...options.variables, ...row.values },
            onStep,
          });
          return { ...result, notes: job.keep(result.mends) };
        } finally {
          await browsers.giveBack(toolbox);
        }
      },
      close: async () => (shared ? undefined : browsers.close()),
    };
  };
  const summary = await runBatch({
    flow,
    flowPath: job.path,
    rows,
    resultsPath,
    concurrency,
    retry,
    restart,
    stopping,
    openLane,
  }).finally(() => shared?.close());
  console.log(flags.json ? JSON.stringify(summary) : describeBatch(summary));
  return summary.done === summary.rows ? 0 : stopping.aborted ? 130 : summary.error ? 4 : 1;
}

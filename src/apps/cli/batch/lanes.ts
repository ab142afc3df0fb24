import { cdpContexts } from '../../../drivers/cdp';
import type { Lane } from '../../../flows/batch';
import { replay } from '../../../flows/replay';
import { browserOptions, type Engine } from '../../../node/engine';
import type { ReplayRun } from '../replay/run';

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

/** The browsers that a batch's rows run in. `note` is told of each mend. */
export function lanesOf(
  job: ReplayRun,
  concurrency: number,
  note: (text: string) => void,
): { open(): Lane; close(): Promise<void> } {
  const { flow, options, engine } = job;
  const alone = engine.extension || (engine.profile && concurrency === 1);
  const shared = engine.grid ? undefined : alone ? ownContextOf(job) : contextsOf(job);
  return {
    open() {
      // A session for each lane lets the Grid spread them over its machines.
      const browsers = shared ?? contextsOf(job);
      return {
        async run(variables, onStep) {
          const toolbox = browsers.take();
          try {
            // A browser that cannot start throws here, before the row counts as begun.
            await toolbox.url();
            const result = await replay(toolbox, flow, { ...options, variables, onStep });
            for (const text of job.keep(result.mends)) note(text);
            return result;
          } finally {
            await browsers.giveBack(toolbox);
          }
        },
        close: async () => (shared ? undefined : browsers.close()),
      };
    },
    close: async () => shared?.close(),
  };
}

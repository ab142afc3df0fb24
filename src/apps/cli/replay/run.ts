import type { Browser } from '../../../drivers/types';
import { parseFlow, replaceStep } from '../../../flows/file';
import { type Flow, type Mend, startingAt } from '../../../flows/flow';
import { describeMend } from '../../../flows/heal';
import { type ReplayOptions, replay, resolveVariables } from '../../../flows/replay';
import { type Engine, openToolbox } from '../../../node/engine';
import { readText, replaceFile } from '../../../node/files';
import type { CommandOptions } from '../../../node/open-engine';
import type { AgentFlags } from '../../../node/settings/agent';
import { completeAddress } from '../../../tools/address';
import type { BatchFlags } from '../batch/command';
import { stepsWith } from '../batch/report';
import { interruption } from '../exit';
import { printData } from '../print';
import { printable } from '../printable';
import { firstAddressOf } from '../tools/input';
import { checkComplete, givenVariables } from './variables';

export interface ReplayFlags extends CommandOptions, AgentFlags, BatchFlags {
  var?: Record<string, string>;
  url?: string;
  /** In seconds. */
  timeout: number;
  heal?: boolean;
  template?: boolean;
  json?: boolean;
}

/** A flow, ready to run once or many times. */
export interface ReplayRun {
  flow: Flow;
  path: string;
  options: ReplayOptions & Required<Pick<ReplayOptions, 'variables'>>;
  engine: CommandOptions;
  openTools(browser?: Browser): Engine;
  /** Puts mends into the flow and its file, and gives the text that shows them. */
  keep(mends: Mend[]): string[];
}

/** Gives the exit code. */
export async function runReplay(path: string, flags: ReplayFlags): Promise<number> {
  const read = (): string => readText(path);
  const saved = parseFlow(read(), path);
  if (flags.template) {
    await (await import('./template')).writeTemplate(saved, flags.out);
    return 0;
  }
  const flow = flags.url ? startingAt(saved, completeAddress(firstAddressOf(flags.url))) : saved;
  const heal = flags.heal ? (await import('./healer')).healer(flags) : undefined;
  const bridge = flags.extension ? await import('../../../node/bridge/tools') : undefined;
  const added = flow.steps.length - saved.steps.length;
  const job: ReplayRun = {
    flow,
    path,
    options: { variables: givenVariables(flow, flags.var), timeoutMs: flags.timeout * 1000, heal, whole: true },
    engine: flags,
    openTools(browser) {
      // A flow names tabs by their place, so it must not see the user's.
      const toolbox = bridge
        ? new bridge.BridgeTools('pagehand replay', { ...flags, ownTabsOnly: true })
        : openToolbox(flags, browser);
      toolbox.session.policy.admit(flow.steps[0]?.value ?? '');
      return toolbox;
    },
    keep: (mends) =>
      mends.flatMap((mend) => {
        // Another row has mended it already.
        if (flow.steps[mend.index] !== mend.before) return [];
        flow.steps[mend.index] = mend.after;
        replaceFile(path, replaceStep(read(), mend.index - added, mend.after));
        return `${describeMend(mend)}\nSaved the change in ${path}.`;
      }),
  };
  return flags.data ? (await import('../batch/command')).replayRows(job, flags.data, flags) : replayOnce(job, flags);
}

async function replayOnce({ flow, options, openTools, keep }: ReplayRun, flags: ReplayFlags): Promise<number> {
  const { json } = flags;
  checkComplete(flow, Object.keys(options.variables));
  if (flags.dryRun) {
    const steps = stepsWith(flow, resolveVariables(flow, options.variables));
    console.log(json ? JSON.stringify({ steps }) : printable(steps.join('\n')));
    return 0;
  }
  const signal = interruption();
  const toolbox = openTools();
  const onStep = (index: number, text: string): void => console.error(printable(`${index + 1}. ${text}`));
  const result = await replay(toolbox, flow, { ...options, signal, onStep }).finally(() => toolbox.close());
  for (const text of keep(result.mends)) console.error(printable(text));
  if (json) console.log(JSON.stringify(result));
  else {
    for (const output of result.outputs) printData(output);
    const mendable = !options.heal && ['missing', 'ambiguous'].includes(result.reason ?? '');
    console.error(
      printable(result.message) + (mendable ? '\nEdit that step, or add --heal to have a model mend it.' : ''),
    );
  }
  return !result.reason ? 0 : result.reason === 'cancelled' ? 130 : result.reason === 'interrupted' ? 4 : 1;
}

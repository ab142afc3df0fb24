import { createAgent } from '../../../agent/agent';
import { flowRunner, Recorder } from '../../../flows';
import { checkWritable } from '../../../node/files';
import { type CommandOptions, openEngine } from '../../../node/open-engine';
import { type AgentFlags, agentSettings } from '../../../node/settings/agent';
import { readJsonFile } from '../../../node/settings/json-file';
import { originsNamedIn, ReadingConsent } from '../../../policy/consent';
import { PagehandError } from '../../../utils/errors';
import { exitCodeOf, interruption } from '../exit';
import { printable } from '../printable';
import { saveFlow } from '../replay/save';
import { firstAddressOf } from '../tools/input';
import { showProgress } from './progress';
import { askOnTerminal, siteApprover } from './questions';

export interface RunFlags extends CommandOptions, AgentFlags {
  url?: string;
  yes?: boolean;
  json?: boolean;
  schema?: string;
  save?: string;
}

/** Runs one task, with progress on stderr and the answer on stdout. Gives the exit code. */
export async function runTask(task: string, flags: RunFlags): Promise<number> {
  const settings = agentSettings(flags);
  const schema = flags.schema === undefined ? undefined : (readJsonFile(flags.schema) as Record<string, unknown>);
  const url = flags.url && firstAddressOf(flags.url);

  if (flags.save) checkWritable(flags.save);

  const signal = interruption();

  const borrowed = Boolean(flags.cdp);
  const approveSite = borrowed && !flags.yes ? siteApprover() : undefined;
  const consent = approveSite && Object.assign(new ReadingConsent(approveSite), { signal });
  const namedOrigins = originsNamedIn(`${task} ${url ?? ''}`);
  const rules = { ...flags.rules, approveSite, consent, namedOrigins };
  const toolbox = await openEngine({ ...flags, rules }, 'pagehand run');
  try {
    const recorder = flags.save ? new Recorder(toolbox) : undefined;
    const agent = createAgent({
      ...settings,
      tools: toolbox,
      runFlow: flowRunner(toolbox),
      ...(process.stdin.isTTY && { onAskUser: (question, context) => askOnTerminal(`${question}\n> `, context) }),
    });
    agent.subscribe(showProgress());
    if (url) {
      toolbox.session.policy.admit(url);
      const open = () => toolbox.call('navigate', { url }, { signal });
      const opened = await (consent?.trusting(open) ?? open());
      if (opened.isError && !signal.aborted) throw new PagehandError(opened.code ?? 'navigation', opened.text);
    } else consent?.give(await toolbox.url());
    const result = await agent.execute<unknown>(task, { schema, signal });
    // On a terminal, the answer has just been streamed.
    const onScreen = process.stdout.isTTY && process.stderr.isTTY;
    if (flags.json) console.log(JSON.stringify(result, (key, value) => (key === 'thumbnail' ? undefined : value)));
    else if (result.success && schema) console.log(JSON.stringify(result.data));
    else if ((result.success || result.ending === 'gave_up') && !onScreen) console.log(printable(String(result.data)));
    if (!result.success && recorder) console.error(`Did not save ${flags.save}, as the task was not done.`);
    if (!result.success) return exitCodeOf(result.ending === 'stopped' ? 'cancelled' : undefined);
    await recorder?.settle(signal);
    return recorder && flags.save && !saveFlow(recorder, task, flags.save) ? 1 : 0;
  } finally {
    await toolbox.close();
  }
}

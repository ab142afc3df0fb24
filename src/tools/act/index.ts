import * as z from 'zod';
import { describeEvent, report } from '../../session/report';
import { estimateTokens } from '../../snapshot/tokens';
import { codeOf, hasCode, messageOf, PagehandError } from '../../utils/errors';
import { defineTool, type ToolContext } from '../tool';
import { type Action, action } from './action';
import { drag } from './drag';
import { press } from './keyboard';
import { check, click, hover } from './pointer';
import { scroll } from './scroll';
import { select } from './select';
import { Step } from './step';
import { upload } from './upload';
import { answer, wait } from './wait';
import { fill, type } from './write';

/** Each verb, and how its failure begins. */
const VERBS: Record<Action['do'], [run: (step: Step) => Promise<string>, failure: string]> = {
  click: [click, 'click'],
  dblclick: [click, 'double-click'],
  rightclick: [click, 'right-click'],
  hover: [hover, 'hover over'],
  fill: [fill, 'fill'],
  type: [type, 'type into'],
  select: [select, 'select in'],
  check: [check, 'check'],
  uncheck: [check, 'uncheck'],
  press: [press, 'press on'],
  scroll: [scroll, 'scroll'],
  drag: [drag, 'drag'],
  upload: [upload, 'upload through'],
  accept: [answer, 'accept'],
  dismiss: [answer, 'dismiss'],
  wait: [wait, 'find the text'],
};

interface Performed {
  outcome: string;
  quiet: boolean;
  /** `lost` when the page is gone or stuck, so that there is nothing more to report. */
  failure?: 'refused' | 'lost';
  error?: unknown;
}

export const act = defineTool({
  name: 'act',
  description:
    'Do actions in order; stops at the first failure. Replies with the lines that changed, so no snapshot is needed after. value is: text for fill (replaces; editors too) and type (adds), an option label for select (any dropdown), a key like Control+A for press, screens for scroll (negative is up), a path for upload, a prompt answer for accept, text to await for wait. accept and dismiss answer native dialogs.',
  input: z.object({ actions: z.array(action).min(1).max(100) }),
  async run({ actions }, context) {
    const { session, budget, signal } = context;
    const since = Date.now();
    const said: string[] = [];
    let last: Performed = { outcome: '', quiet: true };
    let moved = false;
    for (const [applied, each] of actions.entries()) {
      const news = applied ? await session.browser.takeEvents() : [];
      moved ||= news.some(({ type }) => type === 'opened' || type === 'closed');
      last = await perform(each, context);
      said.push(...news.map(describeEvent), last.outcome);
      if (!last.failure) continue;
      if (actions.length > 1)
        said.push(`Applied ${applied} of ${actions.length} actions; none after the failure was tried.`);
      break;
    }
    let failed = Boolean(last.failure);
    let cause = last.error;
    const show = moved ? 'page' : !failed && actions.at(-1)?.do === 'scroll' ? 'screen' : 'changes';
    const room = Math.max(200, budget - estimateTokens(said.join('\n')));
    try {
      if (last.failure !== 'lost')
        said.push(...(await report(session, { quiet: last.quiet, failed, show, since, budget: room, signal })));
    } catch (error) {
      // What was done must be told even if the page cannot be read afterwards.
      signal.throwIfAborted();
      said.push(messageOf(session.browser.takeLoss?.() ?? error));
      failed = true;
      cause = error;
    }
    return { text: said.join('\n'), ...(failed && { isError: true, ...codeOf(cause) }) };
  },
});

export async function perform(given: Action, { session, signal }: ToolContext): Promise<Performed> {
  signal.throwIfAborted();
  session.actions++;
  const [run, failure] = VERBS[given.do];
  const tab = await session.tab();
  const step = new Step(given, session, tab, await tab.top(), signal);
  let outcome = '';
  try {
    if (tab.dialog && run !== answer) throw new PagehandError('dialog', 'a dialog is open.');
    outcome = await run(step);
    if (step.unsettled) await step.settle();
    return { outcome, quiet: step.quiet };
  } catch (error) {
    signal.throwIfAborted();
    if (hasCode(error, 'gone', 'timeout')) {
      const known = outcome || `It is not known whether the ${given.do} took effect.`;
      return {
        outcome: `${known} ${messageOf(session.browser.takeLoss?.() ?? error)}`,
        quiet: false,
        failure: 'lost',
        error,
      };
    }
    if (step.unsettled) await step.settle();
    const what = step.subject ? `${failure} ${step.subject}` : failure.replace(/ (over|into|in|on|through)$/, '');
    return { outcome: `Did not ${what}: ${messageOf(error)}`, quiet: step.quiet, failure: 'refused', error };
  } finally {
    step.end();
  }
}

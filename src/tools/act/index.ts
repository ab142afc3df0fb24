import * as z from 'zod/mini';
import { toFailure } from '../../session/failure';
import { observe, switchesTab } from '../../session/observe';
import type { Outcome, Reply } from '../../session/reply';
import { query } from '../search-page';
import { defineTool, type ToolContext } from '../tool';
import { type Action, action } from './action';
import { type Performed, perform } from './perform';
import { VERBS, verbNamed } from './verbs';

const READ_ONLY = VERBS.flatMap(({ name, readOnly }) => (readOnly ? name : []));

export const act = defineTool({
  name: 'act',
  description:
    'Do actions in order until one fails. Replies with what changed; no snapshot needed. value: text to fill (replaces; also editors, cells, sliders, ISO dates), type (adds), selecttext or wait for; option label to select (any dropdown); key to press (Control+A); screens to scroll (-1 is up; right 2); path to upload; prompt answer. accept and dismiss answer native dialogs.',
  input: z.object({
    actions: z.array(action).check(z.minLength(1), z.maxLength(100)),
    query: z.optional(query.check(z.describe('On a new page, get only matches'))),
  }),
  navigates: true,
  note: (policy) =>
    policy.readOnly ? `Read-only mode: only ${READ_ONLY.join(', ')} work.` : policy.secrets.describe(),
  async run({ actions, query }, context): Promise<Reply & { outcomes: Outcome[] }> {
    const { session, steps } = context;
    const outcomes: Outcome[] = [];
    for (let index = 0; ; index++) {
      const each = actions[index] as Action;
      context.progress({ outcomes: [...outcomes], untried: actions.length - index - 1 || undefined });
      await steps.start(each);
      const performed = await perform(each, context);
      const { outcome, work: { pending = [] } = {} } = performed;
      outcomes.push(outcome);
      const step = { worked: outcome.status === 'done', outcome, evidence: outcome.evidence, pending };
      const untried = actions.length - outcomes.length;
      context.progress({ outcomes: [...outcomes] });
      if (outcome.failure || !untried || context.runningOut()) {
        const { notices, ...reply } = await lookAfter(outcomes, performed, context);
        outcome.notices = notices?.length ? notices : undefined;
        await steps.end({ ...step, pending: reply.pending ?? pending }, reply.view?.capture);
        const message = `Applied ${outcomes.length} of ${actions.length} actions, and stopped as this call's time was running out. Send the other ${untried} in a new call.`;
        const stopped = untried > 0 && !outcome.failure && { failure: { code: 'timeout' as const, message } };
        return { ...stopped, ...reply, query, outcomes, untried: untried || undefined };
      }
      const notices = await session.takeEvents();
      outcome.notices = notices.length ? notices : undefined;
      await steps.end(step);
    }
  },
});

async function lookAfter(
  outcomes: Outcome[],
  { work, capture }: Performed,
  { session, signal }: ToolContext,
): Promise<Reply> {
  const { status, verb } = outcomes.at(-1) as Outcome;
  if (status === 'unknown') return {};
  const show = outcomes.some(({ notices }) => notices?.some(switchesTab)) ? 'snapshot' : 'changes';
  const scrolled = status === 'done' && verbNamed(verb)?.scrolls;
  try {
    return await observe(session, { work, capture, show, scrolled, signal });
  } catch (error) {
    // What was done must be told even if the page cannot be read afterwards.
    signal.throwIfAborted();
    return { failure: toFailure(session.browser.takeLoss?.() ?? error) };
  }
}

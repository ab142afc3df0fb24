import { actionsIn } from '../agent/history/passwords';
import type { ToolResult } from '../tools/tool';
import type { StepEntry } from './entries';

/** The reply to a call that never got one, as its page unloaded or its panel was closed. A question is asked again. */
export function cutShort(step: StepEntry | undefined, cause: 'load' | 'closed'): ToolResult | undefined {
  if (!step || step.tool === 'ask_user') return undefined;
  const what = cause === 'load' ? 'Another page loaded' : 'The agent was interrupted';
  if (step.tool === 'navigate' && cause === 'load') return { text: `${what}.`, outcomes: [] };
  if (step.tool !== 'act') {
    const text = `${what} before this call ended, so its result is lost. Part of it may have been done.`;
    return { text, isError: true };
  }
  // A load is what an action under way led to, unless that only waited. Whether it typed a secret stays unknown.
  const outcomes = (step.outcomes ?? []).map((outcome) =>
    cause === 'load' && outcome.status === 'unknown' && outcome.verb !== 'wait'
      ? { ...outcome, status: 'done' as const, secret: true as const }
      : outcome,
  );
  const asked = actionsIn(step.input).length;
  const untried = asked - outcomes.length;
  const applied = outcomes.filter(({ status }) => status === 'done').length;
  if (applied === asked)
    return { text: `${what} after the last action. Check the page; do not repeat the actions.`, outcomes };
  const rest = [
    outcomes.at(-1)?.status === 'unknown' && 'the next may have taken effect, so check the page',
    untried > 0 && 'the rest were not tried',
  ].filter(Boolean);
  return {
    text: `${[`${what}. Applied ${applied} of ${asked} actions`, ...rest].join('; ')}.`,
    isError: true,
    outcomes,
    untried,
  };
}

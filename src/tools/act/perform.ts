import { toFailure } from '../../session/failure';
import type { Evidence, Outcome } from '../../session/reply';
import { hasCode, PagehandError } from '../../utils/errors';
import type { ToolContext } from '../tool';
import type { Action } from './action';
import { Step } from './step';
import type { Verb } from './verb';
import { verbNamed } from './verbs';

export interface Performed extends Pick<Step, 'work' | 'capture'> {
  outcome: Outcome;
}

/** Does one action, and waits for the work that it starts. Rejects only when it is cancelled or there is no tab. */
export async function perform(action: Action, { session, signal }: ToolContext): Promise<Performed> {
  signal.throwIfAborted();
  const verb = verbNamed(action.do) as Verb;
  const tab = await session.tab();
  const step = new Step(verb, action, session, tab, await tab.top(), signal);
  const end = (result: Pick<Outcome, 'status' | 'text' | 'failure'>): Performed => ({
    outcome: { verb: verb.name, ...step.facts, ...result, evidence: evidenceOf(step) },
    work: step.work,
    capture: step.capture,
  });
  let line = '';
  try {
    if (tab.dialog && !verb.answersDialog) throw new PagehandError('dialog', 'a dialog is open.');
    line = await verb.run(step);
    if (step.unsettled) await step.settle();
    return end({ status: 'done', text: line + unused(verb, action) });
  } catch (error) {
    signal.throwIfAborted();
    if (hasCode(error, 'gone', 'timeout')) {
      const failure = toFailure(session.browser.takeLoss?.() ?? error);
      const known = line || `It is not known whether the ${verb.name} took effect.`;
      return end({ status: 'unknown', text: `${known} ${failure.message}`, failure });
    }
    if (step.unsettled) await step.settle();
    const failure = toFailure(error);
    const { phrase = verb.name } = verb;
    const what = step.subject ? `${phrase} ${step.subject}` : phrase.replace(/ (over|into|in|on|through)$/, '');
    return end({ status: 'refused', text: `Did not ${what}: ${failure.message}`, failure });
  }
}

function evidenceOf({ work, passed }: Step): Evidence | undefined {
  const evidence = work?.takeEvidence();
  if (!evidence || !passed.length) return evidence;
  const labels = new Set(passed);
  return { ...evidence, messages: evidence.messages.filter((text) => !isMadeOf(text, labels)) };
}

/** Whether a text is nothing but whole labels, one after another. */
function isMadeOf(text: string, labels: Set<string>): boolean {
  const words = text.split(' ');
  const ends = [0];
  for (let end = 1; end <= words.length; end++)
    if (ends.some((start) => labels.has(words.slice(start, end).join(' ')))) ends.push(end);
  return ends.at(-1) === words.length;
}

/** Some models fill in every argument, with an empty one where they mean none. */
function unused({ name, takes }: Verb, action: Action): string {
  const keys = Object.entries(action).flatMap(([key, value]) => (key === 'do' || key in takes || !value ? [] : key));
  return keys.length ? ` Ignored ${keys.map((key) => `"${key}"`).join(' and ')}, which ${name} does not use.` : '';
}

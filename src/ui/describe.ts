// Steps and failures in the user's language, from the data of the replies.
import { actionsIn, inputToShow } from '../agent/history/passwords';
import type { Step } from '../flows';
import type { Evidence, Failure } from '../session/reply';
import type { ErrorEntry, StepEntry } from './entries';
import type { Strings } from './strings';

const LONGEST_QUOTE = 60;
const MOST_NOTES = 3;

export type LineState = keyof Strings['state'];

/** One action, or a whole call of another tool. */
export interface Line {
  text: string;
  state: LineState;
  /** Why it failed. */
  reason?: string;
  /** What else came of it. */
  notes: string[];
}

function quoted(value: unknown, t: Strings): string {
  const characters = [...String(value ?? '').replace(/\s+/g, ' ')];
  return t.quote(characters.slice(0, LONGEST_QUOTE).join('') + (characters.length > LONGEST_QUOTE ? '…' : ''));
}

function phrase<T>(phrases: Record<string, T>, key: unknown): T | undefined {
  return Object.hasOwn(phrases, String(key)) ? phrases[String(key)] : undefined;
}

/** Why a task ended, for someone who did not set the model up. */
export function explainError({ ending, code, replay }: ErrorEntry, t: Strings): string {
  if (!replay) return phrase(t.failure, ending) ?? phrase(t.failure, code) ?? t.failure.other;
  const why = phrase(t.flow.reason, replay.reason)?.(replay.target ? quoted(replay.target, t) : t.anElement);
  return t.flow.stoppedAt(replay.steps + 1, replay.total) + (why ?? '');
}

/** A step of a saved flow. */
export function describeFlowStep({ do: verb, on, to, value = '' }: Step, t: Strings): string {
  const element = (target: Step['on']): string =>
    target ? (target.name ? quoted(target.name, t) : t.anElement) : t.thePage;
  if (verb === 'open') return (phrase(t.tool, value) ?? t.tool.navigate)(value);
  const acted = phrase(t.verb, verb)?.(element(on), to ? element(to) : quoted(value, t));
  return acted ?? (phrase(t.tool, verb.replace(/(.*)_tab$/, 'tabs_$1')) ?? t.tool.other)(verb);
}

/** A step that is still marked as running while nothing runs was cut off. */
export function describeStep(step: StepEntry, running: boolean, t: Strings): Line[] {
  const state = step.state === 'running' && !running ? 'unknown' : step.state;
  const acted = step.tool === 'act' ? describeActions(step, state, t) : [];
  const lines = acted.length ? acted : [{ text: describeCall(step, t), state, notes: [] }];
  const last = lines.findLast((line) => line.state !== 'skipped') ?? (lines[0] as Line);
  if (step.failure || last.state === 'failed') last.reason ??= explainFailure(step.failure, t);
  last.notes.push(...describeEvidence(step.evidence, t));
  if (step.dialog) last.notes.push(t.note.dialog);
  if (step.pending?.length) last.notes.push(t.note.loading);
  return lines;
}

function describeCall({ tool, input }: StepEntry, t: Strings): string {
  const { url, query, question, name, do: verb } = Object(input) as Record<string, unknown>;
  if (tool === 'navigate') return (phrase(t.tool, url) ?? t.tool.navigate)(String(url));
  const known = phrase(t.tool, tool === 'tabs' ? `tabs_${verb}` : tool);
  return known?.(quoted(query ?? question ?? name, t)) ?? t.tool.other(tool.replaceAll('_', ' '));
}

function describeActions(step: StepEntry, whole: LineState, t: Strings): Line[] {
  const { outcomes = [], names = {} } = step;
  const actions = actionsIn(inputToShow('act', step.input, outcomes));
  const tried =
    step.untried === undefined && whole === 'failed' ? outcomes.length || 1 : actions.length - (step.untried ?? 0);
  const element = (uid: number | undefined, name = names[uid ?? 0]): string =>
    name ? quoted(name, t) : uid === undefined ? t.thePage : t.anElement;
  return actions.map(({ do: verb, uid, to, value }, index) => {
    const outcome = outcomes[index];
    const second = to ? element(to, outcome?.to?.name) : quoted(value, t);
    const text =
      phrase(t.verb, verb)?.(element(uid, names[uid ?? 0] || outcome?.target?.name), second) ?? t.tool.other(verb);
    const underWay = whole === 'running' ? 'running' : 'unknown';
    const told = outcome && ({ done: 'done', refused: 'failed', unknown: underWay } as const)[outcome.status];
    const notBegun = whole !== 'running' ? 'skipped' : index ? 'waiting' : 'running';
    const downloads = outcome?.notices?.flatMap((each) =>
      each.type === 'download' ? t.note.download[each.state](quoted(each.name, t)) : [],
    );
    return {
      text,
      state: told ?? (index < tried ? whole : notBegun),
      reason: outcome?.failure && explainFailure(outcome.failure, t),
      notes: [...describeEvidence(outcome?.evidence, t), ...(downloads ?? [])],
    };
  });
}

function explainFailure(failure: Failure | undefined, t: Strings): string {
  const { kind, by, holds, options } = failure?.reason ?? {};
  return [
    phrase(t.reason, kind) ?? phrase(t.code, failure?.code) ?? t.code.refused,
    by?.name && t.because.by(quoted(by.name, t)),
    holds && t.because.holds(quoted(holds, t)),
    options?.length && t.because.options(options.slice(0, 5).map((option) => quoted(option, t))),
  ]
    .filter(Boolean)
    .join(t.gap);
}

function describeEvidence(evidence: Evidence | undefined, t: Strings): string[] {
  const { requests = [], messages = [], errors = [] } = evidence ?? {};
  const failed = requests.filter(({ status = 0, error }) => error || status >= 400);
  return [
    ...failed.slice(0, MOST_NOTES).map(({ method, path, status }) => t.note.request(`${method} ${path}`, status)),
    ...messages.slice(0, MOST_NOTES).map((message) => t.note.message(quoted(message, t))),
    ...(errors.length ? [t.note.error] : []),
  ];
}

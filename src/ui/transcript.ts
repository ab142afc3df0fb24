import { actionsIn, outcomesOf } from '../agent/history/passwords';
import type { AgentEvent, HistoryEntry } from '../agent/types';
import type { StepEvent } from '../session/steps';
import type { Entry, ResultEntry, StepEntry } from './entries';

/** The names of the elements that replies have shown, by UID. */
type Names = ReadonlyMap<number, string>;

/** The chat for a stored conversation. */
export function entriesOf(history: HistoryEntry[], seen?: Names): Entry[] {
  return history.reduce((entries: Entry[], entry) => addHistory(entries, entry, seen), []);
}

/** The chat after one more event of the agent. `entries` is left as it is. */
export function addEvent(entries: Entry[], event: AgentEvent, seen?: Names): Entry[] {
  switch (event.type) {
    case 'thinking':
      return entries.filter((entry) => !isPartial(entry));
    case 'text':
      return [
        ...settled(entries),
        { kind: 'answer', text: (entries.find(isPartial)?.text ?? '') + event.delta, partial: true },
      ];
    case 'retry':
      return [...settled(entries), { kind: 'retry', attempt: event.attempt, text: event.message }];
    case 'tool-start': {
      const { id, name: tool, input } = event;
      const untried = tool === 'act' ? actionsIn(input).length : undefined;
      return withStep(entries, { kind: 'step', id, tool, input, state: 'running', untried }, seen);
    }
    case 'entry':
      return addHistory(entries, event.entry, seen);
    default:
      return entries;
  }
}

/** The chat after an action of the running step has begun or ended. */
export function addProgress(entries: Entry[], event: StepEvent): Entry[] {
  const step = runningStep(entries);
  if (step?.tool !== 'act') return entries;
  const outcomes = [...(step.outcomes ?? [])];
  if (event.type === 'start') outcomes.push({ verb: event.input.do, status: 'unknown', text: '' });
  else if (event.outcome) outcomes.splice(-1, 1, event.outcome);
  const untried = actionsIn(step.input).length - outcomes.length;
  return entries.map((entry) => (entry === step ? { ...step, outcomes, untried } : entry));
}

export function runningStep(entries: Entry[]): StepEntry | undefined {
  return entries.findLast(isRunning);
}

function isPartial(entry: Entry): entry is Extract<Entry, { kind: 'answer' }> {
  return entry.kind === 'answer' && entry.partial === true;
}

function isRunning(entry: Entry): entry is StepEntry {
  return entry.kind === 'step' && entry.state === 'running';
}

/** Without what only shows that the model is at work. */
function settled(entries: Entry[]): Entry[] {
  return entries.filter((entry) => !isPartial(entry) && entry.kind !== 'retry');
}

function addHistory(entries: Entry[], entry: HistoryEntry, seen?: Names): Entry[] {
  switch (entry.type) {
    case 'task': {
      const index = entries.findLastIndex((old) => old.kind === 'user' && old.pending);
      const { context = entry.context?.split('\n', 1)[0] } = (entries[index] ?? {}) as { context?: string };
      return entries.toSpliced(index < 0 ? entries.length : index, 1, { kind: 'user', text: entry.text, context });
    }
    case 'note':
      return [...settled(entries), { kind: 'answer', text: entry.text }];
    case 'step': {
      const { id, action, isError, interrupted, failure, evidence, pending, dialog } = entry;
      const image = entry.thumbnail ?? entry.image;
      // Of a call that was stopped, the agent knows less than was heard while it ran.
      const heard = interrupted && !entry.outcomes ? entries.filter(isRunning).find((old) => old.id === id) : undefined;
      const { outcomes, untried } = heard ?? { outcomes: outcomesOf(entry), untried: entry.untried };
      const lost = interrupted && (isError || !entry.outcomes);
      const step: StepEntry = {
        kind: 'step',
        id,
        tool: action.name,
        input: action.input,
        output: action.output,
        state: lost ? 'unknown' : isError ? 'failed' : 'done',
        thumbnail: image && `data:${image.mediaType};base64,${image.data}`,
      };
      return withStep(entries, { ...step, outcomes, untried, failure, evidence, pending, dialog }, seen);
    }
    case 'result': {
      const { success, ending, text, steps, usage, ms, code, replay } = entry as ResultEntry;
      const closed = settled(entries).map((old): Entry => {
        if (old.kind === 'user') return { ...old, pending: undefined };
        return isRunning(old) ? { ...old, state: 'unknown' } : old;
      });
      const answered = ending === 'done' || ending === 'gave_up';
      if (answered && text) closed.push({ kind: 'answer', text });
      if (!answered && ending !== 'stopped') closed.push({ kind: 'error', text, ending, code, replay });
      const finished = replay?.status === 'unknown' ? 'unconfirmed' : 'done';
      const outcome = success ? finished : ending === 'stopped' ? 'stopped' : 'failed';
      const retriable = ending === 'error' && !replay;
      return [...closed, { kind: 'end', outcome, retriable, replayed: success && Boolean(replay), steps, usage, ms }];
    }
  }
}

/** Adds a step in place of its running form, with the names that its elements had when it began. */
function withStep(entries: Entry[], step: StepEntry, seen?: Names): Entry[] {
  const running = entries.filter(isRunning).find(({ id }) => id === step.id);
  const uids = step.tool === 'act' ? actionsIn(step.input).flatMap(({ uid, to }) => [uid ?? [], to ?? []].flat()) : [];
  const names = running?.names ?? Object.fromEntries(uids.map((uid) => [uid, seen?.get(uid) ?? '']));
  return [...settled(entries).filter((entry) => entry !== running), { ...step, names }];
}

import type { AgentEvent, HistoryEntry } from '../agent/types';
import { nameIn, uidsIn } from './describe';
import type { Entry, ResultEntry, StepEntry } from './entries';

/** The chat for a stored conversation. */
export function entriesOf(history: HistoryEntry[]): Entry[] {
  return history.reduce(addHistory, []);
}

/** The chat after one more event of the agent. `entries` is left as it is. `seen` has names of elements by UID. */
export function addEvent(entries: Entry[], event: AgentEvent, seen?: ReadonlyMap<number, string>): Entry[] {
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
    case 'tool-start':
      return withStep(
        entries,
        { kind: 'step', id: event.id, tool: event.name, input: event.input, state: 'running' },
        seen,
      );
    case 'entry':
      return addHistory(entries, event.entry);
    default:
      return entries;
  }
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

function addHistory(entries: Entry[], entry: HistoryEntry): Entry[] {
  switch (entry.type) {
    case 'task': {
      const index = entries.findLastIndex((old) => old.kind === 'user' && old.pending);
      const { context = entry.context?.split('\n', 1)[0] } = (entries[index] ?? {}) as { context?: string };
      return entries.toSpliced(index < 0 ? entries.length : index, 1, { kind: 'user', text: entry.text, context });
    }
    case 'note':
      return [...settled(entries), { kind: 'answer', text: entry.text }];
    case 'step': {
      const { id, action, isError } = entry;
      const image = entry.thumbnail ?? entry.image;
      return withStep(entries, {
        kind: 'step',
        id,
        tool: action.name,
        input: action.input,
        output: action.output,
        state: isError ? 'failed' : 'done',
        thumbnail: image && `data:${image.mediaType};base64,${image.data}`,
      });
    }
    case 'result': {
      const { success, ending, text, steps, usage, ms, replay } = entry as ResultEntry;
      const closed = settled(entries).map((old): Entry => {
        if (old.kind === 'user') return { ...old, pending: undefined };
        return isRunning(old) ? { ...old, state: 'unknown' } : old;
      });
      const answered = ending === 'done' || ending === 'gave_up';
      if (answered && text) closed.push({ kind: 'answer', text });
      if (!answered && ending !== 'stopped') closed.push({ kind: 'error', text, ending, replay });
      const outcome = success ? 'done' : ending === 'stopped' ? 'stopped' : 'failed';
      const retriable = ending === 'error' && !replay;
      return [...closed, { kind: 'end', outcome, retriable, replayed: Boolean(replay), steps, usage, ms }];
    }
  }
}

/** Adds a step in place of its running form, with the names that the latest replies give to its elements. */
function withStep(entries: Entry[], step: StepEntry, seen?: ReadonlyMap<number, string>): Entry[] {
  const others = settled(entries).filter((entry) => !isRunning(entry) || entry.id !== step.id);
  const replies = [step, ...others.toReversed()].flatMap((entry) => (entry.kind === 'step' && entry.output) || []);
  const names = { ...entries.filter(isRunning).find(({ id }) => id === step.id)?.names };
  for (const uid of uidsIn(step.input)) {
    names[uid] ||= seen?.get(uid) ?? '';
    for (const reply of replies) names[uid] ||= nameIn(reply, uid) ?? '';
  }
  return [...others, { ...step, names }];
}

// Keeps typed passwords out of what people see of a conversation. The model's own messages must keep them.
import { MASK } from '../../page/read/privacy';
import type { Outcome } from '../../session/reply';
import { parseElements } from '../../snapshot/format';
import { act } from '../../tools/act';
import type { Action } from '../../tools/act/action';
import { parseInput } from '../../tools/schema';
import { mapStrings } from '../../utils/strings';
import type { Conversation, HistoryEntry, StepEntry } from '../types';

/** In place of a text for a field that was never reached, which may have been one for a password. */
const UNKNOWN = '…';
/** A shorter password is hidden where it is typed, but not looked for elsewhere: it would be found everywhere. */
const DISTINCTIVE = 4;

/** The actions of a call to `act`, as the tool takes them. None if it refuses the call. */
export function actionsIn(input: unknown): Action[] {
  try {
    return (parseInput(act, input) as { actions: Action[] }).actions;
  } catch {
    return [];
  }
}

/** Release 0.1 stored only a reply's text. An action counts as done if that names its element and tells of no failure. */
export function outcomesOf({ outcomes, summary, interrupted, isError, action }: StepEntry): Outcome[] | undefined {
  if (outcomes || summary !== undefined || interrupted || action.name !== 'act') return outcomes;
  const elements = parseElements(action.output);
  return actionsIn(action.input).map(({ do: verb, uid, value }) => {
    const named = elements.filter((element) => element.uid === uid);
    const secret = named.some((element) => element.value === MASK) || undefined;
    const unconfirmed = isError || (uid !== undefined && !named.length);
    const shown = secret || !isTyping({ do: verb, value }) || action.output.includes(value ?? '');
    return {
      verb,
      status: unconfirmed ? 'unknown' : 'done',
      target: named[0],
      secret: secret ?? (!shown || undefined),
      text: '',
    };
  });
}

function isTyping({ do: verb, value }: Action): boolean {
  // A secret's name is not the secret.
  if (!value || /^\{\{secret:[\w-]+\}\}$/.test(value)) return false;
  return verb === 'press' ? [...value].length === 1 : verb === 'fill' || verb === 'type';
}

/** A call's input, with a typed text only if its outcome shows that the field is not secret. */
export function inputToShow(tool: string, input: unknown, outcomes: Outcome[] = []): unknown {
  if (tool === 'run_skill') return { ...(input as object), args: UNKNOWN };
  if (tool !== 'act') return input;
  const actions = actionsIn(input);
  if (!actions.length) return mapStrings(input, () => UNKNOWN);
  const shown = actions.map((action, index) => {
    const { secret, status, failure } = outcomes[index] ?? {};
    if (!isTyping(action)) return action;
    const reached = status === 'done' || failure?.reason?.kind === 'rejected';
    return secret || !reached ? { ...action, value: secret ? MASK : UNKNOWN } : action;
  });
  return shown.some((action, index) => action !== actions[index]) ? { actions: shown } : input;
}

function hiderFor(history: HistoryEntry[]): (text: string) => string {
  const passwords = history
    .flatMap((entry) => (entry.type === 'step' && entry.action.name === 'act' ? entry : []))
    .flatMap((step) => {
      const outcomes = outcomesOf(step);
      return actionsIn(step.action.input).filter((action, index) => outcomes?.[index]?.secret && isTyping(action));
    })
    .flatMap(({ value = '' }) => (value.length >= DISTINCTIVE ? value : []))
    .sort((a, b) => b.length - a.length);
  return (text) => passwords.reduce((rest, password) => rest.replaceAll(password, MASK), text);
}

/** The entries with dots for each password that was typed, also where the task or a note names it. */
export function historyToShow(history: HistoryEntry[], hide = hiderFor(history)): HistoryEntry[] {
  return history.map((entry) => {
    if (entry.type === 'task')
      return { ...entry, text: hide(entry.text), ...(entry.context && { context: hide(entry.context) }) };
    if (entry.type !== 'step') return { ...entry, text: hide(entry.text) };
    const { name, input, output } = entry.action;
    const { outcomes, summary, page } = entry;
    const shown = mapStrings({ input: inputToShow(name, input, outcomesOf(entry)), output }, hide);
    const facts = Object.entries(mapStrings({ outcomes, summary, page }, hide)).filter(
      ([, value]) => value !== undefined,
    );
    return { ...entry, ...Object.fromEntries(facts), action: { name, ...shown } };
  });
}

/** The same for a whole conversation that is to leave the browser. */
export function conversationToShow({ history, messages, ...rest }: Conversation): Conversation {
  const hide = hiderFor(history);
  const steps = new Map(history.flatMap((entry) => (entry.type === 'step' ? [[entry.id, outcomesOf(entry)]] : [])));
  const json = JSON.stringify(messages, (key, value) => {
    if (value?.type === 'tool-call')
      return { ...value, input: inputToShow(value.toolName, value.input, steps.get(value.toolCallId)) };
    return typeof value === 'string' && !['role', 'type', 'image'].includes(key) ? hide(value) : value;
  });
  return { ...rest, history: historyToShow(history, hide), messages: JSON.parse(json) };
}

import type { Step } from '../flows';
import type { ErrorEntry, StepEntry } from './entries';
import type { Strings } from './strings';

type Fields = Record<string, unknown>;

const LONGEST_QUOTE = 60;

function fieldsOf(input: unknown): Fields {
  return typeof input === 'object' && input ? (input as Fields) : {};
}

/** The parts of a tool's input that can name an element. The input is the model's, so it may have any shape. */
function partsOf(input: unknown): Fields[] {
  const { actions } = fieldsOf(input);
  return Array.isArray(actions) ? actions.map(fieldsOf) : [fieldsOf(input)];
}

/** The UIDs that a tool's input refers to, in order. */
export function uidsIn(input: unknown): number[] {
  return partsOf(input)
    .flatMap(({ uid, to }) => [Number(uid), Number(to)])
    .filter((uid) => uid > 0 && Number.isInteger(uid));
}

/** The name that a tool's reply gives to the element `uid`. */
export function nameIn(reply: string, uid: number): string | undefined {
  const label = new RegExp(String.raw`(?<!\\)\[${uid}(?::[^\s\]]+)? ((?:\\.|[^\]\\])*)\]`, 's').exec(reply)?.[1];
  return label?.split(/(?:^| )= /)[0]?.replace(/\\(.)/g, '$1') || undefined;
}

/** Text for the model as a person would like it, without the notation around the names of elements. */
export function plainWords(text: string): string {
  return text
    .replace(/^<\/?page\b.*$/gm, '')
    .replace(/\[\d+(?::[^\s\]]+)? (?:= )?((?:\\.|[^\]\\])*)\]/g, '“$1”')
    .replace(/(?<!\\)\[\d+:[^\s\]]+\]/g, '')
    .trim();
}

function quoted(value: unknown, t: Strings): string {
  const characters = [...String(value ?? '').replace(/\s+/g, ' ')];
  return t.quote(characters.slice(0, LONGEST_QUOTE).join('') + (characters.length > LONGEST_QUOTE ? '…' : ''));
}

function phrase<T>(phrases: Record<string, T>, key: unknown): T | undefined {
  return Object.hasOwn(phrases, String(key)) ? phrases[String(key)] : undefined;
}

/** Why a task ended, for someone who did not set the model up. */
export function explainError({ ending, replay }: ErrorEntry, t: Strings): string {
  if (!replay) return phrase(t.failure, ending) ?? t.failure.other;
  const why = phrase(t.flow.reason, replay.reason)?.(replay.target ? quoted(replay.target, t) : t.anElement);
  return t.flow.stoppedAt(replay.steps + 1, replay.total) + (why ?? '');
}

/** A step of a saved flow in plain words. */
export function describeFlowStep({ do: verb, on, to, value = '' }: Step, t: Strings): string {
  const element = (target: Step['on']): string =>
    target ? (target.name ? quoted(target.name, t) : t.anElement) : t.thePage;
  if (verb === 'open') return (phrase(t.tool, value) ?? t.tool.navigate)(value);
  const acted = phrase(t.verb, verb)?.(element(on), to ? element(to) : quoted(value, t));
  return acted ?? (phrase(t.tool, verb.replace(/(.*)_tab$/, 'tabs_$1')) ?? t.tool.other)(verb);
}

/** A step in plain words: one line, or one for each action. */
export function describeStep({ tool, input, names }: StepEntry, t: Strings): string[] {
  const quote = (value: unknown): string => quoted(value, t);
  const element = (uid: unknown): string => {
    const name = names?.[Number(uid)];
    return name ? quote(name) : uid == null ? t.thePage : t.anElement;
  };

  if (tool === 'act' && partsOf(input).length) {
    return partsOf(input).map(
      (action) =>
        phrase(t.verb, action.do)?.(element(action.uid), action.to ? element(action.to) : quote(action.value)) ??
        t.tool.other(tool),
    );
  }
  const { url, query, question, name, do: verb } = fieldsOf(input);
  if (tool === 'navigate') return [(phrase(t.tool, url) ?? t.tool.navigate)(String(url))];
  const known = phrase(t.tool, tool === 'tabs' ? `tabs_${verb}` : tool);
  return [known?.(quote(query ?? question ?? name)) ?? t.tool.other(tool.replaceAll('_', ' '))];
}

// Whatever the way in, the value is read back before the write is called done.
import type { Handle } from '../../session/uids';
import { deliverTo, NOT_READ_BACK } from './arrival';
import { checkOnLeaving } from './leaving';
import { watchRework } from './rework';
import type { Field, Write } from './special-fields';
import { checkEnabled, refuse } from './step';
import { checkWrite, type WriteCheck } from './write-check';

const OTHER_VERBS: Partial<Record<Field['kind'], string>> = {
  toggle: 'it holds no text. Use check or uncheck.',
  file: 'it takes a file. Use upload.',
  other: 'it is not a field. Give the UID of a text box, or click this if it opens one.',
};

export function checkWritable(field: Field): void {
  checkEnabled(field);
  const other = OTHER_VERBS[field.kind];
  if (other) refuse('wrong-control', other);
  if (field.readOnly)
    refuse(
      'read-only',
      'it is read-only. If it opens a calendar, fill it with a date such as 2031-11-23; if a list, use select.',
    );
}

export interface Entry {
  /** What the field is to hold; or with `added`, what is typed into what it holds. */
  text: string;
  added?: boolean;
  /** The part of `text` that is new, if it replaces a passage. */
  passage?: string | undefined;
  /** Sends the input. */
  enter(): Promise<unknown>;
}

/**
 * Enters a text and reads it back, before and after the page hears `change`. Gives what there is to add to the outcome,
 * or undefined if the keys went through the field to a console.
 */
export async function enterText(
  { step, frame, field }: Write,
  target: Handle,
  entry: Entry,
): Promise<string | undefined> {
  const { text, added, enter } = entry;
  const { handle, kind } = field;
  const judge = ({ value, typed }: Field): WriteCheck =>
    typed === text && value !== text && !field.secret
      ? { note: `; it offers ${step.quote(value)}` }
      : checkWrite(step, field, text, value, added);
  const read = async (): Promise<Field> => frame.call('field', await step.follow({ frame, handle }));
  const reworked = await watchRework({ step, frame, field }, entry);
  // An editor may put new blocks in its place, and the focus in the last.
  const inSuccessor = async (): Promise<string | undefined> => {
    const next = await frame.call('field', (await frame.call('focused')).handle);
    if (next.kind !== kind) return undefined;
    const { refusal, note = '' } = judge(next);
    return refusal ? reworked(next) : note;
  };
  const echoes = (): Promise<number> => frame.call('occurrences', handle, text);
  const echoed = kind === 'text' && text.trim() && !field.secret ? await echoes() : undefined;
  const keyless = kind === 'code' || !(text || (field.value && !added));
  const entered = await (keyless ? step.deliver(enter) : deliverTo(step, frame, 'key', enter));
  if (!entered && step.tab.dialog)
    refuse('interrupted', 'a dialog opened while it was being typed. Answer that, then check the field.');
  // An editor may paste a moment later, and reading it moves the selection, which calls that paste off.
  if (entered && kind === 'code') await step.settle();
  const first = entered ? await step.afterwards(read) : undefined;
  const taken = first !== undefined && !judge(first).refusal;
  if (taken && kind === 'text' && first.value !== field.value)
    await step.afterwards(() => frame.call('touch', target.handle, true).then(() => frame.call('commit', handle)));
  const last = await step.outcome(read);
  if (last === undefined) {
    if (first && !taken) refuse('rejected', judge(first).refusal as string);
    return taken ? '' : ((await step.afterwards(inSuccessor)) ?? NOT_READ_BACK);
  }
  const { refusal, note = '' } = judge(last);
  if (!refusal && kind === 'text' && !added && /^[-+\d.,/:() ]+$/.test(text) && !field.secret)
    checkOnLeaving(step, target, { isNumeric: true, keeps: (now) => !judge(now).refusal });
  else if (!refusal && echoed !== undefined && !field.multiline) {
    // A field of tags is emptied too, but the page then shows its text.
    const shown = (await step.afterwards(echoes)) ?? 0;
    const keeps = async ({ value }: Field): Promise<boolean> => value !== '' || (await echoes()) > shown;
    checkOnLeaving(step, target, { isNumeric: false, keeps });
  }
  if (!refusal) return note;
  // A console takes each key out of its field, and shows it elsewhere.
  const drained = kind === 'text' && last.value.length < 2 && text.endsWith(last.value);
  if (drained && (field.sink || (!taken && echoed !== undefined && (await echoes()) > echoed))) return undefined;
  const made = await reworked(last);
  if (made) return made;
  if (taken && last.value === '')
    refuse('rejected', 'the page emptied the field afterwards. If it took the text for a list, the changes show that.');
  return refuse('rejected', refusal, { holds: field.secret ? undefined : last.value });
}

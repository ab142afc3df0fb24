import type { Handle } from '../../session/uids';
// Whatever the way in, the value is read back before the write is called done.

import type { Field, Write } from './special-fields';
import { DISABLED, refuse } from './step';
import type { WriteCheck } from './write-check';

const OTHER_VERBS: Partial<Record<Field['kind'], string>> = {
  toggle: 'it holds no text. Use check or uncheck.',
  file: 'it takes a file. Use upload.',
  other: 'it is not a field. Give the UID of a text box, or click this if it opens one.',
};

export function checkWritable({ kind, disabled, readOnly }: Field): void {
  if (disabled) refuse('disabled', DISABLED);
  const other = OTHER_VERBS[kind];
  if (other) refuse('wrong-control', other);
  if (readOnly) refuse('read-only', 'it is read-only. If it opens a picker, click it or use select.');
}

/** Reads the value back, before and after the page hears `change`. Gives what there is to add to the outcome. */
export async function verify(
  { step, frame, field }: Write,
  target: Handle,
  entered: boolean,
  judge: (now: string) => WriteCheck,
): Promise<string> {
  const read = async (): Promise<string> =>
    (await frame.call('field', await step.follow({ frame, handle: field.handle }))).value;
  if (!entered && step.tab.dialog)
    refuse('interrupted', 'a dialog opened while it was being typed. Answer that, then check the field.');
  // An editor may paste a moment later, and reading it moves the selection, which calls that paste off.
  if (entered && field.kind === 'code') await step.settle();
  const first = entered ? await step.afterwards(read) : undefined;
  const taken = first !== undefined && !judge(first).refusal;
  if (taken && field.kind === 'text' && first !== field.value) {
    await step.afterwards(() =>
      frame.call('touch', target.handle, true).then(() => frame.call('commit', field.handle)),
    );
  }
  const last = await step.outcome(read);
  if (last === undefined) {
    if (first !== undefined && !taken) refuse('rejected', judge(first).refusal as string);
    return taken ? '' : '; the page moved on before the value could be read back';
  }
  const { refusal, note = '' } = judge(last);
  if (refusal && taken && last === '')
    refuse('rejected', 'the page emptied the field afterwards. If it took the text for a list, the changes show that.');
  if (refusal) refuse('rejected', refusal, { holds: field.secret ? undefined : last });
  return note;
}

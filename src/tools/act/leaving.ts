// A field may cap its number, or drop its date, only when it loses the focus. `fill` leaves the focus there, for a key or a suggestion
// that may follow, so that is checked when the next action is about to take it away.
import type { ResolvedElement, Session } from '../../session/session';
import type { Handle } from '../../session/uids';
import { PagehandError } from '../../utils/errors';
import type { Field } from './special-fields';
import type { Step } from './step';

interface Written {
  field: Handle;
  label: string;
  /** What has a UID from here on came with the writing, as a suggestion does, and needs the focus to stay. */
  nextUid: number;
  keeps(field: Field): boolean;
  /** A key has taken the focus away already. */
  left?: boolean;
}

const written = new WeakMap<Session, Written>();

export function checkOnLeaving({ session, subject }: Step, field: Handle, keeps: Written['keeps']): void {
  written.set(session, { field, label: subject, nextUid: session.uids.next, keeps });
}

/** After any key but Tab, what the field holds is that key's doing. */
export function noteKey({ session }: Step, key: string): void {
  const last = written.get(session);
  if (last && key === 'Tab') last.left = true;
  else written.delete(session);
}

/** Takes the focus from the number that was written last, and throws if that changes it. */
export async function leaveField(step: Step, target: ResolvedElement): Promise<void> {
  const last = written.get(step.session);
  written.delete(step.session);
  if (!last || last.field.frame.gone || target.element.uid >= last.nextUid) return;
  const { frame, handle } = last.field;
  if (frame === target.frame && handle === target.handle) return;
  const field = await step.afterwards(async () => {
    if (last.left) return frame.call('field', handle);
    if (!last.keeps(await frame.call('field', handle)) || !(await frame.call('blur', handle))) return undefined;
    step.unsettled = true;
    await frame.call('pause');
    return frame.call('field', handle);
  });
  if (!field || last.keeps(field)) return;
  const message = `${last.label} became ${field.value ? step.quote(field.value) : 'empty'} when it lost the focus. Mend that, or act again if it is right.`;
  throw new PagehandError('refused', message, { reason: { kind: 'rejected', holds: field.value } });
}

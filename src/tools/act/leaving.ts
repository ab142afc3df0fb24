// A field may cap its number only when it loses the focus. `fill` leaves the focus there, for a key or a suggestion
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
}

const written = new WeakMap<Session, Written>();

export function checkOnLeaving({ session, subject }: Step, field: Handle, keeps: Written['keeps']): void {
  written.set(session, { field, label: subject, nextUid: session.uids.next, keeps });
}

/** Takes the focus from the number that was written last, and throws if that changes it. */
export async function leaveField(step: Step, target: ResolvedElement): Promise<void> {
  const last = written.get(step.session);
  written.delete(step.session);
  if (!last || last.field.frame.gone || target.element.uid >= last.nextUid) return;
  const { frame, handle } = last.field;
  if (frame === target.frame && handle === target.handle) return;
  const field = await step.afterwards(async () => {
    if (!(await frame.call('blur', handle))) return undefined;
    step.unsettled = true;
    await frame.call('pause');
    return frame.call('field', handle);
  });
  if (!field?.value || last.keeps(field)) return;
  const message = `${last.label} became ${step.quote(field.value)} when it lost the focus. Mend that, or act again if it is right.`;
  throw new PagehandError('refused', message, { reason: { kind: 'rejected', holds: field.value } });
}

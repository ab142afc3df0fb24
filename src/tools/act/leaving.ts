// A field may cap its number, or drop its text, only when it loses the focus. `fill` leaves the focus there, for a key or a
// suggestion that may follow, so that is checked when the next action takes it away.
import type { Spot } from '../../drivers/types';
import type { ResolvedElement, Session } from '../../session/session';
import type { Handle } from '../../session/uids';
import { PagehandError } from '../../utils/errors';
import type { Field } from './special-fields';
import { shifted } from './spot';
import type { Step } from './step';

interface Written {
  field: Handle;
  label: string;
  /** What has a UID from here on came with the writing, as a suggestion does, and needs the focus to stay. */
  nextUid: number;
  /** A number or a date. Other text may filter a list that closes on blur, so only a real press takes its focus. */
  isNumeric: boolean;
  keeps(field: Field): boolean | Promise<boolean>;
  /** A key has taken the focus away already. */
  left?: boolean;
}

/** Widgets wait a frame or two, in case the focus has only moved to another of their parts. */
const FRAMES_TO_REACT = 4;

const written = new WeakMap<Session, Written[]>();

export function checkOnLeaving(
  { session, subject }: Step,
  field: Handle,
  check: Pick<Written, 'isNumeric' | 'keeps'>,
): void {
  // An element with no UID is held only for one action.
  if (field.handle < 0) return;
  const earlier = written.get(session) ?? [];
  written.set(session, [...earlier, { field, label: subject, nextUid: session.uids.next, ...check }]);
}

/** After any key but Tab, what the field holds is that key's doing. */
export function noteKey({ session }: Step, key: string): void {
  const last = written.get(session)?.at(-1);
  if (last && key === 'Tab') last.left = true;
  else written.delete(session);
}

/** Throws if a number changes as it loses the focus. Texts are kept for the button that may send them. */
export async function leaveField(step: Step, target: ResolvedElement): Promise<void> {
  const all = (written.get(step.session) ?? []).filter(
    ({ field: { frame, handle }, nextUid }) =>
      !frame.gone && target.element.uid < nextUid && !(frame === target.frame && handle === target.handle),
  );
  written.delete(step.session);
  const number = all.find(({ isNumeric }) => isNumeric);
  if (number && (number.left || (await blur(step, number)))) await checkKept(step, number);
  const { do: verb } = step.action;
  if (verb === 'fill' || verb === 'type' || (verb === 'click' && target.element.role === 'button'))
    written.set(
      step.session,
      all.filter((each) => each !== number),
    );
}

/** Gives a way to click that stops half way if a text goes with the focus, or undefined if no text is waiting for that. */
export function cautiousClick(step: Step, { frame, handle }: Handle): ((spot: Spot) => Promise<void>) | undefined {
  const texts = written.get(step.session) ?? [];
  written.delete(step.session);
  const last = texts.at(-1);
  if (!last) return undefined;
  const { input } = step.tab;
  return async (spot) => {
    const before = await frame.call('box', handle);
    await input.hold(spot);
    try {
      await step.afterwards(() => react(last));
      for (const text of texts) await checkKept(step, text);
    } catch (error) {
      await step.afterwards(() => frame.call('cancelPress'));
      throw error;
    } finally {
      // A message that comes on blur may push the button away.
      const now = await step.afterwards(() => frame.call('box', handle));
      await input.release(now?.width ? shifted(spot, now.x - before.x, now.y - before.y) : spot);
    }
  };
}

function blur(step: Step, number: Written): Promise<boolean | undefined> {
  const { frame, handle } = number.field;
  return step.afterwards(async () => {
    if (!(await number.keeps(await frame.call('field', handle))) || !(await frame.call('blur', handle))) return false;
    step.unsettled = true;
    await react(number);
    return true;
  });
}

async function react({ field: { frame } }: Written): Promise<void> {
  for (let count = 0; count < FRAMES_TO_REACT; count++) await frame.call('pause');
}

async function checkKept(step: Step, { field: { frame, handle }, label, keeps }: Written): Promise<void> {
  const changed = await step.afterwards(async () => {
    const field = await frame.call('field', handle);
    return (await keeps(field)) || (await frame.call('hasFocus', field.handle)) ? undefined : field;
  });
  if (!changed) return;
  const message = `${label} became ${changed.value ? step.quote(changed.value) : 'empty'} when it lost the focus. Mend that, or act again if it is right.`;
  throw new PagehandError('refused', message, { reason: { kind: 'rejected', holds: changed.value } });
}

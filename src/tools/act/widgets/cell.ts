// A cell of a grid, or a text, that turns into a field when it is opened.
import type { ResolvedElement } from '../../../session/session';
import { squeeze } from '../../../snapshot/format';
import { NOT_READ_BACK } from '../arrival';
import { deliverKey } from '../keyboard';
import { meansTheSame } from '../meaning';
import { clickOn } from '../pointer';
import { refuse, type Step } from '../step';

/** Gives what the cell is to show, if that is not the value as it was written. */
type Edit = (editor: ResolvedElement) => Promise<string | undefined>;

/**
 * Opens the cell that is watched, has `edit` give `value` to its editor, and closes that. Gives what there is to add to
 * the outcome.
 */
export async function editCell(step: Step, target: ResolvedElement, value: string, edit: Edit): Promise<string> {
  const { frame } = target;
  await frame.call('touch', target.handle, true);
  const handle = await open(step, target, value);
  if (handle === undefined) return '';
  const wanted = (await edit({ ...target, handle })) ?? value;
  const field = await step.afterwards(() => frame.call('field', handle));
  const isOpen = async (): Promise<boolean> => (await step.afterwards(() => frame.call('cellText'))) === null;
  for (const key of ['Enter', 'Tab']) {
    if (!(await isOpen())) break;
    await deliverKey(step, frame, key);
    await step.settle();
    if (key !== 'Enter' || !field?.multiline || !(await isOpen())) continue;
    // Where Enter only starts a new line, that would be saved too.
    const held = await step.afterwards(() => frame.call('field', handle));
    if (held?.value === `${field.value}\n`) await deliverKey(step, frame, 'Backspace');
  }
  const now = await step.afterwards(() => frame.call('cellText'));
  if (now === undefined) return NOT_READ_BACK;
  if (now === null)
    refuse('no-effect', 'its field has the value, but stays open on Enter and Tab. Look for a button that saves.');
  if (step.facts.secret || now === wanted) return '';
  if (meansTheSame(wanted, now, field)) return `; it now shows ${step.quote(now)}`;
  return refuse('rejected', `once closed, it shows ${now ? step.quote(now) : 'nothing'}.`, { holds: now });
}

/** Gives its editor, or nothing if a click alone has given it the value. */
async function open(step: Step, target: ResolvedElement, value: string): Promise<number | undefined> {
  const { frame } = target;
  const clicks = (count: 1 | 2) => () => clickOn(step, target, {}, 'left', count);
  let handle: number | null | undefined = await frame.call('cellEditor');
  for (const way of [clicks(1), clicks(2), () => deliverKey(step, frame, 'F2')]) {
    if (handle) break;
    const { before, hasForm } = await frame.call('cellFacts');
    if (hasForm) refuse('wrong-control', 'a form opened, and no one field of it holds that text. Fill the form.');
    const now = squeeze((await frame.call('cellText')) ?? '');
    if (now === value && now !== before) return undefined;
    // More clicks would switch it on and on. A text that was cut short may only have unfolded.
    if (now && !meansTheSame(before, now) && !now.includes(before.replace(/(…|\.{3})$/, ''))) {
      const change = `from ${step.quote(before)} to ${step.quote(now)}`;
      refuse('wrong-control', `it opens no field, and a click switched it ${change}. Click it for its next value.`, {
        holds: now,
      });
    }
    await way();
    handle = await step.outcome(() => frame.call('cellEditor'));
    if (handle === undefined) refuse('interrupted', 'it is not a field, and a click on it led elsewhere.');
  }
  const next = 'It cannot be edited, unless the changes show an editor of another kind: then act on that.';
  return handle ?? refuse('read-only', `no field or list opened in it on a click, a double click or F2. ${next}`);
}

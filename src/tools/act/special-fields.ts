// Fields that plain typing does not fill. Each function gives what there is to add to the outcome.
import type { Frame } from '../../drivers/types';
import type { FieldState } from '../../page/act/fields';
import { quote } from '../../snapshot/format';
import { NOT_READ_BACK } from './arrival';
import { charactersOf, typeText } from './keyboard';
import { meansTheSame } from './meaning';
import { refuse, type Step } from './step';

export type Field = FieldState & { handle: number };

export interface Write {
  step: Step;
  frame: Frame;
  field: Field;
}

const EXAMPLES: Record<string, string> = {
  date: '2031-11-23',
  time: '14:30',
  month: '2031-11',
  week: '2031-W47',
  'datetime-local': '2031-11-23T14:30',
  color: '#ff8800',
};

export async function setPicker({ step, frame, field }: Write, value: string): Promise<string> {
  const wanted = field.type === 'datetime-local' ? value.trim().replace(' ', 'T') : value.trim();
  let held = true;
  await step.deliver(async () => {
    held = await frame.call('setValue', field.handle, wanted);
  });
  const takes =
    field.type === 'range' ? `a number (${field.limits || 'min 0, max 100'})` : `a value like ${EXAMPLES[field.type]}`;
  if (!held) refuse('rejected', `it takes ${takes}, not ${quote(value)}.`);
  const now = await step.outcome(async () => (await frame.call('field', field.handle)).value);
  if (now === undefined) return NOT_READ_BACK;
  if (now.toLowerCase() === wanted.toLowerCase() || meansTheSame(wanted, now)) return '';
  return refuse('rejected', `the page set it ${now === field.value ? 'back ' : ''}to ${step.quote(now)}.`, {
    holds: now,
  });
}

/** Types a code a character to a box, whether or not the page moves the focus on. */
export async function fillBoxes({ step, frame, field }: Write, boxes: number[], value: string): Promise<string> {
  const given = charactersOf(value);
  const characters = given.length > boxes.length ? given.filter((char) => !/[\s-]/.test(char)) : given;
  if (characters.length > boxes.length)
    refuse('rejected', `it has ${boxes.length} boxes, and the value ${characters.length} characters.`);
  for (const [index, char] of characters.entries()) {
    const box = boxes[index] as number;
    const entered = await step.deliver(async () => {
      await frame.call('focus', box);
      await frame.call('selectIn', box, 'all');
      await typeText(step, frame, char);
    });
    if (index === characters.length - 1) break;
    if (!entered) refuse('interrupted', `the page moved on after ${index + 1} characters.`);
    await frame.call('pause');
  }
  const values = (): Promise<string[]> => Promise.all(boxes.map(async (box) => (await frame.call('field', box)).value));
  const now = (await step.outcome(values))?.slice(0, characters.length).join('');
  if (now === undefined) return NOT_READ_BACK;
  if (now.toLowerCase() === characters.join('').toLowerCase() || /^[•*●]+$/.test(now)) return '';
  return refuse('rejected', `the boxes did not keep the code${field.secret ? '' : `: they hold ${step.quote(now)}`}.`);
}

import type { ResolvedElement } from '../../../session/session';
import { unescapeText } from '../../../snapshot/format';
import { ISO_DATE, inHintedForm, unreadForm } from '../../../utils/dates';
import { selectInEditor, selectOption } from '../dropdown';
import { checkFocus, focusOn, pressKey, typeText } from '../keyboard';
import { checkEscapes, findOnce } from '../notation';
import { checkEditable, withSecrets } from '../secret-input';
import { type Field, fillBoxes, setPicker, type Write } from '../special-fields';
import { checkEnabled, refuse, type Step } from '../step';
import { defineVerb } from '../verb';
import { DAY_OR_RANGE, pickDate, pickInCalendar } from '../widgets/calendar';
import { editCell } from '../widgets/cell';
import { fillPlainSlider } from '../widgets/plain-slider';
import { fillStepper } from '../widgets/slider';
import { checkWritable, enterText } from '../write';
import { typeInto } from './type';

export const fill = defineVerb({
  name: 'fill',
  summary: 'Replace the text of a field or an editor',
  examples: ['14 "red bicycle"', '9 5 --find 3'],
  takes: { uid: 'needed', value: 'needed', find: 'optional' },
  value: 'data',
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const written = step.value('the text, or "" to clear the field').replace(/\r\n?/g, '\n');
  return fillIn(step, await step.target(), written);
}

export async function fillIn(step: Step, target: ResolvedElement, written: string): Promise<string> {
  const { frame, label } = target;
  const field = await frame.call('field', target.handle);
  checkEnabled(field);
  if (isDatePicker(field, written)) return `Filled ${label}${await pickDate(step, target, field, written)}.`;
  if (field.kind === 'select' || (field.kind === 'other' && target.element.role === 'combobox'))
    return selectOption(step, target, field, await withSecrets(step, frame, field, written));
  if (field.kind === 'other') {
    if (ISO_DATE.test(written) && (await frame.call('isCalendar', target.handle)))
      return `Filled ${label}${await pickInCalendar(step, target, field, written)}.`;
    const thumbs = await frame.call('thumbsIn', target.handle);
    if (thumbs.length) return `Filled ${label}${await fillPlainSlider(step, target, thumbs, written)}.`;
    if (await frame.call('watchCell', target.handle)) return `Filled ${label}${await fillCell(step, target, written)}.`;
  }
  // A terminal has no text to replace.
  if (field.sink && field.multiline && step.action.find === undefined) return typeInto(step, target, written);
  return fillField(step, target, field, written);
}

async function fillCell(step: Step, target: ResolvedElement, written: string): Promise<string> {
  const { frame } = target;
  await frame.call('watchDropdown', target.handle);
  await frame.call('openingDropdown');
  return editCell(step, target, written, async (editor) => {
    const field = await frame.call('field', editor.handle);
    await frame.call('watchDropdown', editor.handle, true);
    // A box that opens with the value among its options may take no typing.
    const isListed = (await frame.call('options')).some(({ label, command }) => label === written && !command);
    const takesText = field.kind !== 'select' && field.kind !== 'other' && !field.readOnly && !isListed;
    if (!takesText && !isDatePicker(field, written))
      return (await selectInEditor(step, editor, await withSecrets(step, frame, field, written))).label;
    await fillIn(step, editor, written);
    if (step.action.find === undefined) return undefined;
    return (await step.afterwards(() => frame.call('field', editor.handle)))?.value;
  });
}

/** A date or a range that cannot be typed, for a field that may open a calendar. */
export function isDatePicker({ kind, readOnly, opens }: Field, value: string): boolean {
  return DAY_OR_RANGE.test(value) && (kind === 'other' ? opens : readOnly);
}

async function fillField(step: Step, target: ResolvedElement, field: Field, written: string): Promise<string> {
  const { frame, label } = target;
  const write = { step, frame, field };
  checkWritable(field);
  const { find } = step.action;
  if (find !== undefined) checkEditable(step, field);
  else if (isPassageOf(field, target))
    refuse('wrong-control', 'it is a passage, and its whole editor would be replaced. Give the passage as "find".');
  const passage = find === undefined ? undefined : findOnce(field, find);
  const value = await withSecrets(
    step,
    frame,
    field,
    passage?.notation === 'escaped' ? unescapeText(written) : written,
  );
  const escapes = passage?.notation || field.secret ? '' : checkEscapes(value, passage ? '' : field.value);
  const whole = passage ? field.value.replace(passage.text, () => value) : inHintedForm(value, field);
  const wanted = field.multiline ? whole : whole.replace(/^\s*\n|\n\s*$/g, '');
  if (!field.multiline && wanted.includes('\n'))
    refuse('rejected', 'it holds one line, and the value has several. Join them.');
  await focusOn(step, target, field);
  await frame.call('touch', target.handle, true);

  if (field.kind === 'picker') return `Filled ${label}${await setPicker(write, wanted)}.`;
  if (field.kind === 'stepper') return `Filled ${label}${await fillStepper(write, wanted)}.`;
  const boxes = field.kind === 'text' && wanted.length > 2 ? await frame.call('codeBoxes', field.handle) : [];
  if (boxes.length) return `Filled ${boxes.length} boxes from ${label}${await fillBoxes(write, boxes, wanted)}.`;

  const enter = async (): Promise<void> => {
    if (field.kind === 'code') await frame.call('writeCode', field.handle, wanted);
    else if (field.kind === 'rich') await replaceRich(write, value, passage?.text);
    else await replaceText(write, wanted);
  };
  const note = await enterText(write, target, { text: wanted, passage: passage && value, enter });
  const form = note || field.secret ? undefined : unreadForm(value, field);
  const asGiven = form
    ? ` The date is as you gave it. If the field needs the form of ${step.quote(form)}, fill it so.`
    : '';
  return note === undefined
    ? `Sent the keys to ${label}, which keeps no text.`
    : `Filled ${label}${note}.${escapes}${asGiven}`;
}

function isPassageOf({ multiline, value }: Field, { element }: ResolvedElement): boolean {
  return element.role === 'text' && multiline && value.includes(element.name) && value.trim() !== element.name;
}

async function replaceText({ step, frame, field }: Write, text: string): Promise<void> {
  await frame.call('selectIn', field.handle, 'all');
  if (field.value) await pressKey(step, frame, 'Backspace');
  // A field may put a default back as soon as it is empty.
  if (field.value && text) await frame.call('selectIn', field.handle, 'leftover');
  await typeText(step, frame, text);
}

async function replaceRich({ step, frame, field }: Write, text: string, passage: string | undefined): Promise<void> {
  if (!(await frame.call('selectIn', field.handle, passage === undefined ? 'all' : { passage }))) {
    refuse('not-found', 'that passage could not be selected. Give one that lies within a paragraph.');
  }
  // Editors learn of the selection from an event that comes a moment later.
  await frame.call('pause');
  if (!text) return pressKey(step, frame, 'Backspace');
  // An editor that handles a paste makes its own paragraphs, and applies none of its typing shortcuts.
  if (text.includes('\n') && (await frame.call('paste', field.handle, text))) return;
  await checkFocus(step, frame);
  await step.tab.input.insertText(frame, text);
  await step.tab.input.keys(frame, [{ key: 'Unidentified', code: '', keyCode: 0, modifiers: [] }]);
}

import { unescapeText } from '../../../snapshot/format';
import { inHintedForm } from '../dates';
import { selectOption } from '../dropdown';
import { checkFocus, focusOn, pressKey, typeText } from '../keyboard';
import { checkEscapes, findOnce } from '../notation';
import { checkEditable, withSecrets } from '../secret-input';
import { fillBoxes, setPicker, stepTo, type Write } from '../special-fields';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';
import { checkWritable, enterText } from '../write';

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
  const target = await step.target();
  const { frame, label } = target;
  const field = await frame.call('field', target.handle);
  if (field.kind === 'select' || (field.kind === 'other' && target.element.role === 'combobox'))
    return selectOption(step, target, await withSecrets(step, frame, field, written));
  const write = { step, frame, field };
  checkWritable(field);
  const { find } = step.action;
  if (find !== undefined) checkEditable(step, field);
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
  if (field.kind === 'stepper') return `Filled ${label}${await stepTo(write, wanted)}.`;
  const boxes = field.kind === 'text' && wanted.length > 2 ? await frame.call('codeBoxes', field.handle) : [];
  if (boxes.length) return `Filled ${boxes.length} boxes from ${label}${await fillBoxes(write, boxes, wanted)}.`;

  const enter = async (): Promise<void> => {
    if (field.kind === 'code') await frame.call('writeCode', field.handle, wanted);
    else if (field.kind === 'rich') await replaceRich(write, value, passage?.text);
    else await replaceText(write, wanted);
  };
  const note = await enterText(write, target, { text: wanted, enter });
  return note === undefined ? `Sent the keys to ${label}, which keeps no text.` : `Filled ${label}${note}.${escapes}`;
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

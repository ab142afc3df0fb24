import { quote, unescapeText } from '../../../snapshot/format';
import { selectOption } from '../dropdown';
import { checkFocus, focusOn, pressKey, typeText } from '../keyboard';
import { checkEditable, withSecrets } from '../secret-input';
import { type Field, fillBoxes, setPicker, stepTo, type Write } from '../special-fields';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';
import { checkWritable, verify } from '../write';
import { checkWrite } from '../write-check';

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
  const value = await withSecrets(step, frame, field, written);
  if (field.kind === 'select' || (field.kind === 'other' && target.element.role === 'combobox'))
    return selectOption(step, target, value);
  const write = { step, frame, field };
  checkWritable(field);
  const { find } = step.action;
  if (find !== undefined) checkEditable(step, field);
  const passage = find === undefined ? undefined : findOnce(field, find);
  const whole = passage === undefined ? value : field.value.replace(passage, () => value);
  const wanted = field.multiline ? whole : whole.replace(/^\s*\n|\n\s*$/g, '');
  if (!field.multiline && wanted.includes('\n'))
    refuse('rejected', 'it holds one line, and the value has several. Join them.');
  await focusOn(step, target, field.handle);
  await frame.call('touch', target.handle, true);

  if (field.kind === 'picker') return `Filled ${label}${await setPicker(write, wanted)}.`;
  if (field.kind === 'stepper') return `Filled ${label}${await stepTo(write, wanted)}.`;
  const boxes = field.kind === 'text' && wanted.length > 2 ? await frame.call('codeBoxes', field.handle) : [];
  if (boxes.length) return `Filled ${boxes.length} boxes from ${label}${await fillBoxes(write, boxes, wanted)}.`;

  const entered = await step.deliver(async () => {
    if (field.kind === 'code') await frame.call('writeCode', field.handle, wanted);
    else if (field.kind === 'rich') await replaceRich(write, value, passage);
    else await replaceText(write, wanted);
  });
  return `Filled ${label}${await verify(write, target, entered, (now) => checkWrite(step, field, wanted, now))}.`;
}

/** The passage that `find` means, as typed or as copied from a snapshot. */
function findOnce({ value, secret }: Field, find: string): string {
  if (secret) refuse('wrong-control', '"find" does not work on a secret value. Fill it whole.');
  const passage = [find, unescapeText(find)]
    .map((text) => text.replace(/\r\n?/g, '\n'))
    .find((text) => value.includes(text));
  if (!passage) refuse('not-found', `it does not hold ${quote(find)}. Copy the passage exactly from a snapshot.`);
  const count = value.split(passage).length - 1;
  if (count > 1)
    refuse('ambiguous', `it holds ${quote(find)} ${count} times. Give a longer passage, which occurs once.`);
  return passage;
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

// fill and type. Whatever the way in, the value is read back before the write is called done.

import { quote, unescapeText } from '../../snapshot/format';
import { checkFocus, focused, focusOn, pressKey, typeText } from './keyboard';
import { checkEditable, withSecrets } from './secret-input';
import { selectOption } from './select';
import { type Field, fillBoxes, setPicker, stepTo, type Write } from './special-fields';
import { DISABLED, type Handle, refuse, type Step } from './step';
import { checkWrite, type WriteCheck } from './write-check';

const OTHER_VERBS: Partial<Record<Field['kind'], string>> = {
  toggle: 'it holds no text. Use check or uncheck.',
  file: 'it takes a file. Use upload.',
  other: 'it is not a field. Give the UID of a text box, or click this if it opens one.',
};

export async function fill(step: Step): Promise<string> {
  const written = step.value('the text, or "" to clear the field').replace(/\r\n?/g, '\n');
  const target = await step.target();
  const { frame, label } = target;
  const field = await frame.call('field', target.uid);
  const value = await withSecrets(step, frame, field, written);
  if (field.kind === 'select' || (field.kind === 'other' && target.role === 'combobox'))
    return selectOption(step, target, value);
  const write = { step, frame, field };
  checkWritable(field);
  const { find } = step.action;
  if (find !== undefined) checkEditable(step, field);
  const passage = find === undefined ? undefined : findOnce(field, find);
  const whole = passage === undefined ? value : field.value.replace(passage, () => value);
  const wanted = field.multiline ? whole : whole.replace(/^\s*\n|\n\s*$/g, '');
  if (!field.multiline && wanted.includes('\n')) refuse('it holds one line, and the value has several. Join them.');
  await focusOn(step, target, field.handle);
  await frame.call('touch', target.uid, true);

  if (field.kind === 'picker') return `Filled ${label}${await setPicker(write, wanted)}.`;
  if (field.kind === 'stepper') return `Filled ${label}${await stepTo(write, wanted)}.`;
  const boxes = field.kind === 'text' && wanted.length > 2 ? await frame.call('codeBoxes', field.handle) : [];
  if (boxes.length) return `Filled ${boxes.length} boxes from ${label}${await fillBoxes(write, boxes, wanted)}.`;

  const entered = await step.deliver(async () => {
    if (field.kind === 'code') await frame.call('writeCode', field.handle, wanted);
    else if (field.kind === 'rich') await replaceRich(write, value, passage);
    else await replaceText(write, wanted);
  });
  return `Filled ${label}${await verify(write, target, entered, (now) => checkWrite(field, wanted, now))}.`;
}

export async function type(step: Step): Promise<string> {
  const written = step.value('the text to type').replace(/\r\n?/g, '\n');
  const named = step.action.uid === undefined ? undefined : await step.target();
  const target = named ?? (await focused(step));
  const { frame } = target;
  const label = named?.label ?? (await step.session.describe(frame, target.uid));
  step.subject = label;
  const field = await frame.call('field', target.uid);
  checkEditable(step, field);
  const value = await withSecrets(step, frame, field, written);
  // A canvas, a terminal or a grid cell takes keys without holding a value.
  const holdsText = (field.kind === 'text' && !field.sink) || field.kind === 'rich' || field.kind === 'code';
  if (holdsText || field.disabled || field.readOnly) checkWritable(field);
  if (!named && label === 'the page' && !holdsText)
    refuse('nothing has the focus. Give a "uid", or use press for a shortcut.');
  if (named && !(await frame.call('hasFocus', field.handle))) {
    await focusOn(step, named, field.handle);
    if (field.kind === 'text' || field.kind === 'rich') await frame.call('selectIn', field.handle, 'end');
    if (field.kind === 'code') await pressKey(step, frame, 'Control+End');
  }
  await frame.call('touch', target.uid, true);
  const write = { step, frame, field };
  const boxes = field.kind === 'text' && value.length > 2 ? await frame.call('codeBoxes', field.handle) : [];
  if (boxes.length) return `Typed into ${boxes.length} boxes from ${label}${await fillBoxes(write, boxes, value)}.`;
  const entered = await step.deliver(async () => {
    if (field.kind === 'code' && (await frame.call('paste', field.handle, value))) return;
    if (field.multiline && holdsText) return typeText(step, frame, value);
    for (const [index, line] of value.split('\n').entries()) {
      if (index) await pressKey(step, frame, 'Enter');
      await typeText(step, frame, line);
    }
  });
  if (!holdsText || (!field.multiline && value.includes('\n'))) return `Sent the keys to ${label}.`;
  return `Typed into ${label}${await verify(write, target, entered, (now) => checkWrite(field, value, now, true))}.`;
}

function checkWritable({ kind, disabled, readOnly }: Field): void {
  if (disabled) refuse(DISABLED);
  const other = OTHER_VERBS[kind];
  if (other) refuse(other);
  if (readOnly) refuse('it is read-only. If it opens a picker, click it or use select.');
}

/** The passage that `find` means, as typed or as copied from a snapshot. */
function findOnce({ value, secret }: Field, find: string): string {
  if (secret) refuse('"find" does not work on a secret value. Fill it whole.');
  const passage = [find, unescapeText(find)]
    .map((text) => text.replace(/\r\n?/g, '\n'))
    .find((text) => value.includes(text));
  if (!passage) refuse(`it does not hold ${quote(find)}. Copy the passage exactly from a snapshot.`);
  const count = value.split(passage).length - 1;
  if (count > 1) refuse(`it holds ${quote(find)} ${count} times. Give a longer passage, which occurs once.`);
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
    refuse('that passage could not be selected. Give one that lies within a paragraph.');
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

/** Reads the value back, before and after the page hears `change`. Gives what there is to add to the outcome. */
async function verify(
  { step, frame, field }: Write,
  target: Handle,
  entered: boolean,
  judge: (now: string) => WriteCheck,
): Promise<string> {
  const read = async (): Promise<string> =>
    (await frame.call('field', await step.follow({ frame, uid: field.handle }))).value;
  if (!entered && step.tab.dialog)
    refuse('a dialog opened while it was being typed. Answer that, then check the field.');
  // An editor may paste a moment later, and reading it moves the selection, which calls that paste off.
  if (entered && field.kind === 'code') await step.settle();
  const first = entered ? await step.afterwards(read) : undefined;
  const taken = first !== undefined && !judge(first).refusal;
  if (taken && field.kind === 'text' && first !== field.value) {
    await step.afterwards(() => frame.call('touch', target.uid, true).then(() => frame.call('commit', field.handle)));
  }
  const last = await step.outcome(read);
  if (last === undefined) {
    if (first !== undefined && !taken) refuse(judge(first).refusal as string);
    return taken ? '' : '; the page moved on before the value could be read back';
  }
  const { refusal, note = '' } = judge(last);
  if (refusal && taken && last === '')
    refuse('the page emptied the field afterwards. If it took the text for a list, the changes show that.');
  if (refusal) refuse(refusal);
  return note;
}

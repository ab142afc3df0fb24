import type { ResolvedElement } from '../../../session/session';
import { inHintedForm } from '../../../utils/dates';
import { hasCode } from '../../../utils/errors';
import { deliverTo } from '../arrival';
import { focused, focusOn, pressKey, typeText } from '../keyboard';
import { checkEditable, withSecrets } from '../secret-input';
import { type Field, fillBoxes } from '../special-fields';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';
import { checkWritable, enterText } from '../write';

export const type = defineVerb({
  name: 'type',
  summary: 'Add text to a field, or to the one in focus',
  examples: ['14 hello'],
  takes: { uid: 'optional', value: 'needed' },
  phrase: 'type into',
  value: 'data',
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const written = step.value('the text to type').replace(/\r\n?/g, '\n');
  return typeInto(step, step.action.uid === undefined ? undefined : await step.target(), written);
}

/** Focuses an element, and says whether it then made way for another, as a placeholder does for its editor. */
async function givesWay(step: Step, target: ResolvedElement, field: Field): Promise<boolean> {
  const before = await target.frame.call('focused');
  try {
    await focusOn(step, target, field);
    return false;
  } catch (error) {
    if (!hasCode(error, 'stale') || (await target.frame.call('isFocus', before.handle))) throw error;
    return true;
  }
}

/** With no element named, the keys go to the focus. */
export async function typeInto(step: Step, named: ResolvedElement | undefined, written: string): Promise<string> {
  const target = named ?? (await focused(step));
  const { frame } = target;
  const label = named?.label ?? (await step.describe(target));
  step.subject = label;
  const field = await frame.call('field', target.handle);
  checkEditable(step, field);
  const value = await withSecrets(step, frame, field, field.value ? written : inHintedForm(written, field));
  // A canvas, a terminal or a grid cell takes keys without holding a value.
  const holdsText =
    (field.kind === 'text' && !(field.sink && field.multiline)) || field.kind === 'rich' || field.kind === 'code';
  if (holdsText || field.disabled || field.readOnly) checkWritable(field);
  if (!named && label === 'the page' && !holdsText)
    refuse('not-found', 'nothing has the focus. Give a "uid", or use press for a shortcut.');
  if (named && !(await frame.call('hasFocus', field.handle))) {
    if (await givesWay(step, named, field)) return typeInto(step, undefined, written);
    if (field.kind === 'text' || field.kind === 'rich') await frame.call('selectIn', field.handle, 'end');
    if (field.kind === 'code') await pressKey(step, frame, 'Control+End');
  }
  if (!value) return `There was nothing to type into ${label}.`;
  await frame.call('touch', target.handle, true);
  const write = { step, frame, field };
  const boxes = field.kind === 'text' && value.length > 2 ? await frame.call('codeBoxes', field.handle) : [];
  if (boxes.length) return `Typed into ${boxes.length} boxes from ${label}${await fillBoxes(write, boxes, value)}.`;
  const enter = async (): Promise<void> => {
    // An editor that handles a paste makes its own lines and paragraphs.
    const pastes = field.kind === 'code' || (field.kind === 'rich' && value.includes('\n'));
    if (pastes && (await frame.call('paste', field.handle, value))) return;
    if (field.multiline && holdsText) return typeText(step, frame, value);
    for (const [index, line] of value.split('\n').entries()) {
      if (index) await pressKey(step, frame, 'Enter');
      await typeText(step, frame, line);
    }
  };
  const readable = holdsText && (field.multiline || !value.includes('\n'));
  if (!readable) await deliverTo(step, frame, 'key', enter);
  const note = readable ? await enterText(write, target, { text: value, added: true, enter }) : undefined;
  return note === undefined ? `Sent the keys to ${label}.` : `Typed into ${label}${note}.`;
}

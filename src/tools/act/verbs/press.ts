import { isPaste, nameOf, parseKey, parseModifiers } from '../../../page/act/keys';
import { quote } from '../../../snapshot/format';
import { deliverTo } from '../arrival';
import { focused, focusOn, forPlatform } from '../keyboard';
import { noteKey } from '../leaving';
import { locate } from '../pointer';
import { checkKey } from '../secret-input';
import { checkEnabled, refuse, type Step } from '../step';
import { defineVerb } from '../verb';

export const press = defineVerb({
  name: 'press',
  summary: 'Press a key',
  examples: ['Enter', '14 Control+A'],
  takes: { uid: 'optional', value: 'needed', modifiers: 'optional' },
  phrase: 'press on',
  run,
});

async function run(step: Step): Promise<string> {
  const key = [...parseModifiers(step.action.modifiers ?? ''), step.value('a key such as Enter or Control+A')].join(
    '+',
  );
  const given = parseKey(key);
  if (step.action.uid !== undefined) {
    const target = await step.target();
    const field = await target.frame.call('field', target.handle);
    checkEnabled(field);
    if (field.sink) await focusOn(step, target, field);
    else if (!(await target.frame.call('hasFocus', field.handle))) await locate(step, target);
    if (!(await target.frame.call('focus', field.handle)))
      refuse('unreachable', 'it does not take the focus. Click it first, then press without a uid.');
  }
  const { frame, handle } = await focused(step);
  const label = await step.describe({ frame, handle });
  const field = await frame.call('field', handle);
  const stroke = await forPlatform(frame, given, field.sink);
  await checkKey(step, frame, field, stroke);
  await frame.call('touch', handle, Boolean(stroke.text && stroke.key !== 'Enter'));
  const pasted = isPaste(stroke) ? step.session.clipboard : undefined;
  await deliverTo(step, frame, 'key', () => step.tab.input.keys(frame, [stroke]), { pasted });
  noteKey(step, stroke.key);
  if (field.secret && (await step.afterwards(() => frame.call('field', handle)))?.value !== field.value)
    step.facts.unseen = true;
  if (field.secret && stroke.key.length === 1) step.facts.secret = true;
  const name = stroke.modifiers.join() === given.modifiers.join() ? key : nameOf(stroke);
  return `Pressed ${step.facts.secret ? 'a key' : /^[\w+]+$/.test(name) ? name : quote(name)} on ${label}.`;
}

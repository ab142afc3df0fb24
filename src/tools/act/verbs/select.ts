import { selectOption } from '../dropdown';
import { requireOption } from '../options';
import type { Step } from '../step';
import { defineVerb } from '../verb';
import { fillIn, isDatePicker } from './fill';

export const select = defineVerb({
  name: 'select',
  summary: 'Choose an option of any dropdown by its label',
  examples: ['16 Estonia'],
  takes: { uid: 'needed', value: 'needed' },
  phrase: 'select in',
  value: 'data',
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const value = step.value("the option's label");
  const target = await step.target();
  const field = await target.frame.call('field', target.handle);
  if (field.kind === 'text' && isDatePicker(field, value) && (field.opens || target.element.role !== 'combobox'))
    return fillIn(step, target, value);
  // The browser draws the suggestions of a datalist where no input reaches them.
  const suggestions = field.kind === 'text' ? await target.frame.call('nativeOptions', field.handle) : [];
  if (!suggestions.length) return selectOption(step, target, field, value);
  return fillIn(step, target, requireOption(suggestions, value).value);
}

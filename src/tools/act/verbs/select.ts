import { selectOption } from '../dropdown';
import { defineVerb } from '../verb';

export const select = defineVerb({
  name: 'select',
  summary: 'Choose an option of any dropdown by its label',
  examples: ['16 Estonia'],
  takes: { uid: 'needed', value: 'needed' },
  phrase: 'select in',
  value: 'data',
  verified: true,
  run: async (step) => {
    const value = step.value("the option's label");
    return selectOption(step, await step.target(), value);
  },
});

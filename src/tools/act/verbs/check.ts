import { clickOn } from '../pointer';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';

export const check = defineVerb({
  name: 'check',
  summary: 'Tick a checkbox, radio button or switch',
  examples: ['17'],
  takes: { uid: 'needed' },
  verified: true,
  run: (step) => set(step, true),
});

export const uncheck = defineVerb({
  name: 'uncheck',
  summary: 'Untick a checkbox or switch',
  examples: ['17'],
  takes: { uid: 'needed' },
  verified: true,
  run: (step) => set(step, false),
});

async function set(step: Step, wanted: boolean): Promise<string> {
  const state = wanted ? 'checked' : 'unchecked';
  const target = await step.target();
  const { frame, label } = target;
  const field = await frame.call('field', target.handle);
  if (field.checked === undefined)
    refuse('wrong-control', 'it does not say whether it is checked. Click it, and read what changes.');
  if (field.checked === wanted) return `${label} was already ${state}.`;
  if (!wanted && field.type === 'radio') refuse('wrong-control', 'a radio button is unchecked by checking another.');
  const toggle = async (): Promise<boolean | 'mixed' | undefined> => {
    await clickOn(step, target);
    return step.outcome(async () => (await frame.call('field', await step.follow(target))).checked);
  };
  let now = await toggle();
  // A box that is partly checked goes to one state first, and it may be the wrong one.
  if (field.checked === 'mixed' && now === !wanted) now = await toggle();
  if (now === undefined) return `Clicked ${label}; the page moved on, so it is not known whether it is ${state}.`;
  if (now !== wanted) refuse('no-effect', `the page did not let it be ${state}.`);
  return `${wanted ? 'Checked' : 'Unchecked'} ${label}.`;
}

import { deliverTo } from '../arrival';
import { clickOn, pointOf, spotInShot } from '../pointer';
import type { Step } from '../step';
import { defineVerb } from '../verb';

export const click = defineVerb({
  name: 'click',
  summary: 'Click an element',
  examples: ['12', '19 --at 40,25'],
  takes: { uid: 'optional', at: 'optional' },
  run: (step) => press(step, 'Clicked', 'left', 1),
});

export const dblclick = defineVerb({
  name: 'dblclick',
  summary: 'Double-click an element',
  examples: ['12'],
  takes: { uid: 'optional', at: 'optional' },
  phrase: 'double-click',
  run: (step) => press(step, 'Double-clicked', 'left', 2),
});

export const rightclick = defineVerb({
  name: 'rightclick',
  summary: 'Right-click an element',
  examples: ['12'],
  takes: { uid: 'optional', at: 'optional' },
  phrase: 'right-click',
  run: (step) => press(step, 'Right-clicked', 'right', 1),
});

async function press(step: Step, done: string, button: 'left' | 'right', count: 1 | 2): Promise<string> {
  const { input } = step.tab;
  const at = pointOf(step);
  if (at && step.action.uid === undefined) {
    const { spot, label } = await spotInShot(step, at);
    await deliverTo(
      step,
      spot.frame,
      'press',
      () => input.move(spot).then(() => input.click(spot, button, count)),
      spot.local,
    );
    return `${done} ${label}.`;
  }
  const target = await step.target();
  await clickOn(step, target, { at }, button, count);
  return `${done} ${target.label}.`;
}

import type { Spot } from '../../../drivers/types';
import { abortable, delay } from '../../../utils/waiting';
import { cautiousClick } from '../leaving';
import { holding, modifiersOf, withKeys } from '../modifiers';
import { deliverInShot, pointAt, pointOf, withButtonDown } from '../pointer';
import type { Step } from '../step';
import { defineVerb } from '../verb';

const takes = { uid: 'optional', at: 'optional', modifiers: 'optional' } as const;

export const click = defineVerb({
  name: 'click',
  summary: 'Click an element',
  examples: ['12', '19 --at 40,25', '12 --modifiers Control', '12 --hold 800'],
  takes: { ...takes, hold: 'optional' },
  run: (step) => press(step, 'Clicked', 'left', 1, step.action.hold),
});

export const dblclick = defineVerb({
  name: 'dblclick',
  summary: 'Double-click an element',
  examples: ['12'],
  takes,
  phrase: 'double-click',
  run: (step) => press(step, 'Double-clicked', 'left', 2),
});

export const rightclick = defineVerb({
  name: 'rightclick',
  summary: 'Right-click an element',
  examples: ['12'],
  takes,
  phrase: 'right-click',
  run: (step) => press(step, 'Right-clicked', 'right', 1),
});

async function press(step: Step, done: string, button: 'left' | 'right', count: 1 | 2, hold = 0): Promise<string> {
  const { input } = step.tab;
  const at = pointOf(step);
  const keys = await modifiersOf(step, step.top);
  const how = withKeys(keys) + (hold ? ` for ${hold} ms` : '');
  const pressAt = (spot: Spot): Promise<void> =>
    holding(step, spot.frame, keys, () =>
      hold ? withButtonDown(step, spot, () => abortable(delay(hold), step.signal)) : input.click(spot, button, count),
    );
  if (at && step.action.uid === undefined) {
    const label = await deliverInShot(step, at, 'press', (spot) => input.move(spot).then(() => pressAt(spot)));
    return `${done} ${label}${how}.`;
  }
  const target = await step.target();
  const cautious = cautiousClick(step, target);
  await pointAt(step, target, { at }, (!how && cautious) || pressAt);
  return `${done} ${target.label}${how}.`;
}

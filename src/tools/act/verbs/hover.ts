import { PagehandError } from '../../../utils/errors';
import { deliverTo } from '../arrival';
import { deliverInShot, locate, pointAt, pointOf, REAL_POINTER } from '../pointer';
import type { Step } from '../step';
import { defineVerb } from '../verb';

export const hover = defineVerb({
  name: 'hover',
  summary: 'Move the pointer over an element',
  examples: ['12'],
  takes: { uid: 'optional', at: 'optional' },
  phrase: 'hover over',
  readOnly: true,
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const at = pointOf(step);
  if (at && step.action.uid === undefined)
    return `Hovered over ${await deliverInShot(step, at, 'move', (spot) => step.tab.input.move(spot))}.`;
  const target = await step.target();
  const options = { at, passive: true };
  const { local } = await locate(step, target, options);
  await deliverTo(step, target.frame, 'move', () => pointAt(step, target, options), { at: local });
  const css = step.tab.input.real ? undefined : await step.outcome(() => target.frame.call('cssHover', target.handle));
  if (css === 'needed') throw new PagehandError('unsupported', `what it shows depends on CSS :hover. ${REAL_POINTER}`);
  return `Hovered over ${target.label}.${css === 'unknown' ? ` CSS :hover did not apply. ${REAL_POINTER}` : ''}`;
}

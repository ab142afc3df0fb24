import type { Frame } from '../../../drivers/types';
import type { ResolvedElement } from '../../../session/session';
import { quote } from '../../../snapshot/format';
import { PagehandError } from '../../../utils/errors';
import { locate } from '../pointer';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';

const WORDS: Record<string, number> = { down: 1, up: -1, bottom: 1e6, end: 1e6, top: -1e6 };

export const scroll = defineVerb({
  name: 'scroll',
  summary: 'Scroll by a number of screens; negative is up',
  examples: ['2', '-1', '31 down'],
  takes: { uid: 'optional', value: 'optional' },
  readOnly: true,
  scrolls: true,
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const { value = '1', uid } = step.action;
  const word = value.trim().toLowerCase();
  const screens = Object.hasOwn(WORDS, word) ? (WORDS[word] as number) : Number(word.replace('−', '-'));
  if (!Number.isFinite(screens) || !screens) {
    throw new PagehandError(
      'input',
      `"value" is how many screens to move, such as "1" or "-0.5", not ${quote(value)}.`,
    );
  }
  const target = uid === undefined ? undefined : await step.target();
  let frame: Frame = target?.frame ?? step.top;
  let handle = target?.handle ?? null;
  const inner =
    target?.element.role === 'frame' ? await frame.child(await frame.call('frameToken', target.handle)) : undefined;
  if (typeof inner === 'string') refuse('unreachable', `it is out of reach: ${inner}.`);
  if (inner) [frame, handle] = [inner, null];
  await step.begin(frame);
  step.unsettled = true;
  const where = target ? ` at ${target.label}` : '';
  if (target && !inner && (await turnWheel(step, target, screens)))
    return `Scrolled ${screens > 0 ? 'down' : 'up'}${where}.`;

  let result = await frame.call('scroll', handle, screens);
  // A frame that is as tall as its content scrolls with the page around it.
  while (!result.found && frame.owner) {
    const { frame: parent, token } = frame.owner;
    frame = parent;
    result = await parent.call('scroll', await parent.call('holdFrame', token), screens);
  }
  const { found, moved, sideways, position } = result;
  const [way, end] = screens > 0 ? [sideways ? 'right' : 'down', 'end'] : [sideways ? 'left' : 'up', 'start'];
  if (!found)
    refuse('wrong-control', 'nothing here scrolls: all of it is in view. A pane that does is marked "scrollable".');
  if (!moved) refuse('no-effect', `it is at the ${end} already.`);
  const reached = screens > 0 ? position > 0.999 : position < 0.001;
  return `Scrolled ${way}${where}, to ${reached ? `the ${end}` : `${Math.round(position * 100)}%`}.`;
}

/** Editors and some virtual lists move their content themselves, on the wheel. Says whether this one did. */
async function turnWheel(step: Step, target: ResolvedElement, screens: number): Promise<boolean> {
  const { frame } = target;
  const pane = await frame.call('wheelPane', target.handle);
  if (!pane) return false;
  const spot = await locate(step, { frame, handle: pane.handle }, { passive: true });
  const before = await frame.call('look', pane.handle);
  await step.deliver(() => step.tab.input.wheel(spot, Math.max(-1e6, Math.min(1e6, screens * pane.height))));
  await frame.call('pause', 60);
  return (await step.outcome(() => frame.call('look', pane.handle))) !== before;
}

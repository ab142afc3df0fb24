import type { Frame } from '../../../drivers/types';
import type { Movement } from '../../../page/act/scroll';
import type { ResolvedElement } from '../../../session/session';
import { quote } from '../../../snapshot/format';
import { PagehandError } from '../../../utils/errors';
import { holding, modifiersOf, withKeys } from '../modifiers';
import { locate } from '../pointer';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';

const FAR = 1e6;

export const scroll = defineVerb({
  name: 'scroll',
  summary: 'Scroll by a number of screens; negative is up',
  examples: ['2', '-1', '31 down', '31 "right 2"'],
  takes: { uid: 'optional', value: 'optional', modifiers: 'optional' },
  readOnly: true,
  scrolls: true,
  verified: true,
  run,
});

function parseMovement(value: string): Movement {
  const [, word = '', count] = /^([a-z]*)\s*(.*)$/s.exec(value.trim().toLowerCase().replace('−', '-')) ?? [];
  const size = /^(top|bottom|end)$/.test(word) ? FAR : Number(count || 1);
  const screens = /^(up|left|top)$/.test(word) ? -size : size;
  if (!/^(|up|down|left|right|top|bottom|end)$/.test(word) || !Number.isFinite(screens) || !screens) {
    throw new PagehandError(
      'input',
      `"value" is how many screens to move, such as "1", "-0.5" or "right 2", not ${quote(value)}.`,
    );
  }
  return { screens, sideways: /left|right/.test(word) || undefined };
}

function wayOf({ screens, sideways }: Movement): string {
  return screens > 0 ? (sideways ? 'right' : 'down') : sideways ? 'left' : 'up';
}

async function run(step: Step): Promise<string> {
  const { value = '1', uid } = step.action;
  const movement = parseMovement(value);
  const target = uid === undefined ? undefined : await step.target();
  let frame: Frame = target?.frame ?? step.top;
  let handle = target?.handle ?? null;
  const inner =
    target?.element.role === 'frame' ? await frame.child(await frame.call('frameToken', target.handle)) : undefined;
  if (typeof inner === 'string') refuse('unreachable', `it is out of reach: ${inner}.`);
  if (inner) [frame, handle] = [inner, null];
  await step.begin(frame);
  step.unsettled = true;
  const keys = await modifiersOf(step, frame, false);
  const where = (target ? ` at ${target.label}` : '') + withKeys(keys);
  const scrolled = `Scrolled ${wayOf(movement)}${where}.`;
  if (target && !inner && !keys.length && (await turnWheel(step, target, movement))) return scrolled;
  const wheel = await holding(step, frame, keys, () => frame.call('offerWheel', handle, movement, keys));
  if (wheel === 'moved') return scrolled;
  if (wheel === 'drawn') return `Turned the wheel ${wayOf(movement)}${where}.`;
  if (wheel === 'taken') refuse('no-effect', 'the page took the wheel, and nothing moved. It may be at its end.');
  if (keys.some((key) => key !== 'Shift')) refuse('no-effect', `nothing here answers the wheel${withKeys(keys)}.`);
  if (keys.length) movement.sideways = true;

  let result = await frame.call('scroll', handle, movement);
  // A frame that is as tall as its content scrolls with the page around it.
  while (!result.found && frame.owner) {
    const { frame: parent, token } = frame.owner;
    frame = parent;
    result = await parent.call('scroll', await parent.call('holdFrame', token), movement);
  }
  const { found, moved, sideways, position } = result;
  const { screens } = movement;
  const end = screens > 0 ? 'end' : 'start';
  if (!found) {
    const how = movement.sideways ? ' sideways' : '';
    refuse(
      'wrong-control',
      `nothing here scrolls${how}: all of it is in view. A pane that does is marked "scrollable".`,
    );
  }
  if (!moved) refuse('no-effect', `it is at the ${end} already.`);
  const reached = screens > 0 ? position > 0.999 : position < 0.001;
  return `Scrolled ${wayOf({ screens, sideways })}${where}, to ${reached ? `the ${end}` : `${Math.round(position * 100)}%`}.`;
}

/** Editors and some virtual lists clip their content and move it themselves. Says whether this one did. */
async function turnWheel(step: Step, target: ResolvedElement, movement: Movement): Promise<boolean> {
  const { frame } = target;
  const pane = await frame.call('wheelPane', target.handle, movement);
  if (!pane) return false;
  const spot = await locate(step, { frame, handle: pane.handle }, { passive: true });
  const before = await frame.call('look', pane.handle);
  await step.deliver(() => step.tab.input.wheel(spot, pane.delta));
  await frame.call('pause', 60);
  return (await step.outcome(() => frame.call('look', pane.handle))) !== before;
}

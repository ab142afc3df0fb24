import type { Spot } from '../../../drivers/types';
import type { Point } from '../../../page/dom/geometry';
import { messageOf, PagehandError } from '../../../utils/errors';
import { deliverTo } from '../arrival';
import { locate, pointAt, pointOf, spotInShot } from '../pointer';
import { checkTransfer } from '../secret-input';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';

const MOVES = 8;
/** Libraries start a drag only after a few pixels. */
const FIRST_MOVE = 6;

export const drag = defineVerb({
  name: 'drag',
  summary: 'Drag an element to another',
  examples: ['12 15', '12 --at 200,0'],
  takes: { uid: 'needed', to: 'optional', at: 'optional' },
  run,
});

function between(a: Point, b: Point, part: number): Point {
  return { x: a.x + (b.x - a.x) * part, y: a.y + (b.y - a.y) * part };
}

function shifted(spot: Spot, x: number, y: number): Spot {
  return {
    frame: spot.frame,
    local: { x: spot.local.x + x, y: spot.local.y + y },
    top: { x: spot.top.x + x, y: spot.top.y + y },
  };
}

async function run(step: Step): Promise<string> {
  const { action, session, tab } = step;
  const { input } = tab;
  const at = pointOf(step);
  if (action.to === undefined && !at)
    throw new PagehandError('input', 'drag needs "to", the UID to drop on, and may add "at".');
  const source = await step.target();
  const onto = action.to === undefined ? undefined : await session.resolve(action.to);
  step.facts.to = onto?.element;
  const findEnd = async (): Promise<{ spot: Spot; label: string }> => {
    if (!onto) return spotInShot(step, at as Point);
    await step.begin(onto.frame);
    const spot = await locate(step, onto, { at, passive: true }).catch((error) =>
      refuse('unreachable', `as for ${onto.label}, ${messageOf(error)}`),
    );
    return { spot, label: onto.label + (at ? ` at ${at.x},${at.y}` : '') };
  };

  let { spot: end, label } = await findEnd();
  if (end.frame !== source.frame) await checkTransfer(step, end.frame);
  const start = await locate(step, source);
  const look = (): Promise<string> => source.frame.call('look', source.handle);
  const before = await look();
  await pointAt(step, source, {});
  await deliverTo(
    step,
    source.frame,
    'press',
    async () => {
      await input.hold(start);
      let last: Spot = start;
      try {
        await source.frame.call('pause');
        const [x, y] = [
          Math.sign(end.top.x - start.top.x) * FIRST_MOVE,
          Math.sign(end.top.y - start.top.y) * FIRST_MOVE,
        ];
        for (const times of [1, 2]) await input.move(shifted(start, x * times, y * times));
        // When both ends do not fit on the screen, the page is scrolled with the item in hand.
        if (start.scrolled) end = (await findEnd()).spot;
        for (let move = 1; move <= MOVES; move++) {
          step.signal.throwIfAborted();
          const top = between(start.top, end.top, move / MOVES);
          const near = move < MOVES / 2 ? start : end;
          last = shifted(near, top.x - near.top.x, top.y - near.top.y);
          await input.move(last);
        }
        // Some libraries look at what is under the pointer only on a timer.
        await end.frame.call('pause', 80);
        await input.move(last);
      } finally {
        await input.release(last);
      }
    },
    start.local,
  );
  const refused = await step.outcome(async () => (await source.frame.call('dropRefused')) && (await look()) === before);
  if (refused) refuse('no-effect', `${label} did not take the drop. Drop it on a drop zone or on another item.`);
  return `Dragged ${source.label} to ${label}.`;
}

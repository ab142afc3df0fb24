import type { Spot } from '../../../drivers/types';
import type { Point } from '../../../page/dom/geometry';
import type { ResolvedElement } from '../../../session/session';
import { messageOf, PagehandError } from '../../../utils/errors';
import { abortable, delay } from '../../../utils/waiting';
import { holding, modifiersOf, withKeys } from '../modifiers';
import { locate, pointAt, pointOf, withButtonDown } from '../pointer';
import { checkTransfer } from '../secret-input';
import { shifted } from '../spot';
import { refuse, type Step } from '../step';
import { defineVerb } from '../verb';

const MOVES = 8;
/** Libraries start a drag only after a few pixels. */
const FIRST_MOVE = 6;
/** Each move takes a frame, so a path of many points gets fewer moves between them. */
const PATH_MOVES = 60;
/** Pixels off an item's very middle, which a sortable list takes as neither before nor after it. */
const OFF_MIDDLE = 2;
/** A list that has just made room ignores the pointer for a moment. */
const REST_MS = 50;

export const drag = defineVerb({
  name: 'drag',
  summary: 'Drag an element to another, or draw on it',
  examples: ['12 15', '12 --at 200,0', '12 15 --hold 600', '19 --path "[[20,90],[60,20]]"'],
  takes: { uid: 'needed', to: 'optional', at: 'optional', path: 'optional', hold: 'optional', modifiers: 'optional' },
  run,
});

interface Route {
  /** Where on the source the button goes down, if not just anywhere. */
  grip?: Point | undefined;
  /** The moves, made with the button down. */
  from(start: Spot): AsyncIterable<Spot> | Iterable<Spot>;
  /** Ends the action's line. */
  words: string;
}

async function run(step: Step): Promise<string> {
  const { to, at, path = [], hold } = step.action;
  if (path.length ? path.length < 2 || to || at : !to && !at) {
    throw new PagehandError(
      'input',
      'drag needs either "to", the UID to drop on, or "at", or both; or else a "path" of two points or more.',
    );
  }
  const source = await step.target();
  const { frame } = source;
  const keys = await modifiersOf(step, frame);
  const route = path.length ? along(path) : await toPlace(step, source);
  const look = (): Promise<string> => frame.call('look', source.handle);
  await locate(step, source, { at: route.grip });
  const before = await look();
  const carry = (start: Spot): Promise<void> =>
    withButtonDown(step, start, async (moveTo) => {
      await (hold ? abortable(delay(hold), step.signal) : frame.call('pause'));
      let last = start;
      for await (last of route.from(start)) await moveTo(last);
      // Some libraries look at what is under the pointer only on a timer.
      await last.frame.call('pause', 80);
      await moveTo(last);
    });
  await pointAt(step, source, { at: route.grip }, (start) => holding(step, frame, keys, () => carry(start)));
  const refused = await step.outcome(async () => (await frame.call('dropRefused')) && (await look()) === before);
  if (refused) refuse('no-effect', 'what is there did not take the drop. Drop it on a drop zone or on another item.');
  return `Dragged ${source.label} ${route.words}${withKeys(keys)}.`;
}

/** The points after `start` on the way to `end`, each in the frame of the nearer one. */
function* line(start: Spot, end: Spot, moves: number): Generator<Spot> {
  for (let move = 1; move <= moves; move++) {
    const [near, part] = move < moves / 2 ? [start, move / moves] : [end, move / moves - 1];
    yield shifted(near, (end.top.x - start.top.x) * part, (end.top.y - start.top.y) * part);
  }
}

function along(path: number[][]): Route {
  const [[x = 0, y = 0] = [], ...rest] = path;
  return {
    grip: { x, y },
    *from(start) {
      let last = start;
      for (const [nextX = 0, nextY = 0] of rest) {
        const next = shifted(start, nextX - x, nextY - y);
        yield* line(last, next, Math.min(MOVES, Math.ceil(PATH_MOVES / path.length)));
        last = next;
      }
    },
    words: `along ${path.length} points`,
  };
}

async function toPlace(step: Step, source: ResolvedElement): Promise<Route> {
  const at = pointOf(step);
  const onto = step.action.to ? await step.session.resolve(step.action.to) : undefined;
  step.facts.to = onto?.element;
  const findEnd = async (start: Spot): Promise<Spot> => {
    if (!onto) {
      const box = await source.frame.call('box', source.handle);
      return shifted(start, box.x + (at?.x ?? 0) - start.local.x, box.y + (at?.y ?? 0) - start.local.y);
    }
    await step.begin(onto.frame);
    return locate(step, onto, { at, passive: true }).catch((error) =>
      refuse('unreachable', `as for ${onto.label}, ${messageOf(error)}`),
    );
  };
  // With no `to`, the end is measured from where the source is.
  let end = await findEnd(await locate(step, source));
  if (end.frame !== source.frame) await checkTransfer(step, end.frame);
  const { scrolled } = await locate(step, source);
  return {
    async *from(start) {
      const [x, y] = [Math.sign(end.top.x - start.top.x) * FIRST_MOVE, Math.sign(end.top.y - start.top.y) * FIRST_MOVE];
      for (const times of [1, 2]) yield shifted(start, x * times, y * times);
      // When both ends do not fit on the screen, the page is scrolled with the item in hand.
      if (scrolled && onto) end = await findEnd(start);
      if (at) return yield* line(start, end, MOVES);
      const near = shifted(end, x < 0 ? OFF_MIDDLE : -OFF_MIDDLE, y < 0 ? OFF_MIDDLE : -OFF_MIDDLE);
      yield* line(start, near, MOVES);
      await end.frame.call('pause', REST_MS);
      yield* [near, end];
    },
    words: `to ${[onto?.label, at && `${at.x},${at.y}`].filter(Boolean).join(' at ')}`,
  };
}

import { quote } from '../../../snapshot/format';
import { deliverKey } from '../keyboard';
import { pointAt, withButtonDown } from '../pointer';
import type { Write } from '../special-fields';
import { shifted } from '../spot';
import { refuse } from '../step';

export type Gauge = () => Promise<number>;

/** Up to this many steps, the arrow keys are quick enough. */
const NEAR = 20;
const MOST_KEYS = 1000;
const MOST_MOVES = 10;
const FIRST_MOVE = 24;

/** A slider or a spin button with a role. Gives what there is to add to the outcome. */
export async function fillStepper(write: Write, value: string): Promise<string> {
  const { step, frame, field } = write;
  const state = () => frame.call('field', field.handle);
  const [from, wanted] = [Number(field.value), numberFor(write, value)];
  // Handles that cross push each other, or change places.
  const passed = (await frame.call('neighboursOf', field.handle)).find((at) => (at - from) * (wanted - at) > 0);
  if (passed !== undefined)
    refuse('rejected', `it would pass its other handle, which is at ${passed}. Move that one first.`);
  await slideTo(write, wanted, async () => Number((await state()).value));
  const shown = (await step.afterwards(state))?.valueText;
  return shown && Number(shown) !== wanted ? `; it now shows ${step.quote(shown)}` : '';
}

function numberFor({ field }: Write, value: string): number {
  const wanted = Number(value);
  const [least, most] = field.bounds;
  if (!value.trim() || !(wanted >= (least ?? -Infinity) && wanted <= (most ?? Infinity)))
    refuse('rejected', `it takes a number${field.limits && ` (${field.limits})`}, not ${quote(value)}.`);
  return wanted;
}

/** If it cannot take that value, it is put back to `start`. */
export async function slideTo(write: Write, wanted: number, read: Gauge, start?: number): Promise<void> {
  const was = start ?? (await read());
  const reached = await slide(write, wanted, read);
  if (!differ(reached, wanted)) return;
  if (Number.isNaN(reached))
    refuse('no-effect', `it was moved from ${was}, and now shows no number. Take a snapshot to see its value.`);
  const now = await slide(write, was, read);
  const left = differ(now, was) ? `It was ${was}, and is left at ${now}` : `It is at ${was}, as before`;
  refuse('rejected', `it stopped at ${reached}, and cannot be set to ${wanted}. ${left}. Give a value that it takes.`, {
    holds: String(now),
  });
}

/** A value that cannot be read differs from any. */
function differ(one: number, other: number): boolean {
  return !(Math.abs(one - other) <= 1e-9);
}

/** Gives where it got to. */
async function slide(write: Write, wanted: number, read: Gauge): Promise<number> {
  const { step, frame, field } = write;
  let now = await read();
  let presses = 0;
  const left = (): number => (Math.abs(wanted - now) > 1e-9 ? wanted - now : 0);
  /** Gives how far the key moved it. */
  const press = async (key: string): Promise<number> => {
    const before = now;
    await deliverKey(step, frame, key);
    presses++;
    now = await read();
    if (now === before) now = await frame.call('pause').then(read);
    return now - before;
  };
  /** Presses for as long as another step of that size brings it nearer. */
  const approach = async (keys: string[], size: number): Promise<void> => {
    for (let last = size; last && Math.abs(left()) > Math.abs(last) / 2 && presses < MOST_KEYS; )
      last = await press(keys[Number(left() * size > 0)] as string);
  };

  let arrows: string[] = [];
  /** What the second of those keys adds. */
  let unit = 0;
  for (const pair of [
    ['ArrowLeft', 'ArrowRight'],
    ['ArrowDown', 'ArrowUp'],
  ]) {
    // At one end, only one of the two moves it; and which that is depends on the direction of writing.
    for (const way of left() > 0 ? [1, 0] : [0, 1]) {
      if (!unit && left()) [arrows, unit] = [pair, (await press(pair[way] as string)) * (way || -1)];
    }
  }
  const isFar = (): boolean => Math.abs(left()) > Math.abs(unit) * NEAR;
  if (isFar() && field.type !== 'spinbutton') {
    await dragThumb(write, read, wanted);
    now = await read();
    await frame.call('focus', field.handle);
  }
  if (isFar()) await approach(['PageDown', 'PageUp'], Math.abs(unit));
  await approach(arrows, unit);
  return (await step.outcome(read)) ?? now;
}

/** Learns the scale from the first move, and corrects itself with the button still down. With no `wanted`, only nudges. */
export async function dragThumb({ step, frame, field }: Write, read: Gauge, wanted?: number): Promise<void> {
  const { vertical, ahead } = await frame.call('trackOf', field.handle);
  await pointAt(step, { frame, handle: field.handle }, {}, (start) =>
    withButtonDown(step, start, async (moveTo) => {
      const readAt = async (offset: number): Promise<number> => {
        await moveTo(vertical ? shifted(start, 0, offset) : shifted(start, offset, 0));
        return frame.call('pause').then(read);
      };
      const first = await readAt(0);
      let offset = ahead * FIRST_MOVE;
      for (let moves = 0; moves < MOST_MOVES; moves++) {
        const now = await readAt(offset);
        if (now === wanted || (wanted === undefined && now !== first)) break;
        const next = now === first ? offset * 2 : (offset * ((wanted as number) - first)) / (now - first);
        if (Math.abs(next - offset) < 0.2 || Math.abs(next) > 4000) break;
        offset = next;
      }
    }),
  );
}

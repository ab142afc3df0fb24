// A slider with no role keeps its value in a script. What a person reads is the number near it that moves with it.

import type { Readout } from '../../../page/act/readout';
import type { Point } from '../../../page/dom/geometry';
import type { ResolvedElement } from '../../../session/session';
import { quote } from '../../../snapshot/format';
import { deliverKey } from '../keyboard';
import { locate } from '../pointer';
import type { Write } from '../special-fields';
import { refuse, type Step } from '../step';
import { decimalMarkOf, readNumber } from './numerals';
import { dragThumb, slideTo } from './slider';

/** Gives what there is to add to the outcome. */
export async function fillPlainSlider(
  step: Step,
  { frame }: ResolvedElement,
  thumbs: number[],
  value: string,
): Promise<string> {
  const [handle = 0, second] = thumbs;
  if (second) refuse('ambiguous', `it has ${thumbs.length} handles. Give the UID of one.`);
  const write = { step, frame, field: await frame.call('field', handle) };
  const asked = value.trim();
  if (Number.isNaN(readNumber(asked, '.'))) refuse('rejected', `it takes a number, not ${quote(value)}.`);
  await locate(step, { frame, handle });
  await frame.call('focus', handle);
  const numbers = (): Promise<Record<string, Readout>> => frame.call('numbersNear', handle);
  const [before, home] = [await numbers(), await frame.call('box', handle)];
  const moved = async (): Promise<string | undefined> => {
    const now = await numbers();
    return Object.keys(now).find((place) => place in before && now[place]?.written !== before[place]?.written);
  };
  let place: string | undefined;
  for (const key of ['ArrowRight', 'ArrowLeft']) {
    if (place) break;
    await deliverKey(step, frame, key);
    place = await frame.call('pause').then(moved);
  }
  if (!place) await dragThumb(write, async () => Number(Boolean(await moved())));
  place ??= await step.outcome(moved);
  if (!place) return giveUp(write, home);

  const { written: first, all, isMoney } = before[place] as Readout;
  const shown = async (): Promise<string> => (await numbers())[place]?.written ?? '';
  const mark = decimalMarkOf({ shown: [first, await shown(), ...all], asked, isMoney, language: write.field.language });
  const read = async (): Promise<number> => readNumber(await shown(), mark);
  await slideTo(write, readNumber(asked, mark), read, readNumber(first, mark));
  const now = (await step.afterwards(shown)) ?? asked;
  return now === asked ? '' : `; it now shows ${step.quote(now)}`;
}

/** Takes back the moves that tried it. */
async function giveUp(write: Write, home: Point): Promise<never> {
  const { step, frame, field } = write;
  const away = async (): Promise<number> => {
    const { x, y } = await frame.call('box', field.handle);
    return Math.round(x - home.x + y - home.y);
  };
  if (await away()) await dragThumb(write, away, 0);
  const left = (await step.outcome(away)) ? 'Trying it has moved its handle' : 'Its handle is back where it was';
  return refuse(
    'no-effect',
    `no number near it moved with it, so its value cannot be read. ${left}. Use drag with "at".`,
  );
}

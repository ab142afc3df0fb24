// A slider with no role keeps its value in a script. What a person reads is the number near it that moves with it.
import type { ResolvedElement } from '../../../session/session';
import { deliverKey } from '../keyboard';
import { locate } from '../pointer';
import { refuse, type Step } from '../step';
import { dragThumb, numberFor, slideTo } from './slider';

export async function fillPlainSlider(
  step: Step,
  { frame }: ResolvedElement,
  thumbs: number[],
  value: string,
): Promise<void> {
  const [handle = 0, second] = thumbs;
  if (second) refuse('ambiguous', `it has ${thumbs.length} handles. Give the UID of one.`);
  const write = { step, frame, field: await frame.call('field', handle) };
  const wanted = numberFor(write, value);
  await locate(step, { frame, handle });
  await frame.call('focus', handle);
  const numbers = (): Promise<Record<string, number>> => frame.call('numbersNear', handle);
  const before = await numbers();
  const moved = async (): Promise<string | undefined> => {
    const now = await numbers();
    return Object.keys(now).find((place) => place in before && now[place] !== before[place]);
  };
  let place: string | undefined;
  for (const key of ['ArrowRight', 'ArrowLeft']) {
    if (place) break;
    await deliverKey(step, frame, key);
    place = await frame.call('pause').then(moved);
  }
  if (!place) await dragThumb(write, async () => Number(Boolean(await moved())));
  place ??= await step.outcome(moved);
  if (!place) refuse('no-effect', 'no number near it moved with it, so its value cannot be read. Use drag with "at".');
  await slideTo(write, wanted, async () => (await numbers())[place] ?? Number.NaN);
}

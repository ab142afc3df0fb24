// Finds a point of a screenshot on the page. A script tag takes none, so this loads at first use.
import type { Spot } from '../../drivers/types';
import type { Point } from '../../page/dom/geometry';
import type { Shot } from '../../session/session';
import { extra } from '../extras';
import { refuse, type Step } from './step';

/** The spot for `at`, and the name of what is there. */
export async function spotInShot(
  step: Step,
  { top, clip, scale }: Shot,
  at: Point,
): Promise<{ spot: Spot; label: string }> {
  const [x, y] = [at.x / scale, at.y / scale];
  if (x < 0 || y < 0 || x > clip.width || y > clip.height)
    refuse('unreachable', '"at" lies outside the latest screenshot.');
  await step.begin(top);
  const point = await extra(top, 'showPoint', { x: clip.x + x, y: clip.y + y });
  const hit = await top.call('elementAt', point);
  if (hit?.frame !== undefined) await step.clearInside(top, hit.frame);
  const label = hit ? await step.describe({ frame: top, handle: hit.handle }) : 'the page';
  return { spot: { frame: top, local: point, top: point }, label: `${label} at ${at.x},${at.y}` };
}

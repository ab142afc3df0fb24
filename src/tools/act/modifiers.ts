import type { Frame } from '../../drivers/types';
import { type Modifier, parseModifiers } from '../../page/act/keys';
import type { Step } from './step';

/** The action's `modifiers`. With `adding`, Control means the key that adds to a selection, which on macOS is Meta. */
export async function modifiersOf(step: Step, frame: Frame, adding = true): Promise<Modifier[]> {
  const keys = parseModifiers(step.action.modifiers ?? '');
  const swapped = adding && keys.includes('Control') && !keys.includes('Meta') && (await frame.call('isMac'));
  return swapped ? keys.map((key) => (key === 'Control' ? 'Meta' : key)) : keys;
}

/** Keeps the keys down while `input` runs. */
export async function holding<Value>(
  { tab }: Step,
  frame: Frame,
  keys: Modifier[],
  input: () => Promise<Value>,
): Promise<Value> {
  if (!keys.length) return input();
  try {
    await tab.input.holdKeys(frame, keys);
    return await input();
  } finally {
    // A page that has gone, or that a dialog blocks, cannot hear of it.
    await tab.input.holdKeys(frame, []).catch(() => undefined);
  }
}

/** For the action's line. */
export function withKeys(keys: Modifier[]): string {
  return keys.length ? ` with ${keys.join('+')}` : '';
}

import type { Frame } from '../../drivers/types';
import { type KeyStroke, onMac, parseKey, strokeFor, withCommand } from '../../page/act/keys';
import type { Handle } from '../../session/uids';
import { PagehandError } from '../../utils/errors';
import { clickOn, locate } from './pointer';
import type { Field } from './special-fields';
import { refuse, type Step } from './step';

/** Beyond this many characters, all but the last go in at once, as a paste would. */
const MOST_TYPED = 120;

export function charactersOf(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

/** The element that would get keys now, in whichever frame. */
export async function focused(step: Step): Promise<Handle> {
  for (let frame = step.top; ; ) {
    await step.begin(frame);
    const { handle, frame: token } = await frame.call('focused');
    const child = token === undefined ? undefined : await frame.child(token);
    if (child === undefined) return { frame, handle };
    if (typeof child === 'string') refuse('unreachable', `the focus is in a frame that is out of reach: ${child}.`);
    frame = child;
  }
}

/** Focuses an element that a person could reach, by a click if it takes the focus no other way. */
export async function focusOn(step: Step, target: Handle, field: Field): Promise<void> {
  const { frame } = target;
  if (await frame.call('hasFocus', field.handle)) return;
  // What a person reaches of a terminal is its screen.
  const screen = field.sink && field.multiline ? await frame.call('holder', field.handle) : null;
  const shown = screen ? { frame, handle: screen } : target;
  await locate(step, shown);
  step.unsettled = true;
  if (!(await frame.call('focus', field.handle))) await clickOn(step, shown);
}

/** Types text key by key. A line break is entered as text, as Enter would send many a form. */
export async function typeText(step: Step, frame: Frame, text: string): Promise<void> {
  const { input } = step.tab;
  if (step.confidential) return typeSecret(step, frame, text);
  const cut = text.length > MOST_TYPED ? text.length - (charactersOf(text.slice(-20)).at(-1)?.length ?? 0) : 0;
  if (cut) await input.insertText(frame, text.slice(0, cut));
  for (const piece of text.slice(cut).split(/([\n\t]+)/)) {
    step.signal.throwIfAborted();
    if (/^[\n\t]/.test(piece)) await input.insertText(frame, piece);
    else if (piece) await input.keys(frame, charactersOf(piece).map(strokeFor), step.signal);
  }
}

/** Keys go to whichever frame has the focus, and another site's frame can take that at any moment. */
export async function checkFocus(step: Step, frame: Frame): Promise<void> {
  if (step.confidential && (await focused(step)).frame !== frame)
    throw new PagehandError('forbidden', 'another frame took the focus, so the secret was not typed. Tell the user.');
}

async function typeSecret(step: Step, frame: Frame, text: string): Promise<void> {
  const { input } = step.tab;
  for (const piece of text.length > MOST_TYPED ? [text] : charactersOf(text)) {
    step.signal.throwIfAborted();
    await checkFocus(step, frame);
    await (/^[^\n\t]$/.test(piece) ? input.keys(frame, [strokeFor(piece)]) : input.insertText(frame, piece));
  }
}

/** The stroke as the browser's platform has it. In a `terminal`, Control is Control everywhere. */
export async function forPlatform(frame: Frame, stroke: KeyStroke, terminal = false): Promise<KeyStroke> {
  if (!stroke.modifiers.some((key) => key !== 'Shift')) return stroke;
  if (await frame.call('isMac')) return withCommand(terminal ? stroke : onMac(stroke));
  return stroke.modifiers.includes('Meta') ? withCommand(stroke) : stroke;
}

export async function pressKey(step: Step, frame: Frame, key: string): Promise<void> {
  await step.tab.input.keys(frame, [await forPlatform(frame, parseKey(key))], step.signal);
}

/** `pressKey` as an input of its own, which may take the page away. */
export function deliverKey(step: Step, frame: Frame, key: string): Promise<boolean> {
  return step.deliver(() => pressKey(step, frame, key));
}

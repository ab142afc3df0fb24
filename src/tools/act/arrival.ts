import type { Frame } from '../../drivers/types';
import type { InputDetails, InputKind } from '../../page/act/arrival';
import { refuse, type Step } from './step';

/** Ends an action's line when its element went away before it could be read. */
export const NOT_READ_BACK = '; the page moved on, so it is not known whether it took the value';

export function notArrived(): never {
  return refuse(
    'interrupted',
    "the page got no event of it. One of the browser's own prompts (sign-in, passkey, print) may be taking all input: ask the user to answer it, or navigate to reload.",
  );
}

/** As `step.deliver`, and refuses if the document heard nothing of the input. */
export async function deliverTo(
  step: Step,
  frame: Frame,
  kind: InputKind,
  input: () => Promise<unknown>,
  details: InputDetails = {},
): Promise<boolean> {
  await frame.call('expectInput', kind, details);
  const entered = await step.deliver(input);
  if (entered && (await step.afterwards(() => frame.call('inputArrived'))) === false) notArrived();
  return entered;
}

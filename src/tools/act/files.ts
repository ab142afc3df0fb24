// Hands files to a page. A script tag has none to give, so this loads at first use.
import type { ResolvedElement } from '../../session/session';
import type { Handle } from '../../session/uids';
import { quote } from '../../snapshot/format';
import { hasCode } from '../../utils/errors';
import { extra } from '../extras';
import { clickOn, locate } from './pointer';
import { checkEnabled, refuse, type Step } from './step';

/** `given` are the paths as the model wrote them, and `paths` the real ones. Gives the action's line. */
export async function giveFiles(
  step: Step,
  target: ResolvedElement,
  given: string[],
  paths: string[],
): Promise<string> {
  const { tab } = step;
  const { frame } = target;
  const field = await frame.call('field', target.handle);
  checkEnabled(field);
  await frame.call('touch', target.handle, true);
  const names = given.map((path) => quote(path.split(/[\\/]/).at(-1) as string)).join(', ');
  const dropped = `Dropped ${names} on ${target.label}.`;
  if (field.kind === 'file') {
    if (paths.length > 1 && !field.multiline) refuse('rejected', 'it takes one file at a time.');
    await step.deliver(() => tab.upload(paths, { frame, input: field.handle }));
  } else if (target.element.role === 'dropzone' && (await drop(step, target, paths))) return dropped;
  else {
    let clicked = false;
    const open = async (): Promise<void> => {
      await clickOn(step, target);
      clicked = true;
    };
    try {
      await tab.upload(paths, { open });
    } catch (error) {
      // A drop zone that the document serves has nothing to mark it.
      if (clicked && hasCode(error, 'refused') && (await step.afterwards(() => drop(step, target, paths))))
        return dropped;
      throw error;
    }
  }
  step.unsettled = true;
  return `Uploaded ${names} through ${target.label}.`;
}

/** False if the page takes no files there. */
async function drop(step: Step, target: Handle, paths: string[]): Promise<boolean> {
  const spot = await locate(step, target);
  if (!(await extra(target.frame, 'takesFiles', spot.local))) return false;
  await step.deliver(() => step.tab.upload(paths, { drop: spot }));
  if ((await step.outcome(() => extra(target.frame, 'gotFiles'))) === false)
    refuse('no-effect', 'it did not take the drop. It may want another kind of file.');
  return true;
}

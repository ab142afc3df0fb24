import type { Handle } from '../../../session/uids';
import { quote } from '../../../snapshot/format';
import { hasCode, PagehandError } from '../../../utils/errors';
import { extra } from '../../extras';
import { clickOn, locate } from '../pointer';
import { DISABLED, refuse, type Step } from '../step';
import { defineVerb } from '../verb';

export const upload = defineVerb({
  name: 'upload',
  takes: { uid: 'needed', value: 'needed' },
  phrase: 'upload through',
  value: 'data',
  verified: true,
  run,
});

async function run(step: Step): Promise<string> {
  const { tab, session } = step;
  const given = step
    .value("the file's path; several go on separate lines")
    .split('\n')
    .map((path) => path.trim())
    .filter(Boolean);
  const target = await step.target();
  const { frame } = target;
  const { resolveFile } = session.options;
  if (!resolveFile)
    throw new PagehandError('unsupported', 'files on disk cannot be read from here. Ask the user to choose the file.');
  if (!given.length) throw new PagehandError('input', 'upload needs a "value": the file\'s path.');
  const paths = await Promise.all(given.map(resolveFile));
  const field = await frame.call('field', target.handle);
  if (field.disabled) refuse('disabled', DISABLED);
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

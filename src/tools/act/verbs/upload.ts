import { quote } from '../../../snapshot/format';
import { PagehandError } from '../../../utils/errors';
import { clickOn, locate } from '../pointer';
import { DISABLED, refuse, type Step } from '../step';
import { defineVerb } from '../verb';

export const upload = defineVerb({
  name: 'upload',
  summary: 'Give a file to a file input or a drop zone',
  examples: ['21 receipt.pdf'],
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
  if (field.kind === 'file') {
    if (paths.length > 1 && !field.multiline) refuse('rejected', 'it takes one file at a time.');
    await step.deliver(() => tab.upload(paths, { frame, input: field.handle }));
  } else if (target.element.role === 'dropzone') {
    const drop = await locate(step, target);
    await step.deliver(() => tab.upload(paths, { drop }));
  } else await tab.upload(paths, { open: () => clickOn(step, target) });
  step.unsettled = true;
  return `Uploaded ${given.map((path) => quote(path.split(/[\\/]/).at(-1) as string)).join(', ')} through ${target.label}.`;
}

import { PagehandError } from '../../../utils/errors';
import type { Step } from '../step';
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
  const given = step
    .value("the file's path; several go on separate lines")
    .split('\n')
    .map((path) => path.trim())
    .filter(Boolean);
  const target = await step.target();
  const { resolveFile } = step.session.options;
  if (!resolveFile)
    throw new PagehandError('unsupported', 'files on disk cannot be read from here. Ask the user to choose the file.');
  if (!given.length) throw new PagehandError('input', 'upload needs a "value": the file\'s path.');
  const paths = await Promise.all(given.map(resolveFile));
  return (await import('../files')).giveFiles(step, target, given, paths);
}

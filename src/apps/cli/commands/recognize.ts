import { Command } from 'commander';
import type { VisionFlags } from '../../../node/settings/vision';
import { printable } from '../printable';
import { addVisionFlags } from '../vision-flags';

export const recognize = addVisionFlags(
  new Command('recognize')
    .description('Print what an image shows or says')
    .argument('<image>', 'a file or an address')
    .option('--question <text>', 'what to find out, with a vision model')
    .option('--json', 'print {kind, text, marked?}'),
).action(async (image: string, flags: VisionFlags & { question?: string; json?: boolean }) => {
  const [{ recognizeImage }, { visionOptions }] = await Promise.all([
    import('../../library/recognize'),
    import('../../../node/settings/vision'),
  ]);
  const recognition = await recognizeImage(image, { ...visionOptions(flags), question: flags.question });
  if (flags.json) return console.log(JSON.stringify(recognition));
  if (recognition.text) console.log(printable(recognition.text));
  const unsure = recognition.marked?.match(/\S+(?=\(\?\))/g);
  if (unsure) console.error(`May be misread: ${printable(unsure.join(' '))}`);
  if (recognition.kind === 'text') {
    console.error(
      `${recognition.text ? 'Read text only' : 'Found no text'}. Add --vision-model to have the image described or a question answered.`,
    );
  }
});

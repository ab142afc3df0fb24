import type { Command } from 'commander';
import type { VisionFlags } from '../../node/settings/vision';

/** The flags that `visionOptions` reads. */
export function addVisionFlags(command: Command): Command {
  return command
    .option(
      '--vision-model <name>',
      'describes images; without one only their text is read (env: PAGEHAND_VISION_MODEL)',
    )
    .option('--vision-base-url <url>', "the vision model's endpoint; its key, if any, is in PAGEHAND_VISION_API_KEY")
    .hook('preAction', () => {
      const { visionModel, visionBaseUrl } = command.opts<VisionFlags>();
      if (visionBaseUrl && !visionModel && !process.env.PAGEHAND_VISION_MODEL) {
        command.error('error: --vision-base-url needs --vision-model too');
      }
    });
}

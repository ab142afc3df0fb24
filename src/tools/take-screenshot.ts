import * as z from 'zod/mini';
import { defineTool } from './tool';

export const takeScreenshot = defineTool({
  name: 'take_screenshot',
  description: 'Capture the viewport or an element when looks matter. Snapshots cost less.',
  input: z.object({
    uid: z.optional(z.int()),
    fullPage: z.optional(z.boolean()),
    labels: z.optional(z.boolean().check(z.describe('Draw UIDs'))),
  }),
  readOnly: true,
  needsBrowser: true,
  run: async (input, context) => (await import('./pictures/screenshot')).screenshot(input, context),
});

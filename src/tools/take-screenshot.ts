import * as z from 'zod/mini';
import { defineTool } from './tool';

export const takeScreenshot = defineTool({
  name: 'take_screenshot',
  description: 'Get a picture of the viewport or one element, for when looks matter. Snapshots cost less.',
  input: z.object({
    uid: z.optional(z.int()),
    fullPage: z.optional(z.boolean()),
    labels: z.optional(z.boolean().check(z.describe('Draw UIDs on it'))),
  }),
  readOnly: true,
  needsBrowser: true,
  run: async (input, context) => (await import('./pictures/screenshot')).screenshot(input, context),
});

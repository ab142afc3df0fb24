import * as z from 'zod/mini';
import { defineTool } from './tool';

export const recognizeImage = defineTool({
  name: 'recognize_image',
  description: 'Say what an image, canvas or chart shows or says.',
  input: z.object({
    uid: z.optional(z.int()),
    imageUrl: z.optional(z.string().check(z.maxLength(20_000))),
    question: z.optional(z.string().check(z.maxLength(4000))),
  }),
  readOnly: true,
  run: async (input, context) => (await import('./pictures/recognize')).recognize(input, context),
});

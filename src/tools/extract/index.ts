import * as z from 'zod/mini';
import { defineTool } from '../tool';

const input = z.object({
  uid: z.optional(z.int().check(z.describe('In or around it'))),
  format: z.optional(z.enum(['markdown', 'csv', 'json'])),
  // A UID is taken too. Only the reply that found no Next control says so, which keeps the schema flat.
  next: z.optional(
    z
      .union([z.boolean(), z.int()])
      .check(z.meta({ anyOf: undefined, type: 'boolean', description: 'Follow Next or endless scroll' })),
  ),
  maxPages: z.optional(z.int().check(z.gte(1), z.lte(1000))),
});

export type ExtractInput = z.output<typeof input>;

export const extract = defineTool({
  name: 'extract',
  description: "Get the main table or list as rows, an article as Markdown, or an editor's text.",
  input,
  step: ({ uid, next, ...rest }) =>
    typeof next === 'number'
      ? { do: 'extract', uid, next, with: rest }
      : { do: 'extract', uid, with: { ...rest, next } },
  run: async (given, context) => (await import('./run')).run(given, context),
});

import * as z from 'zod/mini';
import type { Reply } from '../session/reply';
import { defineTool } from './tool';

export const pageTool = defineTool({
  name: 'page_tool',
  description: 'Call a WebMCP tool that the snapshot names. With no name, list their schemas.',
  input: z.object({ name: z.optional(z.string()), input: z.optional(z.string().check(z.describe('JSON'))) }),
  optIn: 'dev',
  navigates: true,
  step: async ({ name }) => (name ? { do: 'page_tool' } : undefined),
  run: async (input, context): Promise<Reply> => (await import('./dev/page-tool')).callPageTool(input, context),
});

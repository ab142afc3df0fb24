import type { Tool } from 'ai';
import type { ToolResult, Tools } from '../../tools/tool';

/** The tools for the AI SDK. A step's result has all of a reply; the model is sent only its text and image. */
export function aiTools(tools: Tools): Record<string, Tool<unknown, ToolResult>> {
  const entries = tools.list().map(({ name, description, inputSchema }): [string, Tool<unknown, ToolResult>] => [
    name,
    {
      description,
      // A Standard Schema, which spares loading the SDK. It lets all through: a tool repairs and checks its own input.
      inputSchema: {
        '~standard': {
          version: 1,
          vendor: 'pagehand',
          validate: (value: unknown) => ({ value }),
          jsonSchema: { input: () => structuredClone(inputSchema), output: () => structuredClone(inputSchema) },
        },
      },
      execute: (input, { abortSignal }) => tools.call(name, input, abortSignal && { signal: abortSignal }),
      toModelOutput({ output: { text, image, isError } }) {
        if (!image) return { type: isError ? 'error-text' : 'text', value: text };
        return {
          type: 'content',
          value: [
            { type: 'text', text },
            { type: 'image-data', ...image },
          ],
        };
      },
    },
  ]);
  return Object.fromEntries(entries);
}

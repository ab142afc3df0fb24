import { createOpenAI } from '@ai-sdk/openai';
import { wrapLanguageModel } from 'ai';
import type { Model } from '../types';
import type { Endpoint } from './endpoint';

/** OpenAI's Responses API, the only one on which its newest models call tools. */
export function responsesModel(
  { baseURL, name, apiKey = '' }: Endpoint,
  settings: { fetch: typeof fetch; headers?: Record<string, string> },
): Model {
  return wrapLanguageModel({
    model: createOpenAI({ ...settings, baseURL, apiKey }).responses(name),
    middleware: {
      specificationVersion: 'v3',
      transformParams: async ({ params }) => ({
        ...params,
        // Left unsaid, `strict` makes every optional argument required.
        tools: params.tools?.map((tool) => ({ ...tool, strict: false })),
        // The API would keep each page for 30 days. Unstored, reasoning travels in the conversation, sealed.
        providerOptions: { openai: { store: false } },
      }),
    },
  });
}

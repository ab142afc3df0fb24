// What OpenAI-compatible services need beyond OpenAI's own protocol.
import { createOpenAICompatible, type MetadataExtractor } from '@ai-sdk/openai-compatible';
import type { JSONValue } from 'ai';
import type { Model } from '../types';
import { cachePoints } from './cache';
import type { Endpoint } from './endpoint';

/** A message of OpenAI's Chat Completions, with the fields that other services add. */
export interface ChatMessage {
  role: string;
  content: string | null | { text?: string; image_url?: { url: string }; cache_control?: object }[];
  reasoning_content?: string;
  reasoning_details?: unknown;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

type Detail = Record<string, JSONValue>;

/** OpenRouter streams its signed reasoning in pieces, and wants it back whole on the assistant's message. */
const reasoningDetails: MetadataExtractor = {
  async extractMetadata({ parsedBody }) {
    const { choices } = parsedBody as { choices?: { message?: { reasoning_details?: Detail[] } }[] };
    const details = choices?.[0]?.message?.reasoning_details;
    return details?.length ? { openaiCompatible: { reasoning_details: details } } : undefined;
  },
  createStreamExtractor() {
    const details: Detail[] = [];
    return {
      processChunk(chunk) {
        const { choices } = chunk as { choices?: { delta?: { reasoning_details?: Detail[] } }[] };
        for (const piece of choices?.[0]?.delta?.reasoning_details ?? []) {
          const last = details.at(-1);
          const key = piece.type === 'reasoning.summary' ? 'summary' : 'text';
          if (!last || last.type !== piece.type || last.index !== piece.index || 'data' in piece) details.push(piece);
          else
            Object.assign(last, piece, {
              [key]: `${last[key] ?? ''}${piece[key] ?? ''}`,
              signature: piece.signature || last.signature,
            });
        }
      },
      buildMetadata: () => (details.length ? { openaiCompatible: { reasoning_details: details } } : undefined),
    };
  },
};

function withReasoning(messages: ChatMessage[], { provider }: Endpoint): ChatMessage[] {
  const thinking = provider === 'deepseek' || messages.some((message) => message.reasoning_content);
  return messages.map((message) => {
    if (message.reasoning_details) return { ...message, reasoning_content: undefined };
    // DeepSeek refuses a turn without the field, even one in which it did not think.
    return thinking && message.role === 'assistant' ? { reasoning_content: '', ...message } : message;
  });
}

/** Claude caches nothing unless it is asked to, through OpenRouter too. */
function withCacheMarks(messages: ChatMessage[]): ChatMessage[] {
  const points = [0, ...cachePoints(messages, ({ content }) => Boolean(content))];
  return messages.map((message, index) => {
    if (!points.includes(index) || !message.content) return message;
    const parts: object[] =
      typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;
    return { ...message, content: parts.with(-1, { ...parts.at(-1), cache_control: { type: 'ephemeral' } }) };
  });
}

export function compatibleModel(
  endpoint: Endpoint,
  settings: { fetch: typeof fetch; headers?: Record<string, string> },
): Model {
  const { provider, name, baseURL, apiKey } = endpoint;
  const asksForCache =
    /^~?anthropic\//.test(name) && (provider === 'openrouter' || baseURL.startsWith('https://openrouter.ai/'));
  return createOpenAICompatible({
    ...settings,
    name: 'compatible',
    baseURL,
    apiKey,
    includeUsage: true,
    metadataExtractor: reasoningDetails,
    supportedUrls: () => ({ 'image/*': [/^https?:\/\//] }),
    transformRequestBody(body) {
      const messages = withReasoning(body.messages, endpoint);
      return { ...body, messages: asksForCache ? withCacheMarks(messages) : messages };
    },
  })(name);
}

import type { AssistantModelMessage, ToolCallPart } from 'ai';
import { repairArguments, type Schema } from '../../tools/repair-arguments';
import { promptTokens } from '../history/fold';
import type { Usage } from '../types';
import { jsonIn, readArguments } from './arguments';
import type { RawReply, Request } from './request';
import { readWrittenCalls } from './text-protocol';

export interface Call {
  id: string;
  name: string;
  /** Undefined if the arguments are past repair. */
  input: Record<string, unknown> | undefined;
}

export interface Reply {
  /** What goes back to the model in later requests. */
  message: AssistantModelMessage;
  text: string;
  calls: Call[];
  usage: Usage;
}

/** Local servers often leave a model's thinking in its text. */
export const THINKING = /^\s*<think>[\s\S]*?(<\/think>|$)/;

function usageOf({ usage, parts }: RawReply, { system, tools, messages }: Request): Usage {
  const prompt = usage.inputTokens || promptTokens([system, tools, messages]);
  const completion = usage.outputTokens ?? promptTokens(parts);
  // DeepSeek has a field of its own.
  const cachedTokens = usage.inputTokenDetails.cacheReadTokens || Number(usage.raw?.prompt_cache_hit_tokens ?? 0);
  return {
    promptTokens: prompt,
    completionTokens: completion,
    totalTokens: prompt + completion,
    cachedTokens,
    ...(!usage.inputTokens && { estimated: true }),
  };
}

/** Finds the calls in a reply, native or written out, and repairs them. */
export function readReply(raw: RawReply, request: Request): Reply {
  let { parts } = raw;
  let text = parts
    .map((part) => (part.type === 'text' ? part.text : ''))
    .join('')
    .replace(THINKING, '');
  if (!parts.some((part) => part.type === 'tool-call')) {
    // Also with native calling: a server that fails to parse a call passes it on as text.
    const written = readWrittenCalls(text, request.tools);
    if (written.calls.length) {
      text = written.text;
      parts = [
        ...parts.filter((part) => part.type === 'reasoning'),
        { type: 'text', text: text.trim() },
        ...written.calls.map(
          ({ name, input }): ToolCallPart => ({ type: 'tool-call', toolCallId: '', toolName: name, input }),
        ),
      ];
    }
  }

  const used = new Set(
    request.messages.flatMap(({ role, content }) =>
      role === 'tool' ? content.map((part) => 'toolCallId' in part && part.toolCallId) : [],
    ),
  );
  const calls: Call[] = [];
  const content = parts
    .filter((part) => part.type !== 'text' || part.text.trim())
    .map((part) => {
      if (part.type !== 'tool-call') return part;
      // Some servers give every call the same id.
      const id =
        part.toolCallId && !used.has(part.toolCallId)
          ? part.toolCallId
          : `call_${Math.random().toString(36).slice(2, 12)}`;
      used.add(id);
      const name = part.toolName.replace(/^functions\./, '');
      const schema = request.tools.find((tool) => tool.name === name)?.inputSchema;
      const given = name ? readArguments(part.input) : undefined;
      const input = repairArguments(given, schema as Schema, (text) => jsonIn(text).at(-1)) as Call['input'];
      calls.push({ id, name: name || 'unreadable', input });
      // The SDK files Gemini's signature under the endpoint's name, but looks for it under Google's.
      const google = part.providerOptions?.compatible;
      return {
        ...part,
        toolCallId: id,
        toolName: name.replace(/[^\w-]/g, '_') || 'unreadable',
        input: input ?? {},
        ...(google && { providerOptions: { google } }),
      };
    });
  return {
    message: { role: 'assistant', content, providerOptions: raw.providerOptions },
    text: text.trim(),
    calls,
    usage: usageOf(raw, request),
  };
}

import {
  type AssistantModelMessage,
  jsonSchema,
  type LanguageModelUsage,
  type ModelMessage,
  streamText,
  tool,
} from 'ai';
import type { ToolSpec } from '../../tools/tool';
import { abortable } from '../../utils/waiting';
import type { Model } from '../types';
import { cachePoints } from './cache';
import { Fault } from './faults';

export interface Request {
  system: string;
  messages: ModelMessage[];
  tools: ToolSpec[];
  signal: AbortSignal;
  onText?(delta: string): void;
  onReasoning?(delta: string): void;
}

export interface RequestSettings {
  temperature?: number;
  maxOutputTokens?: number;
  stallTimeoutMs: number;
  providerOptions?: ModelMessage['providerOptions'];
}

export interface RawReply {
  /** In the model's order, with the signatures that must go back. Calls are as they came, readable or not. */
  parts: Exclude<AssistantModelMessage['content'], string>;
  /** What must go back on the message itself. */
  providerOptions: ModelMessage['providerOptions'];
  usage: LanguageModelUsage;
}

/** The refusal of a server that ignores `stream: true`. */
export const NOT_A_STREAM = 'JSON instead of a stream';

const CACHE = { anthropic: { cacheControl: { type: 'ephemeral' } } };

async function stream(
  model: Model,
  request: Request,
  settings: RequestSettings,
  abortSignal: AbortSignal,
  onLife: () => void,
): Promise<RawReply> {
  const points = cachePoints(request.messages);
  const result = streamText({
    model,
    system: { role: 'system', content: request.system, providerOptions: CACHE },
    messages: request.messages.map((message, index) =>
      points.includes(index) ? { ...message, providerOptions: { ...message.providerOptions, ...CACHE } } : message,
    ),
    tools: Object.fromEntries(
      request.tools.map(({ name, description, inputSchema }) => [
        name,
        tool({ description, inputSchema: jsonSchema(inputSchema as object) }),
      ]),
    ),
    temperature: settings.temperature,
    maxOutputTokens: settings.maxOutputTokens,
    providerOptions: settings.providerOptions,
    maxRetries: 0,
    abortSignal,
    // A keep-alive event is a sign of life too.
    includeRawChunks: true,
    onError() {},
  });
  const inputs = new Map<string, unknown>();
  let failure: unknown;
  for await (const part of result.fullStream) {
    onLife();
    if (part.type === 'text-delta') request.onText?.(part.text);
    if (part.type === 'reasoning-delta') request.onReasoning?.(part.text);
    if (part.type === 'tool-call') inputs.set(part.toolCallId, part.input);
    if (part.type === 'error') failure ??= part.error;
    if (part.type === 'finish-step' && failure && !inputs.size) {
      const type = part.response.headers?.['content-type'] ?? '';
      if (type.includes('application/json'))
        failure = new Fault(`The endpoint sent ${NOT_A_STREAM}.`, 0, { refusal: NOT_A_STREAM });
      if (type.includes('text/html'))
        failure = new Fault("The base URL gives a web page, not a model's API. It usually ends in /v1.", 0, {
          kind: 'no-api',
        });
    }
  }
  if (failure) throw failure;
  const [step] = await result.steps;
  if (!step) throw new Fault('The model sent no reply.', Infinity);
  if (step.finishReason === 'length')
    throw new Fault(
      settings.maxOutputTokens
        ? `The model's reply was cut off at the ${settings.maxOutputTokens} tokens that the credit covers. Top it up.`
        : "The model's reply was cut off at its output limit. Raise that limit on the server, or ask for less at once.",
    );
  if (step.finishReason === 'content-filter')
    throw new Fault("The provider's content filter stopped the model's reply.");
  const content = step.response.messages.find((message) => message.role === 'assistant')?.content ?? [];
  const parts = typeof content === 'string' ? [{ type: 'text' as const, text: content }] : content;
  const openaiCompatible = step.providerMetadata?.openaiCompatible;
  return {
    // The SDK empties arguments that it cannot parse, and they may yet be repaired.
    parts: parts.map((part) => (part.type === 'tool-call' ? { ...part, input: inputs.get(part.toolCallId) } : part)),
    providerOptions: openaiCompatible?.reasoning_details ? { openaiCompatible } : undefined,
    usage: step.usage,
  };
}

/** One try. It ends as soon as the signal aborts or the model falls silent, whatever the provider does. */
export function requestOnce(model: Model, request: Request, settings: RequestSettings): Promise<RawReply> {
  const { signal } = request;
  const { stallTimeoutMs } = settings;
  const controller = new AbortController();
  const cancel = () => controller.abort(signal.reason);
  const stall = () =>
    controller.abort(
      new Fault(
        `The model sent nothing for ${stallTimeoutMs / 1000} s. If it is only slow, raise stallTimeoutMs (--stall-timeout).`,
        1,
      ),
    );
  let timer = setTimeout(stall, stallTimeoutMs);
  const onLife = () => {
    controller.signal.throwIfAborted();
    clearTimeout(timer);
    timer = setTimeout(stall, stallTimeoutMs);
  };
  signal.addEventListener('abort', cancel);
  return abortable(stream(model, request, settings, controller.signal, onLife), controller.signal).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
  });
}

// Ollama's OpenAI-compatible API drops the oldest messages of a prompt that does not fit, without a word. Only its own
// API can size the context and refuse to cut, so chat requests are translated to that, and the replies back.
import { estimateTokens } from '../../snapshot/tokens';
import type { ChatMessage } from './compatible';

/** Ollama loads the model anew for each size of context, so sizes are few, and never shrink. */
const CONTEXT_STEP = 16_384;
const REPLY_TOKENS = 8192;
const IMAGE_TOKENS = 2000;

interface ChatRequest extends Record<string, unknown> {
  messages: ChatMessage[];
  options?: object;
}

interface Chunk {
  error?: string;
  message?: { content?: string; thinking?: string; tool_calls?: { function: { name: string; arguments: unknown } }[] };
  done?: boolean;
  done_reason?: string;
  prompt_eval_count?: number;
  eval_count?: number;
}

function toMessages(messages: ChatMessage[]) {
  const names = new Map(
    messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => [call.id, call.function.name])),
  );
  return messages.map(({ role, content, reasoning_content, tool_calls, tool_call_id }) => {
    const parts = Array.isArray(content) ? content : [{ text: content ?? '' }];
    const images = parts.flatMap(({ image_url }) => image_url?.url.replace(/^data:.*?,/, '') ?? []);
    return {
      role,
      content: parts.flatMap(({ text }) => text ?? []).join('\n'),
      images: images.length ? images : undefined,
      thinking: reasoning_content || undefined,
      tool_calls: tool_calls?.map(({ id, function: { name, arguments: input } }) => ({
        id,
        function: { name, arguments: JSON.parse(input) },
      })),
      tool_call_id,
      tool_name: tool_call_id && names.get(tool_call_id),
    };
  });
}

function toEvents(): TransformStream<string, string> {
  let [rest, calls] = ['', 0];
  const translate = ({ error, message, done, done_reason, prompt_eval_count, eval_count }: Chunk): object => {
    if (error) return { error: { message: error } };
    const tool_calls = message?.tool_calls?.map(({ function: { name, arguments: input } }) => ({
      index: calls++,
      id: `call_${calls}`,
      function: { name, arguments: JSON.stringify(input ?? {}) },
    }));
    const delta = { content: message?.content, reasoning_content: message?.thinking, tool_calls };
    const usage = { prompt_tokens: prompt_eval_count, completion_tokens: eval_count };
    return done ? { choices: [{ delta, finish_reason: done_reason ?? 'stop' }], usage } : { choices: [{ delta }] };
  };
  const event = (line: string): string =>
    line.trim() ? `data: ${JSON.stringify(translate(JSON.parse(line)))}\n\n` : '';
  return new TransformStream({
    transform(text, output) {
      const lines = (rest + text).split('\n');
      rest = lines.pop() as string;
      output.enqueue(lines.map(event).join(''));
    },
    flush: (output) => output.enqueue(event(rest)),
  });
}

/** A `fetch` for streamed chat completions that sends them to `/api/chat`. */
export function throughOllamaApi(send: typeof fetch): typeof fetch {
  let context = 0;
  return async (address, init) => {
    const chat: ChatRequest = JSON.parse(String(init?.body));
    const { model, tools, temperature, top_p, seed, stop, max_tokens: num_predict, reasoning_effort: effort } = chat;
    const messages = toMessages(chat.messages);
    const text = JSON.stringify([tools, messages.map((message) => ({ ...message, images: undefined }))]);
    const images = messages.flatMap((message) => message.images ?? []).length;
    const needed = estimateTokens(text) * 1.25 + images * IMAGE_TOKENS + REPLY_TOKENS;
    context = Math.max(context, Math.ceil(needed / CONTEXT_STEP) * CONTEXT_STEP);
    const body = JSON.stringify({
      model,
      messages,
      tools,
      think: effort === 'none' ? false : effort,
      options: { num_ctx: context, temperature, top_p, seed, stop, num_predict, ...chat.options },
      stream: true,
      truncate: false,
      shift: false,
    });
    const response = await send(String(address).replace(/(\/v1)?\/chat\/completions/, '/api/chat'), { ...init, body });
    if (!response.ok || !response.body) return response;
    const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(toEvents());
    return new Response(events.pipeThrough(new TextEncoderStream()), {
      headers: { 'content-type': 'text/event-stream' },
    });
  };
}

// Stand-ins for real services. Each refuses what its provider documents, or its users report, that it refuses.
import { createHash } from 'node:crypto';
import type { Reply, Service, Turn } from './model';

export const KEY = 'sk-test-0123456789';

const refuse = (error: unknown, status = 400): Reply => ({ status, error });
const assistants = ({ body }: Turn) => body.messages.filter(({ role }) => role === 'assistant');
const hash = (value) =>
  createHash('sha256')
    .update(JSON.stringify(value, (key, item) => (key === 'cache_control' ? undefined : item)))
    .digest('hex');

/** What at least one widely used endpoint refuses. Every stand-in refuses it all. */
function strict({ body, headers }: Turn, needsKey = true): Reply | undefined {
  const key =
    headers['api-key'] ??
    headers['x-api-key'] ??
    headers['x-goog-api-key'] ??
    headers.authorization?.replace('Bearer ', '');
  if (needsKey && key !== KEY) return refuse(`Incorrect API key provided: ${key}`, 401);
  const choice = body.tool_choice?.type ?? body.tool_choice ?? body.toolConfig?.functionCallingConfig?.mode ?? 'auto';
  if (choice.toLowerCase() !== 'auto') return refuse('A forced choice is not available in thinking mode.');
  if (JSON.stringify(body.tools ?? '').includes('$schema')) return refuse('Invalid JSON payload: name "$schema".');
  if (body.response_format) return refuse('This response_format type is unavailable now');
}

/** Serves from the cache the longest prefix that an earlier request marked, as Claude does. */
function explicitCache() {
  const written = new Set<string>();
  return (messages): number => {
    const plain = messages.map(({ content, ...rest }) => ({
      ...rest,
      content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    }));
    const prefixes = plain.map((_, index) => plain.slice(0, index + 1));
    const hit = prefixes.findLast((prefix) => written.has(hash(prefix)));
    for (const prefix of prefixes)
      if (JSON.stringify(prefix.at(-1)).includes('cache_control')) written.add(hash(prefix));
    return hit ? Math.floor(JSON.stringify(hit).length / 5) : 0;
  };
}

function deepseek(): Service {
  const thoughts: string[] = [];
  return {
    check: (turn) =>
      strict(turn) ??
      (assistants(turn).some((message, index) => message.reasoning_content !== thoughts[index])
        ? refuse('The `reasoning_content` in the thinking mode must be passed back to the API.')
        : undefined),
    dress(reply) {
      // It does not think in every turn.
      thoughts.push(thoughts.length % 2 ? `Thought ${thoughts.length}.` : '');
      return { ...reply, reasoning: thoughts.at(-1), extra: { usage: { prompt_cache_hit_tokens: 64 } } };
    },
  };
}

/**
 * Claude from generation 5 on. A note is a thinking block, empty unless its text is asked for, and its signature covers
 * all that came before it. `betas` is whether the endpoint knows them, as a gateway may not.
 */
function claude({ betas = true } = {}): Service {
  const cache = explicitCache();
  const sign = (thinking, { system, tools }, before) => `${hash(thinking)}.${hash([system, tools, before])}`;
  return {
    check(turn) {
      const { body, headers } = turn;
      const { type = 'adaptive', display, block_binding: binding } = body.thinking ?? {};
      const beta = headers['anthropic-beta'] ?? '';
      if (!betas && beta.includes('thinking'))
        return refuse(`Unexpected value(s) for the \`anthropic-beta\` header: ${beta}`);
      if (type !== 'adaptive') return refuse(`"thinking.type.${type}" is not supported for this model.`);
      if (binding && !beta.includes('thinking-binding-controls'))
        return refuse('thinking.block_binding: Extra inputs are not permitted');
      if (display === 'updates' && !beta.includes('thinking-display-updates'))
        return refuse("thinking.display: Input should be 'summarized' or 'omitted'");
      for (const [index, { content }] of body.messages.entries()) {
        for (const { thinking, signature } of content.filter((block) => block.type === 'thinking')) {
          if (!signature.startsWith(hash(thinking))) return refuse('`thinking` blocks cannot be modified.');
          if (
            binding?.prefix_mismatch_behavior !== 'drop_block' &&
            signature !== sign(thinking, body, body.messages.slice(0, index))
          ) {
            return refuse(
              'Invalid `signature` in `thinking` block. The block is bound to a different conversation. Remove the block, or set `thinking.block_binding.prefix_mismatch_behavior` to "drop_block".',
            );
          }
        }
      }
      return strict(turn);
    },
    dress({ text = '', ...reply }, { body }) {
      const isNote = reply.calls.length > 0;
      const reasoning = isNote && ['updates', 'summarized'].includes(body.thinking?.display) ? text : '';
      const cachedTokens = cache([{ content: body.system }, ...body.messages]);
      const extra = { signature: sign(reasoning, body, body.messages) };
      return { ...reply, text: isNote ? '' : text, reasoning, cachedTokens, extra };
    },
  };
}

function olderClaude(): Service {
  const cache = explicitCache();
  return {
    check: (turn) => (turn.body.thinking ? refuse('adaptive thinking is not supported on this model') : strict(turn)),
    dress: (reply, { body }) => ({ ...reply, cachedTokens: cache([{ content: body.system }, ...body.messages]) }),
  };
}

const ONLY_RESPONSES =
  "Function tools with reasoning_effort are not supported for gpt in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
const isChat = ({ path }: Turn) => path.includes('/chat/completions');

/** OpenAI's flagship. An organisation that is not `verified` cannot stream. */
function openai({ verified = true } = {}): Service {
  const sealed: string[] = [];
  return {
    check(turn) {
      const { stream, tools, input, store, reasoning, reasoning_effort = reasoning?.effort } = turn.body;
      if (reasoning_effort === 'none')
        return refuse("Unsupported value: 'reasoning_effort' does not support 'none' with this model.");
      if (isChat(turn)) return refuse(ONLY_RESPONSES);
      if (stream && !verified) {
        const message = 'Your organization must be verified to stream this model.';
        return refuse({
          error: { message, type: 'invalid_request_error', param: 'stream', code: 'unsupported_value' },
        });
      }
      // These three the real service takes, to the user's cost.
      if (store !== false) return refuse('The pages would be stored.');
      if (tools.some((tool) => tool.strict !== false)) return refuse('Optional arguments would be required.');
      if (String(input.flatMap((item) => item.encrypted_content ?? [])) !== String(sealed))
        return refuse('Reasoning was lost.');
      return strict(turn);
    },
    dress(reply) {
      sealed.push(hash(sealed.length));
      return { ...reply, cachedTokens: 128, extra: { sealed: sealed.at(-1) } };
    },
  };
}

/** A gateway with Chat Completions alone, to a model that calls tools there only with reasoning off. */
const chatOnly = (): Service => ({
  check(turn) {
    if (!isChat(turn)) return refuse('Not found', 404);
    return turn.body.reasoning_effort === 'none' ? strict(turn) : refuse(ONLY_RESPONSES);
  },
});

function azure(): Service {
  const { check, dress } = openai();
  return {
    check(turn) {
      const known = ['/openai/deployments/gpt-6-astra/chat/completions?api-version=2024-10-21', '/openai/v1/responses'];
      if (!known.includes(turn.path)) return refuse({ error: { code: '404', message: 'Resource not found' } }, 404);
      return turn.headers['api-key'] ? check(turn) : refuse('Access denied due to missing subscription key.', 401);
    },
    dress,
  };
}

/** The real one would cut these prompts in silence. */
const ollama = (): Service => ({
  check(turn) {
    const { truncate, shift, options } = turn.body;
    if (isChat(turn) || truncate !== false || shift !== false) return refuse('The prompt could be cut.');
    if (JSON.stringify(turn.body).length / 2 > (options.num_ctx ?? 4096))
      return refuse('the input length exceeds the context length');
    return strict(turn, false);
  },
  dress: (reply) => ({ ...reply, reasoning: 'A thought.' }),
});

const UNSIGNED = 'Function call is missing a thought_signature in functionCall parts.';

/** `sent` gives the signatures in a request, and `wrap` puts one in a reply. */
function signing(sent: (turn: Turn) => unknown[], wrap: (signature: string, turn: Turn) => Reply): Service {
  const signatures: string[] = [];
  return {
    check: (turn) => strict(turn) ?? (String(sent(turn)) === String(signatures) ? undefined : refuse(UNSIGNED)),
    dress(reply, turn) {
      signatures.push(hash(signatures.length));
      return { ...reply, ...wrap(signatures.at(-1), turn) };
    },
  };
}

/** Claude's notes come as reasoning, after the reasoning proper. The credit is low, and falls with each reply. */
function openrouter(): Service {
  const cache = explicitCache();
  let affordable = 3900;
  const piece = (index, fields) => ({
    reasoning: fields.text,
    reasoning_details: [{ type: 'reasoning.text', index, ...fields }],
  });
  const { check, dress } = signing(
    (turn) =>
      assistants(turn).map(
        ({ reasoning_details: details }) => details?.[0].text === 'One, two.' && details[0].signature,
      ),
    (signature, { body }) => ({
      cachedTokens: cache(body.messages),
      extra: { deltas: [piece(0, { text: 'One, ' }), piece(0, { text: 'two.' }), piece(0, { signature })] },
    }),
  );
  return {
    check(turn) {
      const { max_tokens: limit = 65536 } = turn.body;
      const message = `This request requires more credits, or fewer max_tokens. You requested up to ${limit} tokens, but can only afford ${affordable}.`;
      return limit > affordable ? refuse({ error: { message, code: 402 } }, 402) : check(turn);
    },
    dress(reply, turn) {
      affordable -= 400;
      const dressed = dress(reply, turn);
      if (!reply.text || !reply.calls.length) return dressed;
      return {
        ...dressed,
        text: '',
        extra: { deltas: [...dressed.extra.deltas, piece(1, { text: reply.text, signature: 'note' })] },
      };
    },
  };
}

/** Rewrites the arguments of each call with the next of `slips`. */
function sloppy(): Service {
  const slips = [
    (json) => `\`\`\`json\n${json.replace(/"uid":(\d+)/g, '"uid":"$1"')}\n\`\`\``,
    (json) => JSON.stringify(json),
    (json) => `Sure! I'll use "the form": ${json.replace(/}$/, ',}')}`,
    (json) => JSON.stringify(JSON.parse(json), (key, value) => (key === 'actions' ? JSON.stringify(value) : value)),
  ];
  let count = 0;
  return {
    check: (turn) => strict(turn, false),
    dress: (reply) => ({
      ...reply,
      calls: reply.calls.map(([name, input]) => [name, slips[count++ % slips.length](JSON.stringify(input))]),
    }),
  };
}

const noTools = (): Service => ({
  check(turn) {
    const { tools, messages } = turn.body;
    if (tools) return refuse('registry.ollama.ai/library/gemma3:latest does not support tools');
    if (messages.slice(1).some(({ role }, index) => role !== (index % 2 ? 'assistant' : 'user')))
      return refuse('Roles must alternate.');
    return strict(turn, false);
  },
  dress: ({ text = '', calls }) => ({
    text:
      text +
      calls.map(([name, input]) => `\n<tool_call>${JSON.stringify({ name, arguments: input })}</tool_call>`).join(''),
    calls: [],
  }),
});

/** Fails once in each way, on alternate requests. */
function flaky(): Service {
  const troubles: Reply[] = [
    refuse(
      {
        error: { message: 'You exceeded your current quota.', type: 'insufficient_quota', code: 'insufficient_quota' },
      },
      429,
    ),
    { status: 503, headers: { 'retry-after-ms': '10' } },
    { calls: [] },
    { text: 'Half a', calls: [], drop: true },
  ];
  let count = 0;
  return { check: (turn) => strict(turn) ?? (count++ % 2 ? undefined : troubles.shift()) };
}

/** By name: the `--model` that selects it, its path, how to make it, and whether it reports cached tokens. */
export const SERVICES: Record<string, { model: string; path?: string; make(): Service; caches?: boolean }> = {
  OpenAI: { model: 'openai/gpt-6-astra', make: openai, caches: true },
  'OpenAI, for an unverified organisation': {
    model: 'openai/gpt-5',
    make: () => openai({ verified: false }),
    caches: true,
  },
  'OpenAI, behind a gateway with one API': { model: 'openai/gpt-5.5', make: chatOnly },
  Azure: {
    model: 'office',
    path: '/openai/deployments/gpt-6-astra/chat/completions?api-version=2024-10-21',
    make: azure,
    caches: true,
  },
  'Claude 4.5': { model: 'anthropic/claude-sonnet-4-5', make: olderClaude, caches: true },
  'Claude 5.6': { model: 'anthropic/claude-sonnet-5-6', make: claude, caches: true },
  'Claude 5.6, behind a gateway with no betas': {
    model: 'anthropic/claude-sonnet-5-6',
    make: () => claude({ betas: false }),
    caches: true,
  },
  'Claude under an alias': { model: 'anthropic/office', make: claude, caches: true },
  Gemini: {
    model: 'gemini/gemini-3-flash',
    make: () =>
      signing(
        ({ body }) =>
          body.contents
            .filter(({ role }) => role === 'model')
            .map(({ parts }) => parts.find((part) => part.functionCall)?.thoughtSignature),
        (thoughtSignature) => ({ cachedTokens: 128, extra: { call: { thoughtSignature } } }),
      ),
    caches: true,
  },
  "Gemini's OpenAI-compatible endpoint": {
    model: 'gemini-3-flash',
    make: () =>
      signing(
        (turn) => assistants(turn).map((message) => message.tool_calls[0].extra_content?.google?.thought_signature),
        (signature) => ({ extra: { call: { extra_content: { google: { thought_signature: signature } } } } }),
      ),
  },
  DeepSeek: { model: 'deepseek/deepseek-flash', make: deepseek, caches: true },
  'Claude on OpenRouter': { model: 'openrouter/anthropic/claude-sonnet-5.5', make: openrouter, caches: true },
  'Qwen, overloaded': { model: 'qwen/qwen-plus', make: flaky },
  Ollama: { model: 'ollama/qwen3', make: ollama },
  'Ollama, with no tool calling': { model: 'ollama/gemma3', make: noTools },
  'LM Studio, with sloppy arguments': { model: 'lmstudio/qwen/qwen3-8b', make: sloppy },
  'a proxy that does not stream or take reasoning back': {
    model: 'scripted',
    make: () => ({
      check: (turn) =>
        turn.body.stream
          ? { text: 'unread', calls: [], whole: true }
          : assistants(turn).some((message) => 'reasoning_content' in message)
            ? refuse("for 'role:assistant' the property 'reasoning_content' is unsupported")
            : strict(turn),
      dress: (reply) => ({ ...reply, reasoning: 'A thought.' }),
    }),
  },
};

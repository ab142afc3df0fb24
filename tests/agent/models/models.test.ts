import fc from 'fast-check';
import { afterEach, describe, expect, test } from 'vitest';
import { jsonIn, readArguments } from '../../../src/agent/models/arguments';
import { ModelClient } from '../../../src/agent/models/client';
import { endpointOf } from '../../../src/agent/models/endpoint';
import { testModel } from '../../../src/agent/models/test';
import { startModel } from '../../support/model';
import { KEY } from '../../support/services';

globalThis.AI_SDK_LOG_WARNINGS = false;

const CLICK = {
  name: 'click',
  description: 'Clicks.',
  readOnly: false,
  inputSchema: { type: 'object', properties: { uid: { type: 'integer' } } },
};
let model: Awaited<ReturnType<typeof startModel>>;
afterEach(() => model?.close());

/** One step against a script. Gives the reply or the error, and the retries. */
async function ask(
  script,
  { config = {}, service = {}, messages = [{ role: 'user', content: 'Go.' }], ...options } = {},
) {
  model = await startModel(script, service);
  const retries = [];
  const connection = new ModelClient({ model: { ...model.config, apiKey: KEY, ...config }, ...options });
  const request = { system: 'Test.', messages, tools: [CLICK], signal: new AbortController().signal };
  const reply = await connection
    .ask(request, undefined, (event) => retries.push(event))
    .catch((error) => ({ error: error.message }));
  return { ...reply, retries };
}

describe('failures', () => {
  test.each([
    [
      'a wrong key',
      { status: 401, error: `Incorrect API key provided: ${KEY}` },
      { provider: 'openai' },
      /rejected the API key .*••••.*OPENAI_API_KEY/,
    ],
    [
      "Gemini's wrong key",
      {
        status: 400,
        error: {
          error: {
            code: 400,
            message: 'API key not valid.',
            status: 'INVALID_ARGUMENT',
            details: [{ reason: 'API_KEY_INVALID' }],
          },
        },
      },
      { provider: 'gemini' },
      /rejected the API key/,
    ],
    ['a missing key', { status: 401 }, { apiKey: undefined }, /needs an API key/],
    ['an unknown model', { status: 404, error: 'The model `scripted` does not exist' }, {}, /has no model "scripted"/],
    [
      "Anthropic's unknown model",
      { status: 404, error: { type: 'error', error: { type: 'not_found_error', message: 'model: scripted' } } },
      { provider: 'anthropic' },
      /has no model "scripted"/,
    ],
    [
      'a model that Ollama has not pulled',
      { status: 404, error: 'model "scripted" not found, try pulling it first' },
      { provider: 'ollama' },
      /ollama pull scripted/,
    ],
    [
      "Ollama's refusal of an origin",
      { status: 403, error: '' },
      { provider: 'ollama' },
      /OLLAMA_ORIGINS=chrome-extension:\/\/\*/,
    ],
    [
      'a spent quota',
      { status: 429, error: { error: { message: 'You exceeded your quota', code: 'insufficient_quota' } } },
      { provider: 'openai' },
      /no credit left/,
    ],
    ['a wait of an hour', { status: 429, headers: { 'retry-after': '3600' } }, {}, /wait of 60 minutes/],
    [
      'a prompt that is too long',
      { status: 400, error: "This model's maximum context length is 4096 tokens" },
      {},
      /--context-tokens/,
    ],
    [
      "Qwen's prompt that is too long",
      { status: 400, error: '<400> InternalError.Algo.InvalidParameter: Range of input length should be [1, 3072]' },
      { provider: 'qwen' },
      /--context-tokens/,
    ],
    [
      'credit for no useful reply',
      { status: 402, error: 'This request requires more credits, or fewer max_tokens. You can only afford 90.' },
      { provider: 'openrouter' },
      /no credit left/,
    ],
    ['a reply that is cut off', { call: ['click', '{"uid": 1'], finish: 'length' }, {}, /cut off/],
  ])('%s fails at once with its cause', async (_, reply, config, cause) => {
    const { error } = await ask([reply, 'never asked'], { config });
    expect(error).toMatch(cause);
    expect(error).not.toContain(KEY);
    expect(model.requests).toHaveLength(1);
  });

  test('waits as long as Retry-After says, and otherwise backs off', async () => {
    const times = [];
    const timed = (reply) => () => times.push(performance.now()) && reply;
    const { text, retries } = await ask([
      { status: 500 },
      { status: 502 },
      timed({ status: 429, headers: { 'retry-after': '1' } }),
      timed('Fine.'),
    ]);
    expect(text).toBe('Fine.');
    expect(retries[1].delayMs).toBeGreaterThan(retries[0].delayMs);
    expect(retries[2]).toMatchObject({ delayMs: 1000, attempt: 4, maxAttempts: 5 });
    expect(times[1] - times[0]).toBeGreaterThan(990);
  });

  test('gives up after maxRetries', async () => {
    const { error } = await ask(() => ({ status: 503, headers: { 'retry-after': '0' } }), { maxRetries: 2 });
    expect(error).toMatch(/HTTP 503.*Tried 3 times/);
    expect(model.requests).toHaveLength(3);
  });

  test.each([
    ['in its stream', { text: 'Half a reply', stall: true }],
    ['before its headers', new Promise(() => {})],
  ])('a model that stalls %s times out, is tried again, and says so', async (_, reply) => {
    const { error, retries } = await ask(() => reply, { stallTimeoutMs: 200 });
    expect(retries.map(({ message }) => message)).toEqual([expect.stringContaining('sent nothing for 0.2 s')]);
    expect(error).toContain('--stall-timeout');
  });

  test('testModel explains an endpoint that is down, and passes one that works', async () => {
    model = await startModel([{ call: ['ping', { word: 'ready' }] }]);
    expect(await testModel(model.config)).toEqual({ ok: true, message: expect.stringContaining('called a tool') });
    await model.close();
    expect(await testModel({ ...model.config, provider: 'lmstudio' })).toEqual({
      ok: false,
      message: expect.stringMatching(/Could not reach.*LM Studio is running/),
    });
  });
});

describe('replies', () => {
  test.each([
    ['tags', 'I click.\n<tool_call>{"name":"click","arguments":{"uid":"7"}}</tool_call>'],
    ['a tag left open', 'I click.\n<tool_call>\n{"name":"click","arguments":"{\\"uid\\":7}"}'],
    [
      'an invented result',
      'I click.<tool_call>{"name":"click","arguments":{"uid":7}}</tool_call><tool_result>ok</tool_result><tool_call>{"name":"click"}',
    ],
    [
      'a fence, after thinking',
      '<think>{"name":"click"}</think>I click.\n```json\n{"tool":"click","parameters":{"uid":7,}}\n```',
    ],
  ])('a call written as text is found in %s', async (_, text) => {
    expect(await ask([text], { config: { toolCalling: 'text' } })).toMatchObject({
      text: 'I click.',
      calls: [{ name: 'click', input: { uid: 7 } }],
    });
    expect(model.requests[0].tools).toEqual([]);
    expect(model.requests[0].system).toContain('click: Clicks.');
  });

  test('an answer in JSON is no call', async () => {
    expect(await ask(['{"name":"Ann"}'])).toMatchObject({ text: '{"name":"Ann"}', calls: [] });
  });

  test('arguments that were cut short are never completed', () => {
    expect(readArguments('{"actions":[{"do":"click","uid":1},{"do":"fill","uid":2,"value":"10')).toBeUndefined();
  });

  test('any object survives a fence and prose', () => {
    fc.assert(
      fc.property(
        fc.dictionary(
          fc.stringMatching(/^[a-z]+$/),
          fc.oneof(fc.string({ unit: 'grapheme' }), fc.string(), fc.integer()),
        ),
        (input) => {
          expect(jsonIn(`A 5" screen:\n\`\`\`json\n${JSON.stringify(input)}\n\`\`\``)).toEqual([{ ...input }]);
        },
      ),
      { seed: 7, numRuns: 1000 },
    );
  });

  const picture = [
    {
      role: 'user',
      content: [
        { type: 'text', text: 'Look.' },
        { type: 'image', image: 'iVBORw0KGgo=', mediaType: 'image/png' },
      ],
    },
  ];
  test('a model that refuses images or a temperature is asked again without', async () => {
    const check = ({ body }) => {
      if (JSON.stringify(body).includes('image_url'))
        return { status: 400, error: 'unknown variant `image_url`, expected `text`' };
      if ('temperature' in body) return { status: 400, error: "Unsupported value: 'temperature' does not support 0.2" };
    };
    const { text, retries } = await ask([(turn) => turn.latest], {
      service: { check },
      messages: picture,
      temperature: 0.2,
      maxRetries: 0,
    });
    expect(text).toContain('recognize_image');
    expect(retries.map(({ message }) => message)).toEqual([
      expect.stringContaining('image'),
      expect.stringContaining('temperature'),
    ]);
  });

  const hasImage = ({ body }) => body.messages.some(({ content, images }) => images || Array.isArray(content));
  test.each([
    ['qwen', { status: 400, error: 'InvalidParameter: Unexpected item type in content.' }],
    ['ollama', { status: 500, error: 'Failed to create new sequence: failed to process inputs' }],
    ['openrouter', { status: 404, error: 'Nothing here can do that' }],
  ])('%s may refuse an image in any words', async (provider, refusal) => {
    const service = { check: (turn) => (hasImage(turn) ? refusal : undefined) };
    const { text } = await ask([(turn) => turn.latest], { config: { provider }, service, messages: picture });
    expect(text).toContain('recognize_image');
  });

  test.each([1, 3])('an image is not blamed for a server that fails %d times', async (times) => {
    const failures = Array(times).fill({ status: 503, headers: { 'retry-after': '0' } });
    const { text } = await ask([...failures, (turn) => String(hasImage(turn))], { messages: picture });
    expect(text).toBe('true');
  });

  test('no prompt holds half of a surrogate pair', async () => {
    const messages = [{ role: 'user', content: `${'🚲'.slice(0, 1)} and 🚲 and ${'🚲'.slice(1)}` }];
    expect(await ask([(turn) => turn.latest], { messages })).toMatchObject({ text: '\ufffd and 🚲 and \ufffd' });
  });

  test("Ollama's context grows with the prompt", async () => {
    const messages = [{ role: 'user', content: 'The van comes back clean. '.repeat(6000) }];
    await ask(['Fine.'], { config: { provider: 'ollama' }, messages });
    expect(model.requests[0].body.options.num_ctx).toBeGreaterThan(40_000);
  });

  test("behind a proxy that hides Ollama's own API, a reply to a cut prompt is not taken", async () => {
    const service = { check: ({ path }) => (path === '/api/chat' ? { status: 404, error: 'Not found' } : undefined) };
    const messages = [{ role: 'user', content: 'The van comes back clean. '.repeat(2000) }];
    const options = { config: { provider: 'ollama' }, service, messages };
    expect(await ask(['Fine.'], options)).toMatchObject({ text: 'Fine.' });
    await model.close();
    const cut = { text: 'What task?', extra: { usage: { prompt_tokens: 4096 } } };
    expect((await ask([cut], options)).error).toContain('read only 4096 tokens');
  });

  test.each(['openai', 'anthropic', 'gemini'])(
    'customFetch and transformRequestBody see the requests to %s',
    async (provider) => {
      const customFetch = (url, init) => fetch(url, { ...init, headers: { ...init.headers, 'x-mine': 'yes' } });
      await ask(['Fine.'], {
        config: { provider },
        customFetch,
        transformRequestBody: (body) => ({ ...body, mine: 1 }),
      });
      expect(model.requests[0]).toMatchObject({ headers: { 'x-mine': 'yes' }, body: { mine: 1 } });
    },
  );
});

describe('configuration', () => {
  test.each([
    [
      { model: 'OpenRouter/openai/gpt', apiKey: ' k\n' },
      { baseURL: 'https://openrouter.ai/api/v1', name: 'openai/gpt', apiKey: 'k' },
    ],
    [
      { model: 'openai/gpt-oss', baseURL: 'https://llm.example/v1/chat/completions' },
      { baseURL: 'https://llm.example/v1', name: 'openai/gpt-oss' },
    ],
    [{ model: 'm', provider: 'ollama', baseURL: '127.0.0.1:9/' }, { baseURL: 'http://127.0.0.1:9/v1' }],
    [
      { model: 'm', provider: 'anthropic', baseURL: 'https://llm.example/anthropic' },
      { baseURL: 'https://llm.example/anthropic/v1' },
    ],
    [{ model: 'openai/gpt-6-astra', apiKey: 'k' }, { api: 'responses' }],
    [
      { model: 'm', baseURL: 'https://llm.example/v1/responses' },
      { api: 'responses', baseURL: 'https://llm.example/v1' },
    ],
    [
      { model: 'qwen3', baseURL: 'http://gpu-box:11434/api/chat' },
      { api: 'ollama', baseURL: 'http://gpu-box:11434/v1' },
    ],
    [
      { model: 'm', baseURL: 'https://office.openai.azure.com/', apiKey: 'k' },
      { baseURL: 'https://office.openai.azure.com/openai/v1', headers: { 'api-key': 'k' } },
    ],
  ])('%j', (config, endpoint) => {
    expect(endpointOf(config)).toMatchObject(endpoint);
  });

  test.each([
    [{ model: 'gpt-5' }, /names no provider/],
    [{ model: 'deepseek/deepseek-flash' }, /DEEPSEEK_API_KEY/],
    [{ model: 'ollama/' }, /No model is named/],
    [{ model: 'm', baseURL: 'ftp://llm.example' }, /not an http/],
    [{ model: 'openai/m', apiKey: 'sk-…abc' }, /Copy it again/],
  ])('refuses %j', (config, cause) => {
    expect(() => endpointOf(config)).toThrow(cause);
  });
});

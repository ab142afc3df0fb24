// The wire formats of the scripted model. `check` holds the rules that every service of a format enforces.

const pieces = (text = '') => text.match(/[\s\S]{1,5}/gu) ?? [];
const argumentsOf = (input) => (typeof input === 'string' ? input : JSON.stringify(input));
const textOf = (content): string =>
  Array.isArray(content)
    ? content
        .map((part) => part.text ?? textOf(part.content))
        .filter(Boolean)
        .join('\n')
    : (content ?? '');

const openaiCalls = ({ calls, extra }, id) =>
  calls.map(([name, input], index) => ({
    index,
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name, arguments: argumentsOf(input) },
    ...(index ? {} : extra?.call),
  }));
const openaiUsage = (reply, promptTokens) => ({
  prompt_tokens: promptTokens,
  completion_tokens: 20,
  ...(reply.extra?.usage ?? { prompt_tokens_details: { cached_tokens: reply.cachedTokens ?? 0 } }),
});
const openaiFinish = (reply) => reply.finish ?? (reply.calls.length ? 'tool_calls' : 'stop');

const openai = {
  read: ({ messages, tools = [] }) => ({
    system: textOf(messages.find(({ role }) => role === 'system')?.content),
    messages: messages
      .filter(({ role }) => role !== 'system')
      .map(({ role, content }) => ({ mine: role === 'assistant', text: textOf(content) })),
    tools: tools.map((tool) => tool.function.name),
  }),
  check({ messages }) {
    let open = [];
    for (const message of [...messages, {}]) {
      if (message.role === 'tool') {
        if (!open.includes(message.tool_call_id))
          return "A message with role 'tool' must answer a preceding 'tool_calls'.";
        open = open.filter((id) => id !== message.tool_call_id);
      } else if (open.length)
        return "An assistant message with 'tool_calls' must be followed by a message for each id.";
      else open = message.tool_calls?.map((call) => call.id) ?? [];
    }
  },
  error: (message) => ({ error: { message, type: 'invalid_request_error' } }),
  whole: (reply, { id, promptTokens }) => ({
    id,
    choices: [
      {
        index: 0,
        message: {
          role: 'assistant',
          content: reply.text ?? null,
          reasoning_content: reply.reasoning,
          tool_calls: openaiCalls(reply, id),
        },
        finish_reason: openaiFinish(reply),
      },
    ],
    usage: openaiUsage(reply, promptTokens),
  }),
  stream(reply, { id, promptTokens }) {
    const deltas = [
      { role: 'assistant' },
      ...(reply.extra?.deltas ?? pieces(reply.reasoning).map((piece) => ({ reasoning_content: piece }))),
      ...pieces(reply.text).map((content) => ({ content })),
      ...openaiCalls(reply, id).flatMap((call) => [
        { tool_calls: [{ ...call, function: { name: call.function.name, arguments: '' } }] },
        ...pieces(call.function.arguments).map((piece) => ({
          tool_calls: [{ index: call.index, function: { arguments: piece } }],
        })),
      ]),
    ];
    return [
      ...deltas.map((delta) => ({ id, choices: [{ index: 0, delta }] })),
      { id, choices: [{ index: 0, delta: {}, finish_reason: openaiFinish(reply) }] },
      { id, choices: [], usage: openaiUsage(reply, promptTokens) },
      '[DONE]',
    ];
  },
};

const responsesOutput = ({ text, calls, extra }, id) => [
  ...(extra?.sealed ? [{ type: 'reasoning', id: `rs_${id}`, summary: [], encrypted_content: extra.sealed }] : []),
  ...(text
    ? [
        {
          type: 'message',
          id: `msg_${id}`,
          role: 'assistant',
          content: [{ type: 'output_text', text, annotations: [] }],
        },
      ]
    : []),
  ...calls.map(([name, input], index) => ({
    type: 'function_call',
    id: `fc_${id}_${index}`,
    call_id: `call_${id}_${index}`,
    name,
    arguments: argumentsOf(input),
    status: 'completed',
  })),
];

const responses = {
  read: ({ input, tools = [] }) => ({
    system: textOf(input[0].content),
    messages: input.slice(1).map(({ role, type, content, output }) => ({
      mine: role === 'assistant' || type === 'function_call',
      text: textOf(content ?? output),
    })),
    tools: tools.map(({ name }) => name),
  }),
  check({ input, store }) {
    const ids = (type) => String(input.filter((item) => item.type === type).map((item) => item.call_id));
    if (ids('function_call') !== ids('function_call_output')) return 'No tool output found for function call.';
    const stored = ({ type, encrypted_content }) =>
      type === 'item_reference' || (type === 'reasoning' && !encrypted_content);
    if (store === false && input.some(stored)) return 'Items are not persisted when `store` is set to false.';
  },
  error: openai.error,
  whole: (reply, { id, promptTokens }) => ({
    id,
    created_at: 1,
    model: 'scripted',
    output: responsesOutput(reply, id),
    usage: {
      input_tokens: promptTokens,
      output_tokens: 20,
      input_tokens_details: { cached_tokens: reply.cachedTokens ?? 0 },
    },
  }),
  stream(reply, context) {
    const response = responses.whole(reply, context);
    return [
      { type: 'response.created', response },
      ...response.output.flatMap((item, output_index) => [
        { type: 'response.output_item.added', output_index, item },
        ...pieces(item.content?.[0].text).map((delta) => ({
          type: 'response.output_text.delta',
          item_id: item.id,
          output_index,
          delta,
        })),
        { type: 'response.output_item.done', output_index, item },
      ]),
      { type: 'response.completed', response },
    ];
  },
};

const ollama = {
  /** One JSON object a line, in place of server-sent events. */
  lines: true,
  read: openai.read,
  check({ messages }) {
    if (messages.some(({ content }) => typeof content !== 'string'))
      return 'json: cannot unmarshal array into content of type string';
    if (messages.some(({ tool_calls }) => tool_calls?.some((call) => typeof call.function.arguments !== 'object')))
      return 'json: cannot unmarshal string into tool_calls.function.arguments';
    if (messages.some(({ images }) => images?.some((image) => image.startsWith('data:'))))
      return 'illegal base64 data at input byte 4';
  },
  error: (error) => ({ error }),
  stream: ({ text, reasoning, calls, finish = 'stop' }, { promptTokens }) => [
    ...pieces(reasoning).map((thinking) => ({ message: { role: 'assistant', content: '', thinking } })),
    ...pieces(text).map((content) => ({ message: { role: 'assistant', content } })),
    ...calls.map(([name, input]) => ({
      message: { role: 'assistant', content: '', tool_calls: [{ function: { name, arguments: input } }] },
    })),
    {
      message: { role: 'assistant', content: '' },
      done: true,
      done_reason: finish,
      prompt_eval_count: promptTokens,
      eval_count: 20,
    },
  ],
};

const anthropic = {
  read: ({ system, messages, tools = [] }) => ({
    system: textOf(system),
    messages: messages.map(({ role, content }) => ({ mine: role === 'assistant', text: textOf(content) })),
    tools: tools.map((tool) => tool.name),
  }),
  check(body) {
    if (!body.max_tokens) return 'max_tokens: Field required';
    if (JSON.stringify(body).split('"cache_control"').length > 5)
      return 'A maximum of 4 blocks with cache_control may be provided.';
    for (const [index, { content }] of body.messages.entries()) {
      if (!content.length || content.some((block) => block.type === 'text' && !block.text.trim()))
        return 'text content blocks must be non-empty';
      const ids = content.filter((block) => block.type === 'tool_use').map((block) => block.id);
      const answered = (body.messages[index + 1]?.content ?? []).slice(0, ids.length).map((block) => block.tool_use_id);
      if (ids.some((id) => !answered.includes(id)))
        return '`tool_use` ids were found without `tool_result` blocks immediately after';
    }
  },
  error: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
  stream({ reasoning, text, calls, extra, cachedTokens = 0 }, { id, promptTokens }) {
    const blocks = [
      extra?.signature && [
        { type: 'thinking', thinking: '' },
        { type: 'thinking_delta', thinking: reasoning },
        { type: 'signature_delta', signature: extra.signature },
      ],
      text && [{ type: 'text', text: '' }, ...pieces(text).map((piece) => ({ type: 'text_delta', text: piece }))],
      ...calls.map(([name, input], index) => [
        { type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {} },
        ...pieces(argumentsOf(input)).map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
      ]),
    ].filter(Boolean);
    const usage = {
      input_tokens: promptTokens - cachedTokens,
      cache_read_input_tokens: cachedTokens,
      output_tokens: 1,
    };
    return [
      { type: 'message_start', message: { id, role: 'assistant', model: 'scripted', usage } },
      ...blocks.flatMap(([block, ...deltas], index) => [
        { type: 'content_block_start', index, content_block: block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      {
        type: 'message_delta',
        delta: { stop_reason: calls.length ? 'tool_use' : 'end_turn' },
        usage: { output_tokens: 20 },
      },
      { type: 'message_stop' },
    ];
  },
};

const gemini = {
  read: ({ systemInstruction, contents, tools = [] }) => ({
    system: textOf(systemInstruction?.parts),
    messages: contents.map(({ role, parts }) => ({
      mine: role === 'model',
      text: textOf(parts.map((part) => part.functionResponse?.response ?? part)),
    })),
    tools: tools.flatMap((tool) => tool.functionDeclarations.map(({ name }) => name)),
  }),
  check({ contents }) {
    const count = (content, key) => content?.parts.filter((part) => part[key]).length ?? 0;
    if (contents[0].role !== 'user') return 'A function call turn must come immediately after a user turn.';
    if (
      contents.some(
        (content, index) => count(content, 'functionCall') !== count(contents[index + 1], 'functionResponse'),
      )
    ) {
      return 'The number of function response parts must equal the number of function call parts.';
    }
  },
  error: (message, code) => ({ error: { code, message, status: 'INVALID_ARGUMENT' } }),
  stream({ text, calls, extra, cachedTokens }, { promptTokens }) {
    const chunk = (parts, rest = {}) => ({ candidates: [{ content: { role: 'model', parts }, ...rest }] });
    const parts = calls.map(([name, args], index) => ({ functionCall: { name, args }, ...(index ? {} : extra?.call) }));
    const usageMetadata = {
      promptTokenCount: promptTokens,
      candidatesTokenCount: 20,
      cachedContentTokenCount: cachedTokens,
    };
    return [
      ...pieces(text).map((piece) => chunk([{ text: piece }])),
      { ...chunk(parts, { finishReason: 'STOP' }), usageMetadata },
    ];
  },
};

export function protocolOf(url: string) {
  const [path] = url.split('?');
  if (path.endsWith('/chat/completions')) return openai;
  if (path.endsWith('/v1/responses')) return responses;
  if (path.endsWith('/api/chat')) return ollama;
  if (path.endsWith('/v1/messages')) return anthropic;
  if (path.endsWith(':streamGenerateContent')) return gemini;
}

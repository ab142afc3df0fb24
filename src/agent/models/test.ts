import type { ToolSpec } from '../../tools/tool';
import { messageOf } from '../../utils/errors';
import type { Model, ModelConfig, ModelTest, RequestHooks } from '../types';
import { ModelClient } from './client';

const PING: ToolSpec = {
  name: 'ping',
  description: 'Confirms that the connection works.',
  inputSchema: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
  readOnly: true,
};

/** Sends one small request the way the agent would, and explains a failure. Never rejects. */
export async function testModel(
  model: Model | ModelConfig,
  { signal = new AbortController().signal, ...hooks }: RequestHooks & { signal?: AbortSignal } = {},
): Promise<ModelTest> {
  const start = Date.now();
  try {
    const connection = new ModelClient({ ...hooks, model, maxRetries: 0, stallTimeoutMs: 60_000 });
    const { calls } = await connection.ask({
      system: 'This is a connection test.',
      messages: [{ role: 'user', content: 'Call the tool ping with the word "ready".' }],
      tools: [PING],
      signal,
    });
    const answered = `The model answered in ${((Date.now() - start) / 1000).toFixed(1)} s`;
    if (calls.length)
      return {
        ok: true,
        message: `${answered} and called a tool${connection.callsAsText ? ' through the text protocol' : ''}.`,
      };
    const advice = connection.callsAsText
      ? 'It may be too small for this work.'
      : 'If tasks go nowhere, set tool calling to "text".';
    return { ok: true, message: `${answered}, but did not call the tool it was asked to. ${advice}` };
  } catch (error) {
    return { ok: false, message: messageOf(error) };
  }
}

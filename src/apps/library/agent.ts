import { createAgent } from '../../agent/agent';
import type { Agent, AgentOptions } from '../../agent/types';
import { flowRunner } from '../../flows';
import { chatModel } from '../../node/settings/model';
import type { Tools } from '../../tools/tool';

/** The library's options for `execute`. */
export interface LibraryAgentOptions extends Omit<AgentOptions, 'tools' | 'model' | 'runFlow'> {
  /**
   * An AI SDK model, its settings as JSON, or a name as `--model` takes it. A name, or no model at all, is completed
   * from the environment and the config file.
   */
  model?: AgentOptions['model'] | string | undefined;
  /** With a name: the model's endpoint and key. */
  baseURL?: string | undefined;
  apiKey?: string | undefined;
}

export function libraryAgent(tools: Tools, { model, baseURL, apiKey, ...options }: LibraryAgentOptions): Agent {
  const named = (name: string | undefined) => ({
    ...chatModel({ model: name, baseUrl: baseURL }),
    ...(apiKey && { apiKey }),
  });
  return createAgent({
    ...options,
    tools,
    model: typeof model === 'object' ? model : named(model),
    runFlow: flowRunner(tools),
  });
}

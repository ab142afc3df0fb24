import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { fetch } from '#fetch';
import { PagehandError } from '../../utils/errors';
import { untracked } from '../../utils/waiting';
import type { Model, ModelConfig, RequestHooks } from '../types';
import { compatibleModel } from './compatible';
import { type Api, type Endpoint, endpointOf, forResponses } from './endpoint';
import { throughOllamaApi } from './ollama';

export function isConfig(model: Model | ModelConfig): model is ModelConfig {
  if (typeof model !== 'object' || !model) {
    throw new PagehandError(
      'input',
      'The model must be an AI SDK model, or settings such as {model: "openai/gpt-5.5", apiKey}.',
    );
  }
  return !('specificationVersion' in model);
}

function fetcher({ query }: Endpoint, { customFetch = fetch, transformRequestBody }: RequestHooks): typeof fetch {
  return (address, init = {}) => {
    const url = new URL(String(address));
    for (const [name, value] of query) url.searchParams.set(name, value);
    // The SDK's own user agent fails the CORS preflight of several providers in Firefox and Safari.
    const { 'user-agent': _, ...headers } = Object.fromEntries(new Headers(init.headers));
    let { body } = init;
    if (transformRequestBody) {
      const parsed = JSON.parse(String(body));
      body = JSON.stringify(transformRequestBody(parsed) ?? parsed);
    }
    return untracked(() => customFetch(url.href, { ...init, headers, body }));
  };
}

/**
 * The AI SDK model for a configuration; an AI SDK model is returned as it is. It reads no environment variable.
 * Throws, with the code `input`, when the configuration is incomplete.
 */
export function resolveModel(model: Model | ModelConfig, hooks: RequestHooks = {}): Model {
  if (!isConfig(model)) return model;
  const endpoint = endpointOf(model);
  // An empty key keeps the SDK from looking for one in the environment and sending it to a custom address.
  const { baseURL, name, apiKey = '', headers } = endpoint;
  const settings = { baseURL, apiKey, headers, fetch: fetcher(endpoint, hooks) };
  switch (endpoint.protocol) {
    case 'anthropic':
      return createAnthropic({
        ...settings,
        headers: { 'anthropic-dangerous-direct-browser-access': 'true', ...headers },
      })(name);
    case 'gemini':
      return createGoogleGenerativeAI(settings)(name);
    case 'openai':
      return compatibleModel(endpoint, settings);
  }
}

/** As `resolveModel`, on that API. `transformRequestBody` sees a request to Ollama before it is translated. */
export async function modelOn(api: Api, model: Model | ModelConfig, hooks: RequestHooks): Promise<Model> {
  if (api === 'chat' || !isConfig(model)) return resolveModel(model, hooks);
  if (api === 'ollama')
    return resolveModel(model, { ...hooks, customFetch: throughOllamaApi(hooks.customFetch ?? fetch) });
  const endpoint = forResponses(endpointOf(model));
  const { responsesModel } = await import('./responses');
  return responsesModel(endpoint, { headers: endpoint.headers, fetch: fetcher(endpoint, hooks) });
}

import { splitModel } from '../../agent/models/endpoint';
import { PRESETS, type ProviderId } from '../../agent/models/presets';
import type { ModelConfig } from '../../agent/types';
import { PagehandError } from '../../utils/errors';
import { configPath, readConfig } from './config';

type Layer = Partial<ModelConfig>;

export interface ModelFlags {
  model?: string;
  baseUrl?: string;
  toolCalling?: ModelConfig['toolCalling'];
}

function environment(prefix: string): Layer {
  const { env } = process;
  return { model: env[`${prefix}_MODEL`], baseURL: env[`${prefix}_BASE_URL`], apiKey: env[`${prefix}_API_KEY`] };
}

/** A provider's own address settles whose model it is: on OpenRouter, `openai/gpt-5` is just a name. */
function identify(written: string, baseURL: string | undefined): Pick<ModelConfig, 'provider' | 'model'> {
  if (written.startsWith('custom/')) return { model: written.slice('custom/'.length) };
  const named = splitModel(written);
  const host = (Object.keys(PRESETS) as ProviderId[]).find((id) => baseURL?.replace(/\/$/, '') === PRESETS[id].baseURL);
  return host && host !== named?.provider ? { provider: host, model: written } : (named ?? { model: written });
}

/** A key goes only where it was meant to: what was set beside another provider's model, or another address, is passed over. */
function merge(flags: Layer, env: Layer, file: Layer): ModelConfig | undefined {
  const written = flags.model || env.model || file.model;
  if (!written) return undefined;
  const named = splitModel(written)?.provider;
  const fitting = (layer: Layer): Layer =>
    !layer.model || !named || splitModel(layer.model)?.provider === named ? layer : {};
  const [fromEnv, fromFile] = [fitting(env), fitting(file)];
  const baseURL =
    flags.baseURL || fromEnv.baseURL || (named && process.env[`${named.toUpperCase()}_BASE_URL`]) || fromFile.baseURL;
  const { provider, model } = identify(written, baseURL);
  const usualKey = provider && PRESETS[provider].keyVariables.map((name) => process.env[name]).find(Boolean);
  const stored = (baseURL || undefined) === fromFile.baseURL ? fromFile : {};
  return { provider, model, baseURL, apiKey: fromEnv.apiKey || usualKey || stored.apiKey, headers: stored.headers };
}

/** The agent's model, from the flags, then the environment, then the config file. */
export function findChatModel({ model, baseUrl, toolCalling }: ModelFlags = {}): ModelConfig | undefined {
  const file = readConfig();
  const config = merge({ model, baseURL: baseUrl }, environment('PAGEHAND'), file);
  return config && { ...config, toolCalling: toolCalling ?? file.toolCalling };
}

export function noModel(): string {
  return `No model is set. Name one with --model, with PAGEHAND_MODEL, or as "model" in ${configPath()}.
Hosted: --model openai/${PRESETS.openai.example} with OPENAI_API_KEY set (or anthropic, gemini, deepseek, qwen, openrouter).
Your own: --model ollama/${PRESETS.ollama.example}, or --model NAME --base-url URL for any OpenAI-compatible server.`;
}

/** As `findChatModel`, but throws if none is set. */
export function chatModel(flags: ModelFlags = {}): ModelConfig {
  const config = findChatModel(flags);
  if (!config) throw new PagehandError('input', noModel());
  return config;
}

/** The vision model, from the flags, then PAGEHAND_VISION_MODEL and its kin, then `vision` in the config file. */
export function visionModel({ model, baseUrl }: ModelFlags = {}): ModelConfig | undefined {
  return merge({ model, baseURL: baseUrl }, environment('PAGEHAND_VISION'), readConfig().vision ?? {});
}

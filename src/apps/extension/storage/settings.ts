import { PRESETS, type ProviderId } from '../../../agent/models/presets';
import type { ModelConfig, Skill } from '../../../agent/types';
import type { Pairing } from '../../../bridge/pairing';
import type { Secret } from '../../../policy/types';
import { load, store, watch } from './versioned';

export type Provider = ProviderId | 'custom';

export interface Endpoint {
  model: string;
  baseURL: string;
  apiKey: string;
}

/** Each provider keeps its own endpoint, so that a change of provider neither loses a key nor sends it to another. */
export interface ModelChoice {
  provider: Provider | '';
  endpoints: Partial<Record<Provider, Endpoint>>;
}

export interface Settings {
  version: 1;
  language: 'auto' | 'en-US' | 'zh-CN';
  theme: 'auto' | 'light' | 'dark';
  chat: ModelChoice;
  vision: ModelChoice;
  driver: 'cdp' | 'content-script';
  source: 'dom' | 'ax';
  maxSteps: number;
  instructions: string;
  /** By site pattern, as the tools' rules take it. */
  sites: Record<string, 'always' | 'never'>;
  secrets: Record<string, Secret>;
  skills: Skill[];
  pairing: Pairing | null;
}

const KEY = 'settings';

const DEFAULTS: Settings = {
  version: 1,
  language: 'auto',
  theme: 'auto',
  chat: { provider: '', endpoints: {} },
  vision: { provider: '', endpoints: {} },
  driver: 'cdp',
  source: 'dom',
  maxSteps: 40,
  instructions: '',
  sites: {},
  secrets: {},
  skills: [],
  pairing: null,
};

export async function readSettings(): Promise<Settings> {
  return { ...DEFAULTS, ...(await load<Settings>(KEY, 1)) };
}

/** The settings page, the panels and the service worker all write, so each change is made under a lock. */
export async function updateSettings(change: (settings: Settings) => Partial<Settings>): Promise<void> {
  await navigator.locks.request(KEY, async () => {
    const settings = await readSettings();
    await store(KEY, { ...settings, ...change(settings) });
  });
}

export function watchSettings(listener: () => void): () => void {
  return watch(KEY, listener);
}

export function endpointOf({ endpoints }: ModelChoice, provider: Provider): Endpoint {
  const preset = provider === 'custom' ? undefined : PRESETS[provider];
  return endpoints[provider] ?? { model: preset?.example ?? '', baseURL: preset?.baseURL ?? '', apiKey: '' };
}

/** Nothing until a provider is chosen. */
export function modelOf(choice: ModelChoice): ModelConfig | undefined {
  const { provider } = choice;
  if (!provider) return;
  const { model, baseURL, apiKey } = endpointOf(choice, provider);
  return {
    provider: provider === 'custom' ? undefined : provider,
    model: model.trim(),
    baseURL: baseURL.trim() || undefined,
    apiKey: apiKey.trim() || undefined,
  };
}

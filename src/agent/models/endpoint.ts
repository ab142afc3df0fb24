import { PagehandError } from '../../utils/errors';
import type { ModelConfig } from '../types';
import { PRESETS, type Preset, type ProviderId } from './presets';

/** A ModelConfig with its preset applied. */
export interface Endpoint {
  provider: ProviderId | undefined;
  protocol: Preset['protocol'];
  name: string;
  /** Without a query or a trailing slash. */
  baseURL: string;
  query: URLSearchParams;
  apiKey: string | undefined;
}

const PROVIDERS = Object.keys(PRESETS).join(', ');

/** Splits `provider/name`. Undefined if what stands before the slash is no provider. */
export function splitModel(model: string): { provider: ProviderId; model: string } | undefined {
  const [, prefix = '', name = ''] = /^([^/]+)\/(.*)$/.exec(model.trim()) ?? [];
  const provider = prefix.toLowerCase();
  return Object.hasOwn(PRESETS, provider) ? { provider: provider as ProviderId, model: name } : undefined;
}

function parseAddress(written: string): URL {
  // A page may name its own proxy by a path.
  const base = written.startsWith('/') ? globalThis.location?.href : undefined;
  const local = /^(localhost|\d+\.\d+\.\d+\.\d+|\[[\d:a-f]+\])(:|\/|$)/i.test(written);
  const address =
    written.startsWith('/') || written.includes('://') ? written : `${local ? 'http' : 'https'}://${written}`;
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (url?.username || url?.password) {
    throw new PagehandError(
      'input',
      'The base URL holds a user name or password. Give them as a key or a header instead.',
    );
  }
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new PagehandError(
    'input',
    `The base URL "${written}" is not an http or https address, such as https://host/v1.`,
  );
}

/** Throws, with the code `input`, when the configuration cannot name an endpoint. */
export function endpointOf(config: ModelConfig): Endpoint {
  const written = config.baseURL?.trim();
  const { provider, model = '' } = (!config.provider && !written && splitModel(config.model ?? '')) || config;
  if (provider && !Object.hasOwn(PRESETS, provider)) {
    throw new PagehandError('input', `There is no provider "${provider}". The providers are ${PROVIDERS}.`);
  }
  const preset = provider && PRESETS[provider];
  const name = model.trim();
  if (!name)
    throw new PagehandError('input', `No model is named. Give one${preset ? `, such as ${preset.example}` : ''}.`);
  const address = written || preset?.baseURL;
  if (!address) {
    throw new PagehandError(
      'input',
      `"${name}" names no provider. Write provider/name with one of ${PROVIDERS}, or give a base URL.`,
    );
  }
  const apiKey = config.apiKey?.trim() || undefined;
  if (!apiKey && !written && preset?.keyVariables[0]) {
    throw new PagehandError(
      'input',
      `${preset.label} needs an API key (${preset.keyVariables[0]}). Get one at ${preset.keyPage}`,
    );
  }
  if (apiKey && /[^!-~]/.test(apiKey)) {
    throw new PagehandError('input', 'The API key holds a space or a character that no key has. Copy it again.');
  }
  const url = parseAddress(address);
  // People paste the address from a provider's curl example, or only the host.
  const path = url.pathname.replace(/(\/chat\/completions|\/messages)?\/*$/, '');
  const usualPath = preset ? new URL(preset.baseURL).pathname.replace(/\/$/, '') : '';
  const protocol = preset?.protocol ?? 'openai';
  const baseURL = url.origin + (path || usualPath);
  return {
    provider,
    protocol,
    name,
    // Anthropic's own clients take a base URL without the version.
    baseURL: protocol === 'anthropic' ? baseURL.replace(/(\/v1)?$/, '/v1') : baseURL,
    query: url.searchParams,
    apiKey,
  };
}

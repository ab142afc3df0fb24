import { PagehandError } from '../../utils/errors';
import type { ModelConfig } from '../types';
import { PRESETS, type Preset, type ProviderId } from './presets';

/** Of the services that speak OpenAI's protocol, two have a better API of their own. */
export type Api = 'chat' | 'responses' | 'ollama';

/** A ModelConfig with its preset applied. */
export interface Endpoint {
  provider: ProviderId | undefined;
  protocol: Preset['protocol'];
  /** The one that the agent tries first. */
  api: Api;
  name: string;
  /** Without a query or a trailing slash. */
  baseURL: string;
  query: URLSearchParams;
  apiKey: string | undefined;
  /** Those that the user gave, and the key where the protocol's own header is not enough. */
  headers: Record<string, string>;
}

const AZURE_HOST = /\.(azure\.(com|us|cn)|azure-api\.net)$/;
const AZURE_DEPLOYMENT = /\/deployments\/([^/]+)$/;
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
  const protocol = preset?.protocol ?? 'openai';
  const azure =
    protocol === 'openai' &&
    (AZURE_HOST.test(url.hostname) ||
      url.searchParams.has('api-version') ||
      /\/openai\/deployments\//.test(url.pathname));
  const api = protocol === 'openai' ? apiOf(url, provider) : 'chat';
  // People paste the address from a provider's curl example, or only the host.
  let path = url.pathname.replace(/(\/chat\/completions|\/messages|\/responses)?\/*$/, '');
  if (api === 'ollama') path = path.replace(/\/api(\/chat)?$/, '/v1');
  const usualPath = preset ? new URL(preset.baseURL).pathname.replace(/\/$/, '') : api === 'ollama' ? '/v1' : '';
  const baseURL = url.origin + (path || (azure ? '/openai/v1' : usualPath));
  return {
    provider,
    protocol,
    api,
    name,
    // Anthropic's own clients take a base URL without the version.
    baseURL: protocol === 'anthropic' ? baseURL.replace(/(\/v1)?$/, '/v1') : baseURL,
    query: url.searchParams,
    apiKey,
    // An Entra ID token, which is a JWT, goes as a bearer token alone.
    headers: { ...(azure && apiKey && !apiKey.startsWith('eyJ') && { 'api-key': apiKey }), ...config.headers },
  };
}

function apiOf({ host, port, pathname }: URL, provider: ProviderId | undefined): Api {
  if (provider === 'ollama' || (!provider && port === '11434')) return 'ollama';
  return /(^|\.)api\.openai\.com$/.test(host) || /\/responses\/*$/.test(pathname) ? 'responses' : 'chat';
}

/** Azure serves the Responses API beside its deployments, not under each. */
export function forResponses(endpoint: Endpoint): Endpoint {
  const name = AZURE_DEPLOYMENT.exec(endpoint.baseURL)?.[1];
  if (!name) return endpoint;
  const query = new URLSearchParams([...endpoint.query].filter(([key]) => key !== 'api-version'));
  return { ...endpoint, name, query, baseURL: endpoint.baseURL.replace(AZURE_DEPLOYMENT, '/v1') };
}

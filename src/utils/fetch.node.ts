// `#fetch` in Node, whose own fetch ignores HTTPS_PROXY and NO_PROXY.
import type { Dispatcher, RequestInit } from 'undici';
import { messageOf } from './errors';

const LOOPBACK = /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\])$/;

const dispatchers = new Map<string, Dispatcher>();

function proxyFor({ protocol, hostname }: URL): string | undefined {
  const { https_proxy, HTTPS_PROXY, http_proxy, HTTP_PROXY } = process.env;
  const proxy = (protocol === 'https:' && (https_proxy || HTTPS_PROXY)) || http_proxy || HTTP_PROXY;
  if (!proxy || !hostname || LOOPBACK.test(hostname)) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export const fetch: typeof globalThis.fetch = async (input, init) => {
  const url = new URL(String(input));
  const proxy = proxyFor(url);
  if (!proxy) return globalThis.fetch(input, init);
  const undici = await import('undici');
  try {
    // Many proxies tunnel only to port 443, so plain HTTP is forwarded.
    const dispatcher =
      dispatchers.get(proxy) ??
      new undici.EnvHttpProxyAgent({ httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false });
    dispatchers.set(proxy, dispatcher);
    return (await undici.fetch(url, { ...(init as RequestInit), dispatcher })) as unknown as Response;
  } catch (error) {
    if (init?.signal?.aborted) throw error;
    // The proxy's address may hold a password.
    const cause = new Error(
      `${messageOf(rootCause(error))}; HTTPS_PROXY or HTTP_PROXY applies, unless NO_PROXY names the host`,
    );
    throw new TypeError('fetch failed', { cause });
  }
};

import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { fetch } from '#fetch';
import { type Endpoint, endpointOf } from '../../src/agent/models/endpoint';
import type { ModelConfig } from '../../src/agent/types';
import { messageOf } from '../../src/utils/errors';
import { SCRIPTED_TASK, scriptedReply } from './scripted-model';
import { type Shop, startShop } from './shop';

/** A scripted step waits this many milliseconds, so that a person can follow it. */
const PACE = 800;
const PROXY = '/llm/v1';
const OLLAMA = '/llm/api/chat';
const BUILT = /^\/(pagehand(\.iife)?\.js|bookmarklet\.html|(pagehand|ocr)\/[\w-]+\.\w+)$/;
const TYPES: Record<string, string> = { '.js': 'text/javascript', '.html': 'text/html' };
const KEY_HEADERS = { openai: 'authorization', anthropic: 'x-api-key', gemini: 'x-goog-api-key' };
const SUGGESTIONS = [SCRIPTED_TASK, 'Which bicycle is the cheapest?', 'List the accessories and their prices'];

/** The shop with the script tag in every page. Without a model, a script answers the panel's one suggestion. */
export async function startShopWithPanel(model: ModelConfig | undefined): Promise<Shop> {
  const endpoint = model && endpointOf(model);
  const script = {
    src: '/pagehand.js',
    'data-model': endpoint?.name ?? 'scripted',
    'data-provider': endpoint?.provider ?? '',
    'data-tool-calling': model?.toolCalling ?? '',
    'data-base-url': PROXY,
    'data-title': model ? 'Shop assistant' : 'Shop assistant (scripted)',
    'data-suggestions': (model ? SUGGESTIONS : [SCRIPTED_TASK]).join('|'),
    'data-theme': 'light',
    'data-open': 'true',
  };

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { pathname } = new URL(request.url ?? '/', shop.url);
    if (BUILT.test(pathname)) {
      const file = await readFile(new URL(`..${pathname}`, import.meta.url)).catch(() => undefined);
      const type = TYPES[extname(pathname)] ?? 'application/octet-stream';
      return response.writeHead(file ? 200 : 404, { 'content-type': type }).end(file);
    }
    if (!pathname.startsWith(`${PROXY}/`) && pathname !== OLLAMA) return response.writeHead(404).end();
    // Otherwise any site that the user has open could spend the key.
    if (request.headers.origin !== shop.url) return response.writeHead(403).end(`Open the shop at ${shop.url}.`);
    if (endpoint) return forward(request, response, endpoint);
    const reply = await sleep(PACE, scriptedReply(await json(request)));
    return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  }

  const shop = await startShop({
    script,
    fallback: (request, response) =>
      void serve(request, response).catch((error) =>
        response.headersSent ? response.destroy() : response.writeHead(502).end(messageOf(error)),
      ),
  });
  return shop;
}

async function forward(
  request: IncomingMessage,
  response: ServerResponse,
  { baseURL, query, protocol, apiKey, headers: more }: Endpoint,
): Promise<void> {
  const url = new URL(
    request.url === OLLAMA ? baseURL.replace(/(\/v1)?$/, '/api/chat') : baseURL + request.url?.slice(PROXY.length),
  );
  for (const [name, value] of query) url.searchParams.set(name, value);
  const own = Object.entries(request.headers).filter(([name]) =>
    /^(content-type|anthropic-(version|beta))$/.test(name),
  );
  const key = apiKey && { [KEY_HEADERS[protocol]]: protocol === 'openai' ? `Bearer ${apiKey}` : apiKey };
  const headers = { ...Object.fromEntries(own), ...key, ...more } as Record<string, string>;
  const reply = await fetch(url, { method: 'POST', headers, body: await text(request) }).catch((cause) => {
    throw new Error(`The demo's server could not reach ${baseURL}.`, { cause });
  });
  const passed = [...reply.headers].filter(([name]) => /^(content-type|retry-after(-ms)?)$/.test(name));
  response.writeHead(reply.status, Object.fromEntries(passed));
  await pipeline((reply.body ?? []) as AsyncIterable<Uint8Array>, response);
}

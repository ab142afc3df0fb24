// A scripted model on loopback. It speaks OpenAI's, Anthropic's, Gemini's and Ollama's protocols, chosen by the request's path.
//
//   const model = await startModel([
//     { text: 'A note.', call: ['navigate', { url }] },
//     (turn) => act({ do: 'click', uid: turn.uid('Pay') }),
//     (turn) => `DONE: ${/Order \d+/.exec(turn.latest)}`,
//   ]);
//   createAgent({ tools, model: model.config }), or: pagehand run TASK ...model.flags
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { protocolOf } from './model-protocols';

export interface Turn {
  /** The request as it came. */
  body;
  headers;
  path: string;
  /** The system prompt, and each message, as text. */
  system: string;
  texts: string[];
  /** The text of everything since the model's last reply. */
  latest: string;
  tools: string[];
  /** The UID of the newest element whose role and name hold this text. */
  uid(name: string): number;
}

export interface Reply {
  text?: string;
  reasoning?: string;
  /** A tool's name and input. A string is sent as the arguments, verbatim. */
  call?: [string, unknown];
  calls?: [string, unknown][];
  finish?: string;
  /** An HTTP error instead of a reply. */
  status?: number;
  error?: unknown;
  headers?: Record<string, string>;
  /** Sends the first events, then nothing more, or cuts the connection. */
  stall?: boolean;
  drop?: boolean;
  /** Answers with JSON though a stream was asked for. */
  whole?: boolean;
  cachedTokens?: number;
  /** More fields for the reply, in the protocol's own terms. */
  extra?;
}

/** A string is a reply of that text. A function may wait, to hold the model in the middle of a step. */
export type Move = string | Reply | ((turn: Turn) => string | Reply | Promise<string | Reply>);

/** How one real service differs: `check` gives its error for a request that it refuses, and `dress` shapes a reply. */
export interface Service {
  check?(turn: Turn): Reply | undefined;
  dress?(reply: Reply, turn: Turn): Reply;
}

export const act = (...actions: object[]): Reply => ({ call: ['act', { actions }] });

/** `script` is the moves in order, or one function for all of them. A refused request uses up no move. */
export async function startModel(script: Move[] | Extract<Move, (turn: Turn) => unknown>, service: Service = {}) {
  const requests: Turn[] = [];
  const refusals: Reply[] = [];
  let moves = 0;

  async function decide(turn: Turn, problem?: string): Promise<Reply> {
    const refusal = service.check?.(turn) ?? (problem ? { status: 400, error: problem } : undefined);
    if (refusal) {
      refusals.push(refusal);
      return refusal;
    }
    requests.push(turn);
    const move = Array.isArray(script) ? script[moves++] : script;
    if (move === undefined) throw new Error(`the script has no move ${moves}; the model last saw: ${turn.latest}`);
    const made = typeof move === 'function' ? await move(turn) : move;
    const { call, ...reply } = typeof made === 'string' ? ({ text: made } as Reply) : made;
    reply.calls ??= call ? [call] : [];
    return reply.status ? reply : (service.dress?.(reply, turn) ?? reply);
  }

  const server = createServer(async (request, response) => {
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-allow-headers', request.headers['access-control-request-headers'] ?? '*');
    response.setHeader('access-control-expose-headers', '*');
    const protocol = protocolOf(request.url);
    if (request.method === 'OPTIONS') return response.end();
    if (!protocol) return response.writeHead(404).end('Not found');
    const body = await json(request).catch(() => undefined);
    if (!body) return response.destroy();
    const { system, messages, tools } = protocol.read(body);
    const texts = messages.map((message) => message.text);
    const turn: Turn = {
      body,
      headers: request.headers,
      path: request.url,
      system,
      texts,
      latest: texts.slice(messages.findLastIndex((message) => message.mine) + 1).join('\n'),
      tools,
      uid(name) {
        const elements = [...texts.join('\n').matchAll(/(?<!\\)\[(\d+)([: ](?:\\.|[^\]\\])*)\]/g)];
        const found = elements.findLast((element) => element[2].includes(name));
        if (!found) throw new Error(`no element "${name}" in: ${texts.join('\n')}`);
        return Number(found[1]);
      },
    };
    const halfPair =
      /(?<!\\)\\ud[89a-f]/.test(JSON.stringify(body)) && 'The body is not valid JSON: no low surrogate in string';
    const reply = await decide(turn, halfPair || protocol.check(body)).catch(
      (error): Reply => ({ status: 418, error: error.message }),
    );
    if (reply.status) {
      const error =
        typeof reply.error === 'object' ? reply.error : protocol.error(reply.error ?? 'Scripted failure', reply.status);
      return response
        .writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
        .end(JSON.stringify(error));
    }
    const context = { id: `${requests.length}`, promptTokens: Math.ceil(JSON.stringify(body).length / 4) };
    if (reply.whole || !(body.stream || request.url.includes('stream'))) {
      return response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify(protocol.whole(reply, context)));
    }
    const events = protocol
      .stream(reply, context)
      .map((event) => (typeof event === 'string' ? event : JSON.stringify(event)))
      .map((event) => (protocol.lines ? `${event}\n` : `data: ${event}\n\n`));
    response.writeHead(200, { 'content-type': protocol.lines ? 'application/x-ndjson' : 'text/event-stream' });
    if (reply.stall || reply.drop) response.write(events.slice(0, 2).join(''), () => reply.drop && response.destroy());
    else response.end(events.join(''));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const origin = `http://127.0.0.1:${server.address().port}`;
  const baseURL = `${origin}/v1`;
  return {
    origin,
    baseURL,
    config: { model: 'scripted', baseURL },
    flags: ['--model', 'scripted', '--base-url', baseURL],
    /** The requests that were taken, and the errors given to those that were not. */
    requests,
    refusals,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

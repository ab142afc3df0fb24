import { APICallError } from 'ai';
import { messageOf } from '../../utils/errors';
import { isRecord, jsonIn } from './arguments';
import type { Endpoint } from './endpoint';
import { PRESETS } from './presets';

const LONGEST_WAIT_MS = 120_000;

const TOO_LONG =
  /context.(length|window|size)|(input|prompt).(length|tokens? (count|limit))|(prompt|input|request|messages?) (is |are )?too (long|large)|too many tokens|token count/i;

interface Details {
  status?: number;
  waitMs?: number;
  /** What the service said of a request that it will not take as it is. */
  refusal?: string;
  kind?: 'too-long' | 'no-api';
  /** How many tokens of reply the account's credit covers. */
  affordable?: number;
}

/** A failed model request, explained. */
export class Fault extends Error {
  constructor(
    message: string,
    /** How many further tries it is worth. */
    readonly retries = 0,
    readonly details: Details = {},
  ) {
    super(message);
  }
}

/** The service's own words, from any of the shapes that error bodies come in. */
function wordsOf(body: unknown): string {
  if (Array.isArray(body)) return wordsOf(body[0]);
  if (!isRecord(body)) return String(body ?? '');
  const upstream = isRecord(body.metadata) && body.metadata.raw ? ` ${body.metadata.raw}` : '';
  return wordsOf(body.error ?? body.message ?? body.detail ?? JSON.stringify(body)) + upstream;
}

function waitOf({ responseHeaders: headers = {}, responseBody = '' }: APICallError): number | undefined {
  // Gemini names the delay in the body.
  const after = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  const waits = [Number(headers['retry-after-ms']), Number(after) * 1000, Date.parse(after ?? '') - Date.now()];
  return waits.find((wait) => wait >= 0);
}

function unreachable(error: unknown, where: string, endpoint?: Endpoint): Fault {
  const cause = messageOf(error).replace('Cannot connect to API: ', '').replace(/\.$/, '') || 'no connection';
  const preset = endpoint?.provider && PRESETS[endpoint.provider];
  const advice = /certificate/i.test(cause)
    ? 'If your network has a certificate authority of its own, name its file in NODE_EXTRA_CA_CERTS.'
    : preset && !preset.keyVariables.length
      ? `Check that ${preset.label} is running and serves that address.`
      : 'Check the address and the network.';
  const origin = globalThis.location?.origin;
  const cors = origin
    ? ` A browser reports a CORS refusal the same way: the endpoint must allow the origin ${origin}${endpoint?.provider === 'ollama' ? ' (OLLAMA_ORIGINS)' : ''}.`
    : '';
  return new Fault(`Could not reach the model at ${where} (${cause}). ${advice}${cors}`, 2);
}

function refused(error: APICallError, status: number, where: string, endpoint?: Endpoint): Fault {
  const body = error.responseBody ?? '';
  const words = /^\s*</.test(body) ? 'a web page' : wordsOf(/^\s*[[{]/.test(body) ? jsonIn(body)[0] : body).trim();
  const said = `HTTP ${status}${words ? `: ${words.slice(0, 400)}` : ''}`;
  const preset = endpoint?.provider && PRESETS[endpoint.provider];
  const name = endpoint ? `"${endpoint.name}"` : 'of that name';

  if (status === 403 && endpoint?.api === 'ollama') {
    const origin = globalThis.location?.origin ?? 'chrome-extension://*';
    return new Fault(
      `Ollama refuses requests from this origin (${said}). Set OLLAMA_ORIGINS=${origin} in its environment and restart it.`,
    );
  }
  if (status === 401 || /API_KEY_INVALID/.test(body)) {
    const problem = endpoint && !endpoint.apiKey ? 'needs an API key' : 'rejected the API key';
    const variable = preset?.keyVariables[0];
    return new Fault(`${where} ${problem} (${said}). Check the key${variable ? ` (${variable})` : ''}.`);
  }
  // Qwen, and the gateways to it, call a limit by the minute a lack of quota.
  const spent =
    /insufficient_quota/.test(body) &&
    (status !== 429 || endpoint?.provider === 'openai' || /openai\.com/.test(body + error.url));
  if (status === 402 || spent || /credit balance|Arrearage/i.test(body)) {
    const affordable = /max_tokens/.test(body) ? Number(/afford (\d+)/.exec(body)?.[1] ?? Infinity) : undefined;
    const message = `The account at ${where} has no credit left (${said}). Top it up, or choose another model.`;
    return new Fault(message, 0, { status, affordable });
  }
  if (status === 403)
    return new Fault(`${where} denied access (${said}). Check that this key may use the model, from this region.`);
  // OpenAI names the field at fault beside its words.
  const fields = [...body.matchAll(/"(?:code|param)":\s*"([^"]*)"/g)].map(([, value]) => value);
  const details = { status, refusal: [words, ...fields].join(' ') };
  if (status === 413 || (status !== 429 && TOO_LONG.test(body))) return tooLong(said, details);
  if (error.isRetryable && status !== 501) {
    const waitMs = waitOf(error);
    const problem = `${where} ${status === 429 ? 'is limiting requests' : 'failed'} (${said}).`;
    if (waitMs && waitMs > LONGEST_WAIT_MS)
      return new Fault(`${problem} It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes; try again then.`);
    return new Fault(problem, Infinity, { ...details, waitMs });
  }
  if (
    /model_not_found|not_found_error|DeploymentNotFound|model.*(not found|not exist)|(invalid|not a valid|unknown|no such) model/i.test(
      body,
    )
  ) {
    const advice = endpoint?.api === 'ollama' ? `Run: ollama pull ${endpoint.name}` : 'Check its name.';
    return new Fault(`${where} has no model ${name} (${said}). ${advice}`, 0, details);
  }
  if ([404, 405, 501].includes(status)) {
    const advice = 'Check the name, and the base URL, which usually ends in /v1.';
    return new Fault(`There is no such model or API at ${where} (${said}). ${advice}`, 0, {
      ...details,
      kind: 'no-api',
    });
  }
  return new Fault(`${where} refused the request (${said}).`, 0, details);
}

function tooLong(said: string, details: Details): Fault {
  const message = `The prompt is too long for this model (${said}). Lower contextTokens (--context-tokens).`;
  return new Fault(message, 0, { ...details, kind: 'too-long' });
}

/** Says why a model request failed, what to do about it, and whether to try again. */
export function faultOf(error: unknown, endpoint?: Endpoint): Fault {
  if (error instanceof Fault) return error;
  const call = APICallError.isInstance(error) ? error : undefined;
  const where =
    endpoint?.baseURL ?? (call && URL.canParse(call.url) ? new URL(call.url).origin : "the model's service");
  if (call?.statusCode && call.statusCode >= 300) return refused(call, call.statusCode, where, endpoint);
  if (!call?.statusCode && (call || error instanceof TypeError)) return unreachable(error, where, endpoint);
  // The request was taken, and then the stream broke or carried an error.
  const words = error instanceof Error ? error.message : wordsOf(error);
  if (TOO_LONG.test(words)) return tooLong(words.slice(0, 400), { refusal: words });
  return new Fault(`The reply from ${where} broke off (${words.slice(0, 400)}).`, Infinity, { refusal: words });
}

import { type ImagePart, type ModelMessage, simulateStreamingMiddleware, wrapLanguageModel } from 'ai';
import { PagehandError } from '../../utils/errors';
import { abortable } from '../../utils/waiting';
import { promptTokens } from '../history/fold';
import type { AgentEvent, AgentOptions, Model } from '../types';
import { ADAPTATIONS, type Adaptation } from './adaptations';
import { notesInThinking, THINKING_OPTIONS, withNotes } from './claude';
import { type Api, type Endpoint, endpointOf } from './endpoint';
import { Fault, faultOf } from './faults';
import { type Reply, readReply } from './reply';
import { type Request, requestOnce } from './request';
import { isConfig, modelOn } from './resolve';
import { asPlainText, protocolPrompt } from './text-protocol';

export type ConnectionOptions = Pick<
  AgentOptions,
  'model' | 'customFetch' | 'transformRequestBody' | 'temperature' | 'maxRetries' | 'stallTimeoutMs'
>;

const NO_IMAGE = 'The image is left out, as your service refused it. Use recognize_image to learn what one shows.';
/** The bounds of a reply's limit, once the credit calls for one. */
const REPLY_TOKENS = { least: 400, most: 16_000 };

const imagesIn = (messages: ModelMessage[]): ImagePart[] =>
  messages.flatMap(({ role, content }) =>
    role === 'user' && typeof content !== 'string' ? content.filter((part) => part.type === 'image') : [],
  );

function withoutImages(message: ModelMessage): ModelMessage {
  if (message.role !== 'user' || typeof message.content === 'string') return message;
  return {
    ...message,
    content: message.content.map((part) => (part.type === 'text' ? part.text : NO_IMAGE)).join('\n'),
  };
}

function withoutReasoning(message: ModelMessage): ModelMessage {
  if (message.role !== 'assistant' || typeof message.content === 'string') return message;
  return { role: 'assistant', content: message.content.filter((part) => part.type !== 'reasoning') };
}

/** Providers refuse a prompt that holds half of a surrogate pair, and so every later prompt too. */
function wellFormed<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_, item) => (typeof item === 'string' ? item.toWellFormed() : item));
}

function backoff({ details }: Fault, retries: number): number {
  // Most rate limits count by the minute, so four waits must outlast one.
  const wait = details.status === 429 ? 2000 * 3 ** (retries - 1) : 250 * 2 ** retries;
  return Math.round(details.waitMs ?? Math.min(40_000, wait * (1 + Math.random() / 2)));
}

/** A change to the request. If `undo` gives true for the next fault, the change was a wrong guess and is taken back. */
interface Remedy {
  notice: string;
  undo?(next: Fault): boolean;
}

/** A model, with the retries and the adaptations that it takes to get a usable reply from it. */
export class ModelClient {
  private readonly endpoint: Endpoint | undefined;
  private readonly models = new Map<Api, Promise<Model>>();
  private readonly adapted = new Set<Adaptation>();
  /** Adaptations that are made, or that cannot be. */
  private readonly spent = new Set<Adaptation>();
  private readonly refusedImages = new WeakSet<ImagePart>();
  private maxOutputTokens: number | undefined;

  constructor(private readonly options: ConnectionOptions) {
    const { model } = options;
    const config = isConfig(model) ? model : undefined;
    const endpoint = config && endpointOf(config);
    this.endpoint = endpoint;
    if (config?.toolCalling === 'text') this.adapted.add('textCalls');
    if (config?.toolCalling && config.toolCalling !== 'auto') this.spent.add('textCalls');
    if (notesInThinking(isConfig(model) ? model.model : model.modelId)) this.adopt('keepNotes');
    if (endpoint?.api !== 'chat') this.spent.add('responsesApi');
    if (endpoint?.api !== 'ollama' && endpoint?.api !== 'responses') this.spent.add('chatApi');
    if (isConfig(model) ? endpoint?.protocol !== 'anthropic' : !model.provider.includes('anthropic'))
      this.spent.add('noBetas').add('noThinkingSetting');
  }

  get callsAsText(): boolean {
    return this.adapted.has('textCalls');
  }

  /**
   * Throws the signal's reason, or a PagehandError: with the code `limit` if the prompt is too long, and otherwise
   * `model`. `onTry` comes before each try.
   */
  async ask(request: Request, onTry?: () => void, onRetry?: (event: AgentEvent) => void): Promise<Reply> {
    const { maxRetries = 4 } = this.options;
    const images = imagesIn(request.messages).filter((image) => !this.refusedImages.has(image));
    let last: { fault: Fault; remedy: Remedy | undefined } | undefined;
    for (let retries = 0; ; ) {
      request.signal.throwIfAborted();
      onTry?.();
      try {
        return await this.try(request);
      } catch (error) {
        request.signal.throwIfAborted();
        let fault = faultOf(error, this.endpoint);
        if (last?.remedy?.undo?.(fault)) ({ fault } = last);
        const allowed = Math.min(maxRetries, fault.retries);
        // A server error may pass by itself, so it gets one plain retry before an image is blamed.
        const suspects = retries >= Math.min(allowed, 1) ? images : [];
        const remedy = this.adapt(fault) ?? this.limitReply(fault) ?? this.dropImages(fault, suspects);
        last = { fault, remedy };
        const message = remedy?.notice ?? this.withoutKey(fault.message);
        if (!remedy && retries++ >= allowed) {
          const code = fault.details.kind === 'too-long' ? 'limit' : 'model';
          throw new PagehandError(code, retries > 1 ? `${message} Tried ${retries} times.` : message);
        }
        const delayMs = remedy ? 0 : backoff(fault, retries);
        const maxAttempts = (remedy ? maxRetries : allowed) + 1;
        onRetry?.({ type: 'retry', attempt: retries + 1, maxAttempts, delayMs, message });
        let timer: ReturnType<typeof setTimeout> | undefined;
        const wait = new Promise((resolve) => {
          timer = setTimeout(resolve, delayMs);
        });
        await abortable(wait, request.signal).finally(() => clearTimeout(timer));
      }
    }
  }

  private withoutKey(message: string): string {
    const key = this.endpoint?.apiKey ?? '';
    return key.length < 8 ? message : message.replaceAll(key, '••••');
  }

  private adopt(name: Adaptation): void {
    this.spent.add(name);
    this.adapted.add(name);
  }

  private adaptationFor(fault: Fault): Adaptation | undefined {
    return (Object.keys(ADAPTATIONS) as Adaptation[]).find(
      (name) => !this.spent.has(name) && ADAPTATIONS[name].when(fault),
    );
  }

  private adapt(fault: Fault): Remedy | undefined {
    // OpenAI at another address may have either API alone.
    const otherApi = fault.details.kind === 'no-api' && this.endpoint?.provider === 'openai' && this.api === 'chat';
    const name = otherApi && !this.spent.has('responsesApi') ? 'responsesApi' : this.adaptationFor(fault);
    if (!name) return undefined;
    this.adopt(name);
    const changesApi = name === 'responsesApi' || name === 'chatApi';
    return {
      notice: ADAPTATIONS[name].notice,
      undo: (next) => changesApi && next.details.kind === 'no-api' && this.adapted.delete(name),
    };
  }

  /** OpenRouter wants credit for the longest reply that a request allows, which by default is the model's longest. */
  private limitReply({ details }: Fault): Remedy | undefined {
    if (details.affordable === undefined) return undefined;
    const limit = Math.floor(Math.min(details.affordable, this.maxOutputTokens ?? REPLY_TOKENS.most) * 0.75);
    if (limit < REPLY_TOKENS.least) return undefined;
    this.maxOutputTokens = limit;
    return { notice: `The credit is low, so replies are limited to ${limit} tokens.` };
  }

  /** Each service has its own words for an image that it cannot take, so the test is a try without. It empties `images`. */
  private dropImages({ details }: Fault, images: ImagePart[]): Remedy | undefined {
    if (!images.length || details.refusal === undefined || details.status === 429) return undefined;
    const dropped = images.splice(0);
    for (const image of dropped) this.refusedImages.add(image);
    return {
      notice: 'The request failed with an image in it, so it is sent without.',
      undo: (next) => {
        const blameless = next.details.status === details.status && !this.adaptationFor(next);
        if (blameless) for (const image of dropped) this.refusedImages.delete(image);
        return blameless;
      },
    };
  }

  private get api(): Api {
    if (this.adapted.has('responsesApi')) return 'responses';
    return this.adapted.has('chatApi') ? 'chat' : (this.endpoint?.api ?? 'chat');
  }

  private async model(): Promise<Model> {
    const { api, options } = this;
    const model = this.models.get(api) ?? modelOn(api, options.model, options);
    this.models.set(api, model);
    const chosen = await model;
    return this.adapted.has('noStream') && api !== 'ollama' && chosen.specificationVersion === 'v3'
      ? wrapLanguageModel({ model: chosen, middleware: simulateStreamingMiddleware() })
      : chosen;
  }

  private async try(request: Request): Promise<Reply> {
    const { adapted, options } = this;
    let { system, messages, tools } = request;
    messages = messages.map((message) =>
      imagesIn([message]).some((image) => this.refusedImages.has(image)) ? withoutImages(message) : message,
    );
    if (adapted.has('noReasoning')) messages = messages.map(withoutReasoning);
    if (adapted.has('textCalls'))
      [system, messages, tools] = [`${system}\n\n${protocolPrompt(tools)}`, asPlainText(messages), []];
    const thinking = THINKING_OPTIONS[adapted.has('noBetas') ? 'summaries' : 'updates'];
    const raw = await requestOnce(
      await this.model(),
      { ...request, ...wellFormed({ system, messages, tools }) },
      {
        temperature: adapted.has('noTemperature') ? undefined : options.temperature,
        maxOutputTokens: this.maxOutputTokens,
        stallTimeoutMs: options.stallTimeoutMs ?? 90_000,
        providerOptions: {
          ...(adapted.has('keepNotes') && !adapted.has('noThinkingSetting') && { anthropic: { thinking } }),
          ...(adapted.has('noEffort') && { openaiCompatible: { reasoningEffort: 'none' } }),
        },
      },
    );
    if (this.endpoint?.api === 'ollama' && this.api === 'chat') checkUncut(raw.usage.inputTokens, messages);
    const reply = readReply(adapted.has('keepNotes') ? withNotes(raw) : raw, request);
    if (!reply.text && !reply.calls.length) throw new Fault("The model's reply was empty.", Infinity);
    return reply;
  }
}

/** Behind a proxy that hides Ollama's own API, its count of what it read is the only sign of a cut. */
function checkUncut(read: number | undefined, messages: ModelMessage[]): void {
  if (!read || read > promptTokens(messages.map(withoutReasoning).map(withoutImages)) * 0.75) return;
  throw new Fault(
    `Ollama read only ${read} tokens of the prompt. Let your proxy pass /api/chat, or raise OLLAMA_CONTEXT_LENGTH.`,
    0,
    { kind: 'too-long' },
  );
}

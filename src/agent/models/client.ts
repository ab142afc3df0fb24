import { type ModelMessage, simulateStreamingMiddleware, wrapLanguageModel } from 'ai';
import { PagehandError } from '../../utils/errors';
import { abortable } from '../../utils/waiting';
import type { AgentEvent, AgentOptions, Model } from '../types';
import { type Endpoint, endpointOf } from './endpoint';
import { Fault, faultOf } from './faults';
import { type Reply, readReply } from './reply';
import { NOT_A_STREAM, type Request, requestOnce } from './request';
import { isConfig, resolveModel } from './resolve';
import { asPlainText, protocolPrompt } from './text-protocol';

export type ConnectionOptions = Pick<
  AgentOptions,
  'model' | 'customFetch' | 'transformRequestBody' | 'temperature' | 'maxRetries' | 'stallTimeoutMs'
>;

const UNSUPPORTED =
  "(not|n't) (be )?(support|allow|permit|enabled|accept)|unsupported|unrecognized|unknown|no endpoints found|only supported|requires --";
const lacks = (feature: string) => new RegExp(`^(?=.*(${feature}))(?=.*(${UNSUPPORTED}))`, 'is');

/** What no list of models could keep up with is learned from the service's refusal, once, and the request sent again. */
const ADAPTATIONS = {
  noImages: { when: lacks('image|vision|multi-?modal'), notice: 'This model takes no images, so they are left out.' },
  noTemperature: { when: lacks('temperature'), notice: 'This model takes no temperature, so it is left out.' },
  dropStaleThinking: {
    when: /bound to a different conversation/,
    notice: 'This model ties its thinking to old snapshots, so it is asked to drop that thinking.',
  },
  noReasoning: {
    when: new RegExp(`${lacks('reasoning_(content|details)').source}|invalid .?signature.? in .?thinking`, 'is'),
    notice: 'This endpoint does not take earlier reasoning back, so it is left out.',
  },
  noEffort: {
    when: /tools with reasoning_effort.*'none'/,
    notice: 'This model calls tools only with reasoning off, so it is switched off.',
  },
  textCalls: {
    when: lacks('\\btools?\\b|tool_choice|function.?call'),
    notice: 'This model has no tool calling, so calls go as text.',
  },
  noStream: {
    when: new RegExp(`${NOT_A_STREAM}|${lacks('stream').source}`, 'is'),
    notice: 'This endpoint does not stream, so replies come whole.',
  },
};
type Adaptation = keyof typeof ADAPTATIONS;

const NO_IMAGE = 'The image is left out: you cannot see images. Use recognize_image to learn what one shows.';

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

/** A model, with the retries and the adaptations that it takes to get a usable reply from it. */
export class ModelClient {
  private readonly model: Model;
  private readonly endpoint: Endpoint | undefined;
  private readonly adapted = new Set<Adaptation>();
  /** Adaptations that are made, or that cannot be. */
  private readonly spent = new Set<Adaptation>();

  constructor(private readonly options: ConnectionOptions) {
    const config = isConfig(options.model) ? options.model : undefined;
    this.model = resolveModel(options.model, options);
    this.endpoint = config && endpointOf(config);
    if (config?.toolCalling === 'text') this.adapted.add('textCalls');
    if (config?.toolCalling && config.toolCalling !== 'auto') this.spent.add('textCalls');
    if (!this.model.provider.includes('anthropic')) this.spent.add('dropStaleThinking');
  }

  get callsAsText(): boolean {
    return this.adapted.has('textCalls');
  }

  /** Throws a PagehandError with the code `model`, or the signal's reason. `onTry` comes before each try. */
  async ask(request: Request, onTry?: () => void, onRetry?: (event: AgentEvent) => void): Promise<Reply> {
    const { maxRetries = 4 } = this.options;
    for (let retries = 0; ; ) {
      request.signal.throwIfAborted();
      onTry?.();
      try {
        return await this.try(request);
      } catch (error) {
        request.signal.throwIfAborted();
        const fault = faultOf(error, this.endpoint);
        const notice = this.adapt(fault.details.refusal ?? '');
        const allowed = Math.min(maxRetries, fault.retries);
        const key = this.endpoint?.apiKey ?? '';
        const message = notice ?? (key.length < 8 ? fault.message : fault.message.replaceAll(key, '••••'));
        if (!notice && retries++ >= allowed) {
          throw new PagehandError('model', retries > 1 ? `${message} Tried ${retries} times.` : message);
        }
        const delayMs = notice
          ? 0
          : Math.round(fault.details.waitMs ?? Math.min(30_000, 250 * 2 ** retries * (1 + Math.random() / 2)));
        onRetry?.({
          type: 'retry',
          attempt: retries + 1,
          maxAttempts: (notice ? maxRetries : allowed) + 1,
          delayMs,
          message,
        });
        let timer: ReturnType<typeof setTimeout> | undefined;
        const wait = new Promise((resolve) => {
          timer = setTimeout(resolve, delayMs);
        });
        await abortable(wait, request.signal).finally(() => clearTimeout(timer));
      }
    }
  }

  private adapt(refusal: string): string | undefined {
    const name = (Object.keys(ADAPTATIONS) as Adaptation[]).find(
      (name) => !this.spent.has(name) && ADAPTATIONS[name].when.test(refusal),
    );
    if (!name) return undefined;
    this.spent.add(name);
    this.adapted.add(name);
    return ADAPTATIONS[name].notice;
  }

  private async try(request: Request): Promise<Reply> {
    const { adapted, options } = this;
    let { model } = this;
    let { system, messages, tools } = request;
    if (adapted.has('noReasoning')) messages = messages.map(withoutReasoning);
    if (adapted.has('textCalls'))
      [system, messages, tools] = [`${system}\n\n${protocolPrompt(tools)}`, asPlainText(messages), []];
    if (adapted.has('noImages')) messages = messages.map(withoutImages);
    if (adapted.has('noStream') && model.specificationVersion === 'v3') {
      model = wrapLanguageModel({ model, middleware: simulateStreamingMiddleware() });
    }
    const raw = await requestOnce(
      model,
      { ...request, system, messages, tools },
      {
        temperature: adapted.has('noTemperature') ? undefined : options.temperature,
        stallTimeoutMs: options.stallTimeoutMs ?? 90_000,
        providerOptions: {
          ...(adapted.has('dropStaleThinking') && {
            anthropic: { thinking: { type: 'adaptive', blockBinding: { prefixMismatchBehavior: 'drop_block' } } },
          }),
          ...(adapted.has('noEffort') && { openaiCompatible: { reasoningEffort: 'none' } }),
        },
      },
    );
    const reply = readReply(raw, request);
    if (!reply.text && !reply.calls.length) throw new Fault("The model's reply was empty.", Infinity);
    return reply;
  }
}

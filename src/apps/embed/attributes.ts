import { PagehandError } from '../../utils/errors';
import type { PagehandOptions } from './options';

/** The options that a script tag's `data-` attributes give. Undefined if they ask for no agent. */
export function optionsFrom(data: DOMStringMap): PagehandOptions | undefined {
  if (data.model === undefined) return undefined;
  const refuse = (key: string, expected: string): never => {
    const name = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    throw new PagehandError('input', `Pagehand: data-${name} must be ${expected}, not "${data[key]}".`);
  };
  const text = (key: string): string | undefined => data[key]?.trim() || undefined;
  const list = (key: string, separator = /[\s,]+/): string[] | undefined => text(key)?.split(separator).filter(Boolean);
  const number = (key: string): number | undefined => {
    const value = text(key);
    return value === undefined ? undefined : Number.isNaN(Number(value)) ? refuse(key, 'a number') : Number(value);
  };
  const choice = <Value extends string>(key: string, ...values: Value[]): Value | undefined => {
    const value = text(key)?.toLowerCase();
    return value === undefined
      ? undefined
      : (values.find((each) => each.toLowerCase() === value) ?? refuse(key, values.join(' or ')));
  };
  const flag = (key: string): boolean | undefined =>
    data[key] === undefined ? undefined : choice(key, 'true', 'false') !== 'false';

  const [baseURL, apiKey, visionModel, blacklist, whitelist] = [
    'baseUrl',
    'apiKey',
    'visionModel',
    'interactiveBlacklist',
    'interactiveWhitelist',
  ].map(text);
  const visionURL = text('visionBaseUrl');
  return {
    model: text('model'),
    baseURL,
    apiKey,
    provider: text('provider') as PagehandOptions['provider'],
    toolCalling: choice('toolCalling', 'auto', 'native', 'text'),
    temperature: number('temperature'),
    maxRetries: number('maxRetries'),
    maxSteps: number('maxSteps'),
    language: choice('language', 'en-US', 'zh-CN'),
    instructions: { system: text('instructions') },
    // A key goes only to the address that it was given for.
    visionModel: visionModel
      ? {
          model: visionModel,
          baseURL: visionURL ?? baseURL,
          apiKey: text('visionApiKey') ?? (baseURL && !visionURL ? apiKey : undefined),
        }
      : undefined,
    skills: list('skills'),
    rules: { allowedSites: list('allowedSites'), blockedSites: list('blockedSites'), readOnly: flag('readOnly') },
    interactiveBlacklist: blacklist ? [blacklist] : undefined,
    interactiveWhitelist: whitelist ? [whitelist] : undefined,
    enableMask: flag('enableMask'),
    panel: flag('panel') !== false && {
      title: text('title'),
      theme: choice('theme', 'auto', 'light', 'dark'),
      position: choice('position', 'left', 'right'),
      open: flag('open'),
      suggestions: list('suggestions', /\s*\|\s*/),
      flows: flag('flows'),
    },
  };
}

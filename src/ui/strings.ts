import { en, type Strings } from './strings.en';
import { zh } from './strings.zh';

export type { Strings };
export type Language = 'en-US' | 'zh-CN';

export const STRINGS: Record<Language, Strings> = { 'en-US': en, 'zh-CN': zh };

/** The panel's language for a BCP 47 tag such as `navigator.language`. */
export function languageOf(tag: string): Language {
  return /^zh/i.test(tag) ? 'zh-CN' : 'en-US';
}

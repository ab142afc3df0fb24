// A step's sign on the page: choosing one, and looking for it.
import { squeeze } from '../snapshot/format';
import type { Page, PageElement, Phrase } from '../snapshot/phrases';
import { type Expectation, quote } from './flow';
import { ANNOUNCED, HEADING, isData, NOTE, onlyIn, type PageChange, rankOf } from './news';
import type { Generalise } from './target';
import { anyNumbers, literal, matcher, ownWordsOf, sourceOf, type Values, variablesIn, WORD_EDGE } from './template';

const LONGEST_TEXT = 100;
/** A new page that says no more than this is a message. */
const FEW_PHRASES = 2;
const STATES = ['checked', 'pressed', 'selected', 'expanded'];
/** No word of the same sentence comes before. */
const SENTENCE_START = String.raw`(?<![\p{L}\p{M}][\s'’-]{0,3})`;

/** The path of an address, with the fragment where an application routes by it. */
export function routeOf(url: string): string {
  if (!URL.canParse(url)) return url;
  const { pathname, hash } = new URL(url);
  return pathname + (/^#!?\//.test(hash) ? hash.replace(/\?.*/, '') : '');
}

/** Leaves open the parts of a path that look like an id, or like something that was typed. */
export function routePattern(url: string, values: Values): string {
  const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const typed = Object.values(values).map(bare).filter(Boolean);
  const segment = (text: string): string => {
    if (/^\d+$/.test(text)) return '{{#}}';
    return /\d/.test(text) || typed.some((value) => bare(text).startsWith(value)) ? '{{*}}' : literal(text);
  };
  return routeOf(url).split('/').map(segment).join('/');
}

const elementIn = (page: Page | undefined, uid: number | undefined): PageElement | undefined =>
  page?.elements.find((element) => element.uid === uid);

/** The texts on the page that hold the template. Lines are whole, so that new markup inside one does not matter. */
function linesWith(page: Page | undefined, template: string, values: Values): string[] {
  const matches = matcher(`{{*}}${template}{{*}}`, values);
  return (page?.lines ?? []).map(({ phrases }) => phrases.map(({ text }) => text).join(' ')).filter(matches);
}

/** "Saving…" shows before a refusal as well. Version 1 took such texts for signs. */
export const isProgress = (text = ''): boolean => /(…|\.{3})$/.test(text);

const hasWords = (template: string): boolean => /\p{L}/u.test(ownWordsOf(template));

/** Whether a text says what the template does. "Not saved" does not say "Saved", nor "Could not add Ann" "Ann". */
export function sayer(template: string, values: Values): (text: string) => boolean {
  const source = sourceOf(template, values);
  const start = /^\p{Ll}/u.test(template) ? WORD_EDGE : SENTENCE_START;
  const pattern = new RegExp(hasWords(template) ? start + source + WORD_EDGE : `^\\P{L}*${source}\\P{L}*$`, 'iu');
  return (text) => pattern.test(squeeze(text));
}

/** The lines that say it. A record's own line may hold a value among other words. */
function linesSaying(page: Page | undefined, template: string, values: Values): string[] {
  const says = sayer(template, values);
  const holds = matcher(`{{*}}${template}{{*}}`, values);
  const lists = (phrase: Phrase): boolean =>
    page !== undefined &&
    !hasWords(template) &&
    holds(phrase.text) &&
    rankOf(page, phrase) !== ANNOUNCED &&
    (isData(page, phrase) || rankOf(page, phrase) === HEADING);
  return (page?.lines ?? []).flatMap(({ phrases }) => {
    const whole = phrases.map(({ text }) => text).join(' ');
    return says(whole) || phrases.some((phrase) => says(phrase.text) || lists(phrase)) ? whole : [];
  });
}

/**
 * Picks the one sign of a step's success that is likeliest to hold for other values too. With `wrote`, a request
 * stands for the records that changed, which will be others next time.
 */
export function observe(change: PageChange, generalise: Generalise, values: Values, wrote = false): Expectation {
  const { before, after, uid, messages } = change;
  if (!before) return {};
  const expect: Expectation = {};
  if (routeOf(after.url) !== routeOf(before.url)) {
    expect.url = routePattern(after.url, values);
    // The page of one record reads differently for the next.
    if (expect.url.includes('{{')) return expect;
  }
  const [was, is] = [elementIn(before, uid), elementIn(after, uid)];
  const state = was && is && STATES.find((state) => was.states.includes(state) !== is.states.includes(state));
  if (state && !expect.url) return { state: is.states.includes(state) ? state : `not ${state}` };

  const pattern = ({ text, element }: Pick<Phrase, 'text' | 'element'>): string => {
    const template = anyNumbers(generalise(text));
    const [variable] = variablesIn(template);
    // Of a search result, only the part that was searched for will come again.
    return variable && element?.role === 'link' ? `{{${variable}}}` : template;
  };
  const count = (page: Page, template: string): number => linesWith(page, template, values).length;
  const isUsable = (text: string): boolean => text.length <= LONGEST_TEXT && !NOTE.test(text) && !isProgress(text);
  const tells = (template: string): boolean => hasWords(template) || variablesIn(template).length > 0;
  const typed = Object.values(values);
  const varies = wrote || before.elements.some(({ value }) => value && typed.includes(value));
  const signs = (page: Page, other: Page): { template: string; rank: number }[] => {
    const phrases = onlyIn(page, other).filter(({ text }) => isUsable(text));
    return phrases.flatMap((phrase) => {
      const [template, rank] = [pattern(phrase), rankOf(page, phrase)];
      const incidental = expect.url && phrases.length > FEW_PHRASES && rank > HEADING;
      const record = varies && rank !== ANNOUNCED && isData(page, phrase) && !variablesIn(template).length;
      return incidental || record || !tells(template) ? [] : { template, rank };
    });
  };
  const fresh = signs(after, before);
  const added = fresh.filter(({ template }) => !count(before, template));
  const lasting =
    added.find(({ rank, template }) => rank === ANNOUNCED && hasWords(template)) ??
    added.find(({ template }) => variablesIn(template).length) ??
    added[0];
  // Of those that came and went, the earlier ones only said that it was under way.
  const passing = messages
    .slice(-1)
    .filter(isUsable)
    .map((text) => pattern({ text }));
  const text = lasting?.template ?? (expect.url ? undefined : passing.find(tells));
  if (text) return { ...expect, text };
  if (expect.url) return expect;

  const changed = fresh.find(({ template }) => template.includes('{{#}}'))?.template;
  if (changed) return { changed };
  const gone = signs(before, after).find(({ template }) => count(after, template) < count(before, template))?.template;
  return gone ? { gone } : {};
}

/** How the expected text showed: in words that are new and stay, only in passing, or as it did before the step. */
export function showingOf(text: string, change: PageChange, values: Values): 'new' | 'passing' | 'old' | undefined {
  const [was, is] = [change.before, change.after].map((page) => linesSaying(page, text, values).join('\n'));
  if (is && is !== was) return 'new';
  if (change.messages.some(sayer(text, values))) return 'passing';
  return is ? 'old' : undefined;
}

/** Says which part of the expectation does not hold, if one does not. `shown` are the values that may be printed. */
export function unmet(expect: Expectation, outcome: PageChange, values: Values, shown: Values): string | undefined {
  const { url, text, gone, changed, value, state } = expect;
  const { before, after, uid } = outcome;
  const lines = (page: Page | undefined, template: string): string[] => linesWith(page, template, values);
  const element = elementIn(after, uid);

  if (url && !matcher(url, values)(routeOf(after.url))) {
    return `the address should be ${quote(url, shown)} and is ${JSON.stringify(routeOf(after.url))}`;
  }
  if (text && !showingOf(text, outcome, values)) return `the page should say ${quote(text, shown)}`;
  if (gone && lines(after, gone).length >= Math.max(lines(before, gone).length, 1)) {
    return `${quote(gone, shown)} should have left the page`;
  }
  if (changed && lines(after, changed).join() === lines(before, changed).join()) {
    return `${quote(changed, shown)} should have changed`;
  }
  if (value !== undefined && !matcher(value, values)(squeeze(element?.value ?? ''))) {
    return `the field should hold ${quote(value, shown)}`;
  }
  if (state && element?.states.includes(state.replace(/^not /, '')) !== !state.startsWith('not ')) {
    return `it should be ${state}`;
  }
  return undefined;
}

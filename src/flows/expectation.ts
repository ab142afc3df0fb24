import { quote as quoteText, squeeze } from '../snapshot/format';
import { type Page, type PageElement, type Phrase, phrasesOf } from '../snapshot/phrases';
import { type Expectation, quote } from './flow';
import type { Generalise } from './target';
import { anyNumbers, literal, matcher, type Values, variablesIn } from './template';

const LONGEST_TEXT = 100;
/** Ours, not the page's: a select's options, a field's example. */
const NOTE = /^\(.*\)$/;
const ANNOUNCERS = ['alert', 'status', 'dialog', 'alertdialog'];
const HEADING = 1;
/** A new page that says no more than this is a message. */
const FEW_PHRASES = 2;
const STATES = ['checked', 'pressed', 'selected', 'expanded'];

/** A step's page before and after it, and the element that it acted on. */
export interface PageChange {
  before: Page | undefined;
  after: Page;
  uid: number | undefined;
}

/** The path of an address, with the fragment where an application routes by it. */
function routeOf(url: string): string {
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

/** Up to `HEADING`, a phrase is how a page announces something. */
function rankOf({ lines }: Page, { line, element }: Phrase): number {
  const announces = (phrase: Phrase | undefined): boolean => ANNOUNCERS.includes(phrase?.element?.role ?? '');
  if (lines[line]?.phrases.some(announces) || announces(lines[line - 1]?.phrases.at(-1))) return 0;
  return lines[line]?.heading ? HEADING : element ? 3 : 2;
}

/** A link, or part of a row or card: what depends on the values that were typed. */
function isData({ lines }: Page, { line, element }: Phrase): boolean {
  return (
    element?.role === 'link' ||
    lines[line]?.row ||
    lines.slice(Math.max(line - 3, 0), line + 1).some(({ item }) => item)
  );
}

/** The phrases of `page` that `other` lacks, the likeliest to be a message first. */
function onlyIn(page: Page, other: Page): Phrase[] {
  const known = new Set(phrasesOf(other).map(({ text }) => text));

  return phrasesOf(page)
    .filter(({ text }) => !known.has(text) && text.length <= LONGEST_TEXT && /\p{L}/u.test(text) && !NOTE.test(text))
    .slice(0, 200)
    .sort((a, b) => rankOf(page, a) - rankOf(page, b));
}

/** What the page said instead, such as a form's complaint, to end a message with. */
export function newsOf(outcome: PageChange | undefined): string {
  const said = outcome?.before ? onlyIn(outcome.after, outcome.before).slice(0, 3) : [];
  return said.length ? ` New on the page: ${said.map(({ text }) => quoteText(text)).join(', ')}.` : '';
}

/** Picks the one sign of a step's success that is likeliest to hold for other values too. */
export function observe({ before, after, uid }: PageChange, generalise: Generalise, values: Values): Expectation {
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

  const pattern = ({ text, element }: Phrase): string => {
    const template = anyNumbers(generalise(text));
    const [variable] = variablesIn(template);
    // Of a search result, only the part that was searched for will come again.
    return variable && element?.role === 'link' ? `{{${variable}}}` : template;
  };
  const count = (page: Page, template: string): number => linesWith(page, template, values).length;
  const typed = Object.values(values);
  const queried = before.elements.some(({ value }) => value && typed.includes(value));
  const signs = (page: Page, other: Page): string[] => {
    const phrases = onlyIn(page, other);
    return phrases.flatMap((phrase) => {
      const template = pattern(phrase);
      const incidental = expect.url && phrases.length > FEW_PHRASES && rankOf(page, phrase) > HEADING;
      return incidental || (queried && isData(page, phrase) && !variablesIn(template).length) ? [] : template;
    });
  };
  const fresh = signs(after, before);
  const added = fresh.filter((template) => !count(before, template));
  const text = added.find((template) => variablesIn(template).length) ?? added[0];
  if (text) return { ...expect, text };
  if (expect.url) return expect;

  const changed = fresh.find((template) => template.includes('{{#}}'));
  if (changed) return { changed };
  const gone = signs(before, after).find((template) => count(after, template) < count(before, template));
  return gone ? { gone } : {};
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
  if (text && !lines(after, text).length) return `the page should say ${quote(text, shown)}`;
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

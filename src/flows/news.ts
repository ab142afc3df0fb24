// What a page says after a step that it did not say before.
import { type Page, type PageElement, type Phrase, phrasesOf } from '../snapshot/phrases';
import type { Values } from './template';

/** A step's page before and after it, and the element that it acted on. */
export interface PageChange {
  before: Page | undefined;
  after: Page;
  uid: number | undefined;
  /** Texts that came and went in between, such as a toast or the message of a native dialog. */
  messages: string[];
}

/** Ours, not the page's: a select's options, a field's example, the browser's complaint. */
export const NOTE = /^\(.*\)$/;
export const [ANNOUNCED, HEADING] = [0, 1];
const ALERTS = ['alert', 'alertdialog'];
const ANNOUNCERS = [...ALERTS, 'status', 'dialog'];
const NEWS_SHOWN = 3;

/** A snapshot marks only where a region starts: on the line of its text, or alone on the line above. */
function isWithin(roles: string[], { lines }: Page, { line }: Phrase): boolean {
  const marks = (phrase: Phrase | undefined): boolean => roles.includes(phrase?.element?.role ?? '');
  return lines[line]?.phrases.some(marks) || marks(lines[line - 1]?.phrases.at(-1));
}

/** Up to `HEADING`, a phrase is how a page announces something. */
export function rankOf(page: Page, phrase: Phrase): number {
  if (isWithin(ANNOUNCERS, page, phrase)) return ANNOUNCED;
  return page.lines[phrase.line]?.heading ? HEADING : phrase.element ? 3 : 2;
}

/** A link, or part of a row or card: what depends on the values that were typed. */
export function isData({ lines }: Page, { line, element }: Phrase): boolean {
  return (
    element?.role === 'link' ||
    lines[line]?.row ||
    lines.slice(Math.max(line - 3, 0), line + 1).some(({ item }) => item)
  );
}

/** The phrases of `page` that `other` lacks, the likeliest to be a message first. */
export function onlyIn(page: Page, other: Page | undefined): Phrase[] {
  if (!other) return [];
  const known = new Set(phrasesOf(other).map(({ text }) => text));
  return phrasesOf(page)
    .filter(({ text }) => !known.has(text) && /\p{L}/u.test(text))
    .slice(0, 200)
    .sort((a, b) => rankOf(page, a) - rankOf(page, b));
}

export function alertsOf({ before, after }: PageChange): string[] {
  return onlyIn(after, before)
    .filter((phrase) => isWithin(ALERTS, after, phrase) && (!phrase.element || ALERTS.includes(phrase.element.role)))
    .map(({ text }) => text);
}

const invalidIn = (page: Page | undefined): PageElement[] =>
  page?.elements.filter(({ states }) => states.includes('invalid')) ?? [];

/** The names of the fields that have become invalid. */
export function invalidFieldsOf({ before, after }: PageChange): string[] {
  const known = invalidIn(before).map(({ name }) => name);
  return invalidIn(after).flatMap(({ name }) => (known.includes(name) ? [] : name));
}

/** New words that are no record, control or count, and no mere echo of a value. */
export function remarksOf({ before, after }: PageChange, values: Values): string[] {
  const bare = (text: string): string => text.replace(/\d+/g, '');
  const known = new Set([
    ...(before ? phrasesOf(before) : []).map(({ text }) => bare(text)),
    ...Object.values(values).map(bare),
  ]);
  return onlyIn(after, before)
    .filter((phrase) => !phrase.element && !isData(after, phrase) && !NOTE.test(phrase.text))
    .flatMap(({ text }) => (known.has(bare(text)) ? [] : text));
}

/** No UID outlives its document. */
export function isNewDocument({ before, after }: PageChange): boolean {
  const known = new Set(before?.elements.map(({ uid }) => uid));
  return !after.elements.some(({ uid }) => known.has(uid));
}

/** Whether the filled fields, and the control that sent them, are there again. */
export function formCameBack({ before, after, uid }: PageChange): boolean {
  const fields = before?.elements.filter(({ value, role }) => value && role !== 'img') ?? [];
  const isThere = ({ role, name }: PageElement): boolean =>
    after.elements.some((other) => other.role === role && other.name === name);
  const pressed = before?.elements.filter((element) => element.uid === uid) ?? [];
  return fields.length > 0 && [...fields, ...pressed].every(isThere);
}

/** The page's own words on a step, such as a form's complaint. */
export function newsOf(change: PageChange): string[] {
  const { before, after, messages } = change;
  const invalid = invalidIn(after).map((field) => {
    const phrases = after.lines[field.line]?.phrases ?? [];
    const next = phrases[phrases.findIndex(({ element }) => element === field) + 1]?.text ?? '';
    return NOTE.test(next) ? `${field.name} ${next}` : `${field.name} (invalid)`;
  });
  const lasting = onlyIn(after, before).flatMap(({ text }) => (NOTE.test(text) ? [] : text));
  const said = [...alertsOf(change), ...lasting.slice(0, NEWS_SHOWN - 1), ...messages.toReversed(), ...lasting];
  return [...new Set(said)].slice(0, NEWS_SHOWN).concat(invalid.slice(0, NEWS_SHOWN));
}

import escapeRegExp from 'escape-string-regexp';
import { squeeze } from '../snapshot/format';

// In a flow's text, {{name}} is a variable, {{#}} any number and {{*}} any text. \{{ is two plain braces.
// {{secret:NAME}} is not ours: it reaches the tools as it is written.
const SLOT = /\\\{\{|\{\{\s*([#*]|[\p{L}\p{N}_-]+)\s*\}\}/gu;
const NUMBER = String.raw`\d+(?:[.,:/ -]\d+)*`;
export const WILDCARDS: Record<string, string> = { '#': NUMBER, '*': '.*' };

export type Values = Record<string, string>;

/** The template that stands for exactly this text. */
export const literal = (text: string): string => text.replace(/\{\{(?!secret:)/g, '\\{{');

/** The template with each of its numbers left open. */
export function anyNumbers(template: string): string {
  return template.replace(new RegExp(`${SLOT.source}|(${NUMBER})`, 'gu'), (all, _, number) => (number ? '{{#}}' : all));
}

/** The template without its variables and wildcards. */
export const ownWordsOf = (template: string): string => template.replace(SLOT, '');

export function variablesIn(template: string): string[] {
  return [...template.matchAll(SLOT)].flatMap(([, name]) => (name && !/^[#*]$/.test(name) ? [name] : []));
}

export function fillIn(template: string, values: Values, encode = (value: string): string => value): string {
  return template.replace(SLOT, (all, name?: string) => {
    if (name === undefined) return '{{';
    return Object.hasOwn(values, name) ? encode(values[name] ?? '') : all;
  });
}

/** A template as the source of a regular expression. */
export function sourceOf(template: string, values: Values): string {
  return squeeze(template)
    .split(/(?<!\\)\{\{\s*([#*])\s*\}\}/)
    .map((part, index) => (index % 2 ? WILDCARDS[part] : escapeRegExp(fillIn(part, values, squeeze))))
    .join('');
}

/** Tests a whole text against a template, whatever its letter case and spacing. */
export function matcher(template: string, values: Values): (text: string) => boolean {
  const pattern = new RegExp(`^${sourceOf(template, values)}$`, 'iu');
  return (text) => pattern.test(squeeze(text));
}

/** Scripts without spaces have no word edges to ask for. */
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]`;
export const WORD_EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;

/**
 * The template for a text, with each of `values` that stands in it as whole words made a variable. `choose` gives the
 * slot for a value that several variables have.
 */
export function withVariables(text: string, values: Values, choose = (names: string[]) => names[0]): string {
  const known = Object.entries(values)
    .filter(([, value]) => value.trim())
    .sort(([, a], [, b]) => b.length - a.length);
  if (!known.length) return literal(text);
  const anyValue = known.map(([, value]) => escapeRegExp(value.trim())).join('|');
  const namesOf = (part: string): string[] => known.flatMap(([name, value]) => (value.trim() === part ? name : []));
  return text
    .split(new RegExp(`${WORD_EDGE}(${anyValue})${WORD_EDGE}`, 'u'))
    .map((part, index) => (index % 2 ? `{{${choose(namesOf(part))}}}` : literal(part)))
    .join('');
}

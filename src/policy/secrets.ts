import escapeRegExp from 'escape-string-regexp';
import { escapeText } from '../snapshot/format';
import { PagehandError } from '../utils/errors';
import { originOf, Sites } from './sites';
import type { Secret } from './types';

const PLACEHOLDER = /\{\{\s*secret:\s*([^{}\s]*)\s*\}\}/g;
const [SHORTEST, LONGEST] = [3, 4096];
/** A shorter value is masked only as a whole word, and only as it is spaced, or it would be found all over a page. */
const DISTINCTIVE = 6;
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": '#39' };

const bytesOf = (text: string) => [...new TextEncoder().encode(text)];

/** A character as it is, or as an address, JSON or HTML writes it. */
function spellings(character: string): string {
  const percent = bytesOf(character).map((byte) => `%(?:25)?${byte.toString(16).padStart(2, '0')}`);
  const unicode = character.split('').map((unit) => `\\\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const entity = ENTITIES[character] ? `&${ENTITIES[character]};|` : '';
  return `(?:${entity}${percent.join('')}|${unicode.join('')}|\\\\{0,3}${escapeRegExp(character)})`;
}

/** The value's Base64, at each of the three offsets that it can have in a longer text such as `user:password`. */
function base64Forms(value: string): string[] {
  const bytes = bytesOf(value);
  return [0, 1, 2].flatMap((skip) => {
    const form = btoa(String.fromCharCode(...bytes.slice(skip, bytes.length - ((bytes.length - skip) % 3))));
    // The groups on either side hold the bytes that were left over.
    const edge = '[\\w+/=-]{0,4}';
    return form.length >= 8 ? edge + form.replaceAll('+', '[+-]').replaceAll('/', '[/_]') + edge : [];
  });
}

/** Finds a value as pages echo it: escaped, encoded, in another letter case, or regrouped as a card number is. */
function echoOf(value: string): RegExp {
  const characters = [...value.replace(/\s/g, '')].map(spellings);
  const spaced = characters.join(
    characters.length < DISTINCTIVE && !/\s/.test(value) ? '' : '(?:[\\s+-]|%20|%0D|%0A|\\\\n){0,3}',
  );
  const whole = characters.length < DISTINCTIVE ? `(?<![\\p{L}\\d])${spaced}(?![\\p{L}\\d])` : spaced;
  // A number after an unescaped bracket is a UID.
  const notUid = /^\d+$/.test(value) ? '(?<!(?<!\\\\)\\[(?=\\d+[:\\s\\]]))' : '';
  return new RegExp([notUid + whole, ...base64Forms(value)].join('|'), 'giu');
}

interface Entry {
  name: string;
  value: string;
  sites: Sites;
  echo: RegExp;
  /** As it is, in a snapshot and in an address. */
  forms: string[];
}

function entryOf(name: string, { value, sites }: Secret): Entry {
  const refuse = (problem: string) => new PagehandError('input', `The secret ${name} ${problem}.`);
  if (!/^[\w-]+$/.test(name))
    throw new PagehandError('input', "A secret's name can hold only letters, digits, _ and -.");
  if (typeof value !== 'string' || value.trim().length < SHORTEST || value.length > LONGEST) {
    throw refuse(`needs a value of ${SHORTEST} to ${LONGEST} characters`);
  }
  if (!sites?.length) throw refuse('is bound to no site. List the sites where it may be filled in');
  const forms = [value, escapeText(value), encodeURIComponent(value), `${new URLSearchParams({ '': value })}`.slice(1)];
  return { name, value, sites: new Sites(sites), echo: echoOf(value), forms: [...new Set(forms)] };
}

/** Values that the model uses by name and never sees. */
export class Secrets {
  private readonly entries: Entry[];
  private readonly used = new Set<Entry>();

  constructor(secrets: Record<string, Secret> = {}) {
    // Longest first, as one value may hold another.
    this.entries = Object.entries(secrets)
      .map(([name, secret]) => entryOf(name, secret))
      .sort((a, b) => b.value.length - a.value.length);
  }

  /** What a model must know to use them. Empty if there are none. */
  describe(): string {
    const list = this.entries.map(({ name, sites }) => `{{secret:${name}}} (on ${sites})`);
    return list.length ? `Secrets to fill or type, written just so: ${list.sort().join('; ')}.` : '';
  }

  static isNamedIn(text: string): boolean {
    return text.search(PLACEHOLDER) >= 0;
  }

  /** `text` with the values in it, for the document at `address`. Throws unless each is bound to that site. */
  fillIn(text: string, address: string): string {
    return text.replace(PLACEHOLDER, (_, name: string) => {
      const entry = this.entries.find((entry) => entry.name === name);
      if (!entry)
        throw new PagehandError('input', `There is no secret ${name}. ${this.describe() || 'The user has set none.'}`);
      if (!entry.sites.has(address)) {
        const here = originOf(address) ?? 'no site';
        throw new PagehandError(
          'forbidden',
          `The secret ${name} is only for ${entry.sites}, and this field belongs to ${here}. Do not try to get round this.`,
        );
      }
      this.used.add(entry);
      return entry.value;
    });
  }

  get any(): boolean {
    return this.entries.length > 0;
  }

  /** The name of a secret that is for this address. */
  boundTo(address: string): string | undefined {
    return this.entries.find(({ sites }) => sites.has(address))?.name;
  }

  /** The name of a secret that has been filled in somewhere, and is not for this address. */
  usedOutside(address: string): string | undefined {
    return [...this.used].find(({ sites }) => !sites.has(address))?.name;
  }

  isIn(text: string): boolean {
    return this.mask(text) !== text;
  }

  /** `text` with each value's name in its place. */
  readonly mask = (text: string): string => {
    let masked = text;
    for (const { name, forms, echo } of this.entries) {
      const placeholder = `{{secret:${name}}}`;
      // A name may hold a value, and a text may be masked twice.
      masked = masked
        .split(/(\{\{secret:[\w-]+\}\})/)
        .map((part, index) =>
          index % 2
            ? part
            : forms.reduce((rest, form) => withoutBeginnings(rest, form, placeholder), part.replace(echo, placeholder)),
        )
        .join('');
    }
    return masked;
  };
}

/** A long text that is shortened may end in the middle of a value. */
function withoutBeginnings(text: string, value: string, placeholder: string): string {
  if (!text.includes('…')) return text;
  const pieces = text.split('…');
  return pieces
    .map((piece, index) => {
      const start = index < pieces.length - 1 ? piece.indexOf(value.slice(0, 4), piece.length - value.length) : -1;
      return start >= 0 && value.startsWith(piece.slice(start)) ? piece.slice(0, start) + placeholder : piece;
    })
    .join('…');
}

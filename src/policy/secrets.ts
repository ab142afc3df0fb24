import { PagehandError } from '../utils/errors';
import { type Beginning, Beginnings, echoOf } from './echoes';
import { maskPasswords } from './passwords';
import { originOf, Sites } from './sites';
import type { Secret } from './types';

const PLACEHOLDER = /\{\{\s*secret:\s*([^{}\s]*)\s*\}\}/g;
const [SHORTEST, LONGEST] = [3, 4096];

export interface Entry {
  name: string;
  value: string;
  sites: Sites;
  echo: RegExp;
  beginnings: Beginnings;
}

function entryOf(name: string, { value, sites }: Secret): Entry {
  const refuse = (problem: string) => new PagehandError('input', `The secret ${name} ${problem}.`);
  if (!/^[\w-]+$/.test(name))
    throw new PagehandError('input', "A secret's name can hold only letters, digits, _ and -.");
  if (typeof value !== 'string' || value.trim().length < SHORTEST || value.length > LONGEST) {
    throw refuse(`needs a value of ${SHORTEST} to ${LONGEST} characters`);
  }
  if (!sites?.length) throw refuse('is bound to no site. List the sites where it may be filled in');
  return { name, value, sites: new Sites(sites), echo: echoOf(value), beginnings: new Beginnings(value) };
}

/** A page shortens its own texts, and names are shortened inside the page, which must not learn the value. */
const isCutShort = ({ length, after }: Beginning) =>
  length >= 4 && /^(%\w{0,3}|\\+\w{0,4}|&#?\w{0,4}|[\s+-])?(…|\.{3})/.test(after);

export const standsAlone = ({ before, after }: Beginning) =>
  /(^|[^\p{L}\d]|%[\da-f]{2}|\\[nt])$/iu.test(before) && !/^[\p{L}\d]/u.test(after);

/** What a field with a limit, or a check that lagged behind the keys, leaves on the page. A plain word is let be. */
const isPartlyEchoed = (found: Beginning) => found.length >= 8 && /\P{L}/u.test(found.text) && standsAlone(found);

/** Values that the model uses by name and never sees. */
export class Secrets {
  private entries: Entry[] = [];
  /** What was typed into password fields. It is kept out of logs. */
  readonly typed = new Set<string>();
  /** Those that have been filled in somewhere. */
  readonly used = new Set<Entry>();

  constructor(secrets: Record<string, Secret> = {}) {
    this.add(secrets);
  }

  /** A name that is taken keeps its value and its sites. */
  add(secrets: Record<string, Secret>): void {
    const added = Object.entries(secrets).filter(([name]) => !this.entries.some((entry) => entry.name === name));
    // Longest first, as one value may hold another.
    this.entries = [...this.entries, ...added.map(([name, secret]) => entryOf(name, secret))].sort(
      (a, b) => b.value.length - a.value.length,
    );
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
    return this.maskValues(text) !== text;
  }

  /** `text` with each value's name in its place, and with no `user:password@` in its addresses. */
  readonly mask = (text: string): string => this.maskValues(maskPasswords(text));

  private maskValues(text: string): string {
    if (!this.any) return text;
    const whole = replaceEach(text, this.entries, (part, { echo }, placeholder) => part.replace(echo, placeholder));
    const cut = /…|\.{3}/.test(text) ? this.entries : this.used;
    return replaceEach(whole, cut, (part, entry, placeholder) =>
      entry.beginnings.replace(
        part,
        placeholder,
        (found) => isCutShort(found) || (this.used.has(entry) && isPartlyEchoed(found)),
      ),
    );
  }
}

/** Leaves the placeholders alone, as a name may hold a value, and a text may be masked twice. */
export function replaceEach(
  text: string,
  entries: Iterable<Entry>,
  replace: (part: string, entry: Entry, placeholder: string) => string,
): string {
  let masked = text;
  for (const entry of entries) {
    masked = masked
      .split(/(\{\{secret:[\w-]+\}\})/)
      .map((part, index) => (index % 2 ? part : replace(part, entry, `{{secret:${entry.name}}}`)))
      .join('');
  }
  return masked;
}

// Keeps credentials out of what a page has logged and sent.
import escapeRegExp from 'escape-string-regexp';
import type { LogEntry } from '../drivers/log';
import { MASK } from '../page/read/privacy';
import { type Beginning, Beginnings, base64Beginnings, echoOf } from './echoes';
import { type Entry, replaceEach, type Secrets, standsAlone } from './secrets';

const CREDENTIAL =
  /auth(?!or(?!i[sz]))|cookie|token(?!s|.?type|.?count)|secret|pass(w|phrase|code)|session|signature|credential|[cx]srf|jwt|(api|access|private|secret|subscription).?key|card.?n(umber|o)|(^|[^a-z])(pass|pwd?|pin|t?otp|cv[cv]|sid)($|[^a-z])/i;
/** In a body these are as often an error's code or an item's key. */
const IN_AN_ADDRESS = /key$|^(code|sig)$/i;
/** Their names hold such a word, and their values are what a developer needs. */
const PUBLIC_HEADERS = /^(access-control-|(www|proxy)-authenticate$|:authority$)/i;
const JWT = /\beyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*/g;
const SCHEME = /\b(Bearer|Basic) (?=[\w.~+/=-]{0,200}[\d=_A-Z.])[\w.~+/=-]{8,}/g;
const PARAMETER = /(^|[?&#;\s])([^=?&#;\s"{]{1,100})=[^&#\s"]*/g;
/** A name and its value in JSON, also inside a string, or as a console shows an object. */
const FIELD =
  /(?<![\w-])([\w-]{1,100})(\\?["']?\s{0,3}:\s{0,3})(\\"(?:[^\\]|\\[^"])*\\"|"(?:[^"\\]|\\.)*"?|'[^']*'|\d+)/g;
const PART = /(\bname="([^"]{1,100})"\r?\n\r?\n)[^\r\n]*/g;
const SHORTEST_CREDENTIAL = 8;
const LONGEST_CREDENTIAL = 4096;

export class LogMask {
  /** The values that the headers give away as credentials, wherever else they appear. */
  private readonly known: RegExp | undefined;
  private readonly typed: { echo: RegExp; beginnings: Beginnings }[];

  constructor(
    private readonly secrets: Secrets,
    entries: readonly LogEntry[],
  ) {
    this.typed = [...secrets.typed]
      .filter((value) => value.trim().length >= 3 && value.length <= LONGEST_CREDENTIAL)
      .map((value) => ({ echo: echoOf(value), beginnings: new Beginnings(value) }));
    const headers = entries.flatMap((entry) =>
      entry.kind === 'request' ? Object.entries({ ...entry.responseHeaders, ...entry.requestHeaders }) : [],
    );
    const values = [...new Set(headers.flatMap(credentialsIn))]
      .filter(({ length }) => length >= SHORTEST_CREDENTIAL && length <= LONGEST_CREDENTIAL)
      .sort((a, b) => b.length - a.length);
    this.known = values.length ? new RegExp(values.map(escapeRegExp).join('|'), 'g') : undefined;
  }

  /** For a message, an address or a body. */
  readonly text = (text: string): string =>
    maskFields(this.values(text))
      .replace(PARAMETER, (all, mark, name) =>
        CREDENTIAL.test(name) || IN_AN_ADDRESS.test(name) ? `${mark}${name}=${MASK}` : all,
      )
      .replace(PART, (all, head, name) => (CREDENTIAL.test(name) ? head + MASK : all));

  /** For code, in which a name says nothing of its value. */
  readonly values = (text: string): string => {
    let masked = maskSecrets(this.secrets, text);
    for (const { echo, beginnings } of this.typed)
      masked = beginnings.replace(
        masked.replace(echo, MASK),
        MASK,
        ({ length, before }) => length >= 6 || (/[="]$/.test(before) && length >= 3),
      );
    return (this.known ? masked.replace(this.known, MASK) : masked).replace(JWT, MASK).replace(SCHEME, `$1 ${MASK}`);
  };

  headers(headers: Record<string, string> = {}): { name: string; value: string }[] {
    return Object.entries(headers).map(([name, value]) => ({
      name,
      value: isCredential(name) ? MASK : this.text(value),
    }));
  }
}

const inBase64 = new WeakMap<Entry, Beginnings>();

/** A page that checks a field key by key sends every beginning of what is typed, so those go too. */
export function maskSecrets({ mask, used }: Secrets, text: string): string {
  const plain = replaceEach(mask(text), used, (part, { beginnings }, placeholder) =>
    beginnings.replace(part, placeholder, isLogged),
  );
  return replaceEach(plain, used, (part, entry, placeholder) => {
    const beginnings = inBase64.get(entry) ?? base64Beginnings(entry.value);
    inBase64.set(entry, beginnings);
    return beginnings.replace(part, placeholder, (found) => found.length >= 4 && standsAlone(found));
  });
}

/** The first few characters count only as a whole value: of a parameter, in quotes, or last in a path or a line. */
function isLogged(found: Beginning): boolean {
  const { length, before, after } = found;
  if (length >= 4) return length >= 8 || standsAlone(found);
  return /(^|[=/"'`\s]|%22|%3D)$/i.test(before) && /^(\+|%20)?($|[&#?"'`\n]|\\"|%22|%26)/.test(after);
}

function maskFields(text: string): string {
  return text.replace(FIELD, (all, name: string, between: string, value: string) => {
    const quote = /^\\?["']/.exec(value)?.[0] ?? '"';
    if (CREDENTIAL.test(name)) return `${name}${between}${quote}${MASK}${quote}`;
    // A string may hold JSON of its own.
    return value.startsWith('"') && value.includes('\\"') ? `${name}${between}"${maskFields(value.slice(1))}` : all;
  });
}

function isCredential(header: string): boolean {
  return !PUBLIC_HEADERS.test(header) && (CREDENTIAL.test(header) || /key$/i.test(header));
}

function credentialsIn([name, value]: [string, string]): string[] {
  if (!isCredential(name)) return [];
  if (!/^cookie$/i.test(name)) return [value.replace(/^\w+ /, '')];
  // A cookie may as well hold a language or a user's name, which has no digit.
  return value.split(/;\s*/).flatMap((pair) => /=(.*\d.*)/.exec(pair)?.[1] ?? []);
}

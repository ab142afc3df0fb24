// The forms in which a page, an address or a log gives a value back.
import escapeRegExp from 'escape-string-regexp';

/** A shorter value is masked only as a whole word, and only as it is spaced, or it would be found all over a page. */
const DISTINCTIVE = 6;
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": '#39' };
const GAP = '(?:[\\s+-]|%20|%0D|%0A|\\\\n){0,3}';

const bytesOf = (text: string) => [...new TextEncoder().encode(text)];
const base64Of = (bytes: number[]) => btoa(String.fromCharCode(...bytes));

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
    const form = base64Of(bytes.slice(skip, bytes.length - ((bytes.length - skip) % 3)));
    // The groups on either side hold the bytes that were left over.
    const edge = '[\\w+/=-]{0,4}';
    return form.length >= 8 ? edge + form.replaceAll('+', '[+-]').replaceAll('/', '[/_]') + edge : [];
  });
}

const charactersOf = (value: string) => [...value.replace(/\s/g, '')];

/** Finds a value as pages echo it: escaped, encoded, in another letter case, or regrouped as a card number is. */
export function echoOf(value: string): RegExp {
  const characters = charactersOf(value).map(spellings);
  const spaced = characters.join(characters.length < DISTINCTIVE && !/\s/.test(value) ? '' : GAP);
  const whole = characters.length < DISTINCTIVE ? `(?<![\\p{L}\\d])${spaced}(?![\\p{L}\\d])` : spaced;
  // A number after an unescaped bracket is a UID.
  const notUid = /^\d+$/.test(value) ? '(?<!(?<!\\\\)\\[(?=\\d+[:\\s\\]]))' : '';
  return new RegExp([notUid + whole, ...base64Forms(value)].join('|'), 'giu');
}

/** A place where a text has the first characters of a value. */
export interface Beginning {
  /** How many characters of the value. */
  length: number;
  text: string;
  /** A little of what is on either side. */
  before: string;
  after: string;
}

/** Finds the first characters of a value, in any spelling. */
export class Beginnings {
  private readonly first: RegExp;
  private readonly rest: RegExp[];

  /** `tail` is what more belongs to a beginning. */
  constructor(
    value: string,
    private readonly tail = /^/,
  ) {
    const [first = '', ...rest] = charactersOf(value);
    const steps = new Map([...new Set(rest)].map((each) => [each, new RegExp(`${GAP}?${spellings(each)}`, 'iuy')]));
    this.first = new RegExp(spellings(first), 'giu');
    this.rest = rest.map((each) => steps.get(each) as RegExp);
  }

  replace(text: string, replacement: string, test: (found: Beginning) => boolean): string {
    let [result, done] = ['', 0];
    this.first.lastIndex = 0;
    for (let match = this.first.exec(text); match; match = this.first.exec(text)) {
      const start = match.index;
      let [end, length] = [this.first.lastIndex, 1];
      for (const step of this.rest) {
        step.lastIndex = end;
        if (!step.test(text)) break;
        [end, length] = [step.lastIndex, length + 1];
      }
      end += this.tail.exec(text.slice(end, end + 9))?.[0].length ?? 0;
      const [before, after] = [text.slice(Math.max(0, start - 6), start), text.slice(end, end + 8)];
      if (!test({ length, text: text.slice(start, end), before, after })) continue;
      result += text.slice(done, start) + replacement;
      done = this.first.lastIndex = end;
    }
    return result + text.slice(done);
  }
}

/** The last group of a beginning's Base64 differs from that of the whole. */
export function base64Beginnings(value: string): Beginnings {
  return new Beginnings(base64Of(bytesOf(value)), /^[\w+/]{0,3}(=|%3D){0,2}/i);
}

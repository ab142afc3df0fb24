import JSON5 from 'json5';

const STRING = /"(?:[^"\\]|\\[\s\S])*"/g;

const escapeBreak = (text: string): string =>
  `\\u${text
    .charCodeAt(text.length - 1)
    .toString(16)
    .padStart(4, '0')}`;

/** The outermost bracketed spans of a text. One that never closes is left out: completing it would be a guess. */
function* bracketed(text: string): Generator<string> {
  let [depth, start] = [0, 0];
  const tokens = new RegExp(`${STRING.source}|[[\\]{}]`, 'g');
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0].startsWith('"')) {
      // A quotation mark in prose opens no string.
      if (!depth) tokens.lastIndex = token.index + 1;
    } else if ('[{'.includes(token[0])) {
      if (!depth++) start = token.index;
    } else if (depth && !--depth) yield text.slice(start, token.index + 1);
  }
}

/** The JSON values in a model's text, which may be fenced, follow prose, or have slips such as a trailing comma. */
export function jsonIn(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [...bracketed(text)].flatMap((span) => {
      try {
        return [JSON5.parse(span.replace(STRING, (string) => string.replace(/\r?\n|[\u2028\u2029]/g, escapeBreak)))];
      } catch {
        return [];
      }
    });
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A call's arguments as an object, or undefined if there is none to be found in them. */
export function readArguments(raw: unknown): Record<string, unknown> | undefined {
  if (typeof raw !== 'string') return raw == null ? {} : isRecord(raw) ? raw : undefined;
  if (!raw.trim()) return {};
  const values = jsonIn(raw);
  return typeof values[0] === 'string' ? readArguments(values[0]) : values.findLast(isRecord);
}

// Reads dates and times as pages write them.

export interface DateStyle {
  /** The page's language, as a valid tag. */
  language?: string | undefined;
  /** The form that the field asks for, such as `dd.mm.yyyy`. */
  hint?: string | undefined;
}

const TIME = /T?(\d{1,2})(?::(\d\d)(?::(\d\d))?\s*(?:([ap])\.?m\b\.?)?|\s*([ap])\.?m\b\.?)/i;
/** The letters for a day and a year are those of English, German, French, Spanish, Italian, Dutch and Russian forms. */
const PATTERN =
  /(?<!\p{L})([dtjgд]{1,2}|[mм]{1,4}|[yjaг]{2,4})([-./ ]+)([dtjgд]{1,2}|[mм]{1,4})([-./, ]+)([dtjgд]{1,2}|[yjaг]{2,4})(?!\p{L})/iu;
export const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

/** The order of a hint's parts, such as `dmy`, and the parts with what stands between them. */
function patternIn(hint = ''): { order: string; parts: string[] } | undefined {
  const parts = PATTERN.exec(hint)?.slice(1);
  if (!parts) return undefined;
  const [first = '', , second = ''] = parts;
  if (/^[mм]/i.test(first)) return { order: 'mdy', parts };
  if (!/^[mм]/i.test(second)) return undefined;
  return { order: first.length > 2 || /^[yaг]/i.test(first) ? 'ymd' : 'dmy', parts };
}

export function monthNames(language: string | undefined, month: 'long' | 'short', day?: 'numeric'): string[] {
  const format = new Intl.DateTimeFormat(language ?? 'en', { month, day, timeZone: 'UTC', calendar: 'gregory' });
  return Array.from({ length: 12 }, (_, n) => {
    const parts = format.formatToParts(Date.UTC(2031, n, 15));
    return parts.find(({ type }) => type === 'month')?.value ?? '';
  });
}

/** The month, from 1, that a word of the text names; else 0. Some languages inflect it beside a day. */
export function monthIn(text: string, language: string | undefined): number {
  const words = text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  if (!words.length) return 0;
  const lists = [monthNames(language, 'long'), monthNames(language, 'long', 'numeric'), monthNames('en', 'long')];
  // The month comes after the weekday, which may look like one: "mar" is Tuesday in French.
  for (const word of words.reverse()) {
    for (const names of lists) {
      const found = names.findIndex((name) => name.toLowerCase().startsWith(word));
      if (found >= 0) return found + 1;
    }
  }
  return 0;
}

function iso(year = '', month = '', day = ''): string[] {
  if (!/^(\d\d){1,2}$/.test(year) || month.length > 2 || day.length > 2) return [];
  const date = `${year.padStart(4, '20')}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  return new Date(date).toJSON()?.startsWith(date) ? [date] : [];
}

/** Each ISO date that a text may mean. Only a hint tells the fourth of March from the third of April. */
export function datesIn(text: string, { language, hint }: DateStyle = {}): string[] {
  if (text.length > 60) return [];
  const numbers = text.replace(TIME, ' ').match(/\d+/g) ?? [];
  const [a = '', b = '', c] = numbers;
  if (numbers.length === 2) {
    const month = String(monthIn(text, language));
    return a.length > 2 ? iso(a, month, b) : iso(b, month, a);
  }
  if (numbers.length !== 3) return [];
  if (a.length > 2) return iso(a, b, c);
  const readings: Record<string, string[]> = { dmy: iso(c, b, a), mdy: iso(c, a, b), ymd: iso(a, b, c) };
  return readings[patternIn(hint)?.order ?? ''] ?? Object.values(readings).flat();
}

/** Seconds since midnight. */
function timeIn(text: string): number | undefined {
  const [, hour, minute = 0, second = 0, after, alone] = TIME.exec(text) ?? [];
  if (!hour) return undefined;
  const half = after ?? alone;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return (hours * 60 + Number(minute)) * 60 + Number(second);
}

/** Whether `now` is the date or time that `wanted` is. Undefined if that is none, or `now` is only digits. */
export function sameMoment(wanted: string, now: string, style: DateStyle): boolean | undefined {
  if (!/\d\D+\d|\d *[ap]m/i.test(wanted) || wanted.length > 60 || /^\d+$/.test(now)) return undefined;
  const words = wanted.replace(TIME, ' ').match(/\p{L}{3,}/gu) ?? [];
  // A sentence with a date in it is compared by its letters.
  if (words.length > (monthIn(wanted, style.language) ? 2 : 0)) return undefined;
  const [ours, theirs] = [datesIn(wanted, style), datesIn(now, style)];
  const time = timeIn(wanted);
  if (!ours.length && (time === undefined || /\d/.test(wanted.replace(TIME, '')))) return undefined;
  if (time !== undefined && time !== timeIn(now)) return false;
  if (!ours.length) return true;
  // Where both could be read either way, they must agree when read the same way.
  return ours.length > 1 && theirs.length > 1 ? ours[0] === theirs[0] : ours.some((date) => theirs.includes(date));
}

/** An ISO date in the form that the field's hint shows. Any other value stays as it is. */
export function inHintedForm(value: string, { language, hint }: DateStyle): string {
  const pattern = ISO_DATE.test(value) ? patternIn(hint) : undefined;
  if (!pattern) return value;
  const [year = '', month = '', day = ''] = value.split('-');
  const write = (part: string, kind: string | undefined): string => {
    if (kind === 'y') return part.length > 2 ? year : year.slice(2);
    if (part.length > 2) return monthNames(language, part.length > 3 ? 'long' : 'short')[Number(month) - 1] as string;
    const number = kind === 'm' ? month : day;
    return part.length > 1 ? number : String(Number(number));
  };
  return pattern.parts.map((part, n) => (n % 2 ? part : write(part, pattern.order[n / 2]))).join('');
}

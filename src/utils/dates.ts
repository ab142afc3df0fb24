// Reads dates and times as pages write them.
import { allLanguages, monthIn, monthNames } from './months';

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
/** In any other language, each part is one letter repeated. */
const ANY_PATTERN = /(?<!\p{L})((\p{L})\2{1,3})([-./ ]+)((?!\2)(\p{L})\5)([-./ ]+)((?!\2|\5)(\p{L})\8{1,3})(?!\p{L})/iu;
const EXAMPLE = /(?<![\d./-])(\d\d?)([-./])(\d\d?)\2(\d{4})(?!\d)/;
/** Beside one of these, a date is a limit and no example. */
const OTHER_FORM = /\d{4}-\d\d-\d\d|\bISO\b|(\p{L})\1{3}/u;
/** Three short parts with one mark between them, or a year, a month and a day as Chinese and Japanese write them. */
const ANY_FORM =
  /(?<![\p{L}\d./-])[\p{L}\d_]{1,5}([-./])[\p{L}\d_]{1,5}\1[\p{L}\d_]{1,5}(?![\p{L}\d/-])|\w*年\w*月\w*日/u;
export const ISO_DATE = /^\d{4}-\d\d-\d\d$/;

/** The order of a hint's parts, such as `dmy`, and the parts with what stands between them. */
interface Pattern {
  order: string;
  parts: string[];
}

function patternIn(hint = ''): Pattern | undefined {
  const parts = PATTERN.exec(hint)?.slice(1);
  if (!parts) return foreignPatternIn(hint) ?? exampleIn(hint);
  const [first = '', , second = ''] = parts;
  if (/^[mм]/i.test(first)) return { order: 'mdy', parts };
  if (!/^[mм]/i.test(second)) return undefined;
  return { order: first.length > 2 || /^[yaг]/i.test(first) ? 'ymd' : 'dmy', parts };
}

function foreignPatternIn(hint: string): Pattern | undefined {
  const [, first, a, gap = '', second = '', b, secondGap = '', third = '', c] = ANY_PATTERN.exec(hint) ?? [];
  if (!first) return undefined;
  const initials = `${a}${b}${c}`.toLowerCase();
  // The month is in the middle, unless the form begins with its m.
  const withYearLast = initials.startsWith('m') ? 'mdy' : 'dmy';
  const order = first.length > 2 ? 'ymd' : third.length > 2 ? withYearLast : orderByInitials(initials);
  return order ? { order, parts: [first, gap, second, secondGap, third] } : undefined;
}

/** By the words for a day, a month and a year, if all the languages in which they start so agree. */
function orderByInitials(initials: string): string | undefined {
  const orders = allLanguages().flatMap((language) => {
    const names = new Intl.DisplayNames(language, { type: 'dateTimeField' });
    const [d, m, y] = ['day', 'month', 'year'].map((field) => names.of(field)?.[0]?.toLowerCase());
    return initials === `${d}${m}${y}` ? 'dmy' : initials === `${y}${m}${d}` ? 'ymd' : [];
  });
  return new Set(orders).size === 1 ? orders[0] : undefined;
}

/** A date such as 24.12.2030, whose day cannot be a month. */
function exampleIn(hint: string): Pattern | undefined {
  const [, first, gap = '', second] = EXAMPLE.exec(hint) ?? [];
  if (Number(first) > 12 === Number(second) > 12 || OTHER_FORM.test(hint)) return undefined;
  return { order: Number(first) > 12 ? 'dmy' : 'mdy', parts: ['00', gap, '00', gap, '0000'] };
}

/** The form that a hint seems to show, if an ISO date could not be put into it. */
export function unreadForm(value: string, { hint = '' }: DateStyle): string | undefined {
  const form = ISO_DATE.test(value) && !patternIn(hint) ? ANY_FORM.exec(hint)?.[0] : undefined;
  return form && !ISO_DATE.test(form) ? form : undefined;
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

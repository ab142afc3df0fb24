// Whether what a field holds is what was asked for, in another dress.
import { type DateStyle, sameMoment } from '../../utils/dates';

/** What a mask may add or drop between the parts of a value. */
const SEPARATORS = /[\s\p{Pd}\p{Cf}_()/]|(?<=\d)[.,:]|[.,:](?=\d)/gu;
const AMOUNT = /^([-+(]?)\s*([^\d\s.,-]{0,4}|\p{L}{1,4}\.)\s*(-?)([.,]?\d(?:[\d.,'’\s]*\d)?)[.,]?\s*([^\d]{0,6})$/u;

interface Amount {
  /** Its value where a point marks the decimals, and where a comma does. */
  point: string | undefined;
  comma: string | undefined;
  digits: string;
  unit: string;
}

function fold(text: string): string {
  return text.normalize('NFKC').toUpperCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replaceAll('−', '-');
}

/** Letters, digits and symbols such as emoji: what a mask or a formatter leaves alone. */
function substance(text: string): string {
  return fold(text).replace(/[^\p{L}\p{M}\p{N}\p{So}]/gu, '');
}

/** As text, since a card number has more digits than a float. */
function numberIn(digits: string, mark: '.' | ',', sign: string): string | undefined {
  const [whole = '', fraction = '', more] = digits.split(mark);
  if (more !== undefined || /\D/.test(fraction) || !/^(\d*|[1-9]\d{0,2}(\D\d{2,3})*\D\d{3})$/.test(whole))
    return undefined;
  const number = `${whole.replace(/\D/g, '').replace(/^0+/, '')}.${fraction.replace(/0+$/, '')}`;
  return number === '.' ? number : sign + number;
}

function amountOf(text: string): Amount | undefined {
  const [, first, prefix = '', minus, digits, suffix = ''] = AMOUNT.exec(fold(text).trim()) ?? [];
  // "A-12" is a code, and "(555) 0123" a telephone number.
  if (
    !digits ||
    (minus && /^\p{L}+$/u.test(prefix) && !/[\s.,]/.test(text)) ||
    (first === '(') !== suffix.endsWith(')')
  )
    return undefined;
  const sign = minus || first === '-' || first === '(' ? '-' : '';
  const [point, comma] = [numberIn(digits, '.', sign), numberIn(digits, ',', sign)];
  const unit = (prefix + suffix).replace(/[\s._)]/g, '');
  return (point ?? comma) ? { point, comma, digits, unit } : undefined;
}

function sameAmount(ours: Amount, theirs: Amount, { language }: DateStyle): boolean {
  // A currency sign may go, but the B of house 12B may not; nor may the zero of a postcode.
  if (ours.unit && ours.unit !== theirs.unit && (theirs.unit || /\p{L}/u.test(ours.unit))) return false;
  if (/^0\d{3,}$/.test(ours.digits) && !theirs.digits.startsWith('0')) return false;
  const meant = (ours.point ?? ours.comma) as string;
  if (/[.,]/.test(theirs.digits) && (['point', 'comma'] as const).some((way) => ours[way] && ours[way] === theirs[way]))
    return true;
  if (!theirs.point || !theirs.comma || meant.endsWith('.')) return meant === theirs.point || meant === theirs.comma;
  // Only the page's language tells whether 1,234 is a thousand or a little over one.
  return meant === ((0.5).toLocaleString(language).includes(',') ? theirs.comma : theirs.point);
}

/** Whether `part` is `whole` with some characters dropped. */
function isThinned(part: string, whole: string): boolean {
  let at = 0;
  for (const char of whole) if (part.startsWith(char, at)) at += char.length;
  return at === part.length;
}

/** The text with no dress on: its letters and digits, and the marks that carry meaning, such as the @ of an address. */
function bare(text: string): string {
  return fold(text).replace(SEPARATORS, '');
}

function sameLine(wanted: string, now: string, style: DateStyle): boolean {
  if (wanted.trim() === now.trim()) return true;
  const [ours, theirs] = [amountOf(wanted), amountOf(now)];
  const [asked, held] = [substance(wanted), substance(now)];
  // A telephone field puts its country's code first, in place of any trunk prefix.
  const local = /^\d{7,}$/.test(asked) && /^\(?\+/.test(now) && !/[+.,]\d{0,2}$|^\+/.test(wanted);
  if (local && new RegExp(`^\\d{1,3}${asked.replace(/^0/, '0?')}$`).test(held)) return true;
  if (ours && theirs) return sameAmount(ours, theirs, style);
  const moment = sameMoment(wanted, now, style);
  if (moment !== undefined) return moment;
  // The same digits with a decimal mark or a sign that was not asked for, or without one that was, are another number.
  if (/^-|\.\d/.test(theirs?.point ?? theirs?.comma ?? '') && !theirs?.comma?.match(/^\d*\.$/)) return false;
  if (ours && /^-/.test(ours.point ?? ours.comma ?? '')) return false;
  const given = /^https?:/i.test(wanted) ? now : now.replace(/^https?:\/\//i, '');
  return asked === substance(given) && isThinned(bare(wanted), bare(given)) && asked !== '';
}

function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line.trim());
}

/** The same number, date, digits or letters, with the same line breaks. */
export function meansTheSame(wanted: string, now: string, style: DateStyle = {}): boolean {
  // An empty mask still shows its pattern, a zero or a country's code.
  if (!wanted.trim()) return /^0*$/.test(substance(now.replace(/^\+\d{1,3}/, '')));
  const [ours, theirs] = [linesOf(wanted), linesOf(now)];
  return ours.length === theirs.length && ours.every((line, n) => sameLine(line, theirs[n] as string, style));
}

/** Whether `now` has `part` in it, for text that was typed into what was there. */
export function holdsPart(part: string, now: string): boolean {
  if (now.includes(part)) return true;
  if (amountOf(now) && /[.,-]/.test(part)) return false;
  const [ours, theirs] = [part, now].map((text) => linesOf(text).map(bare).join('\n')) as [string, string];
  return theirs.includes(ours);
}

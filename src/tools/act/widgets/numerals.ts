// Reads numbers as a page writes them, where 1.500 may be one and a half or fifteen hundred.

export type DecimalMark = '.' | ',';

interface Clues {
  /** Numbers in the page's own notation. */
  shown: string[];
  /** The number that was asked for. */
  asked: string;
  isMoney: boolean;
  language: string | undefined;
}

const AMBIGUOUS = /^[-−]?[1-9]\d{0,2}([.,])\d{3}$/;

const other = (mark: string): DecimalMark => (mark === '.' ? ',' : '.');

/** The decimal mark that a number proves by itself. */
function provenBy(written: string): DecimalMark | undefined {
  const marks = written.match(/[.,]/g) ?? [];
  const last = marks.at(-1) as DecimalMark | undefined;
  if (!last || AMBIGUOUS.test(written)) return undefined;
  return marks.at(-2) === last ? other(last) : last;
}

/** The page's language comes last, as many a page declares a wrong one. */
export function decimalMarkOf({ shown, asked, isMoney, language = 'en' }: Clues): DecimalMark {
  const proven = shown.map(provenBy).find(Boolean);
  const mark = [...shown, asked].map((each) => AMBIGUOUS.exec(each)?.[1]).find(Boolean) as DecimalMark | undefined;
  if (proven || !mark) return proven ?? '.';
  if (/^-?\d{1,3}[.,]\d\d?$|^-?0[.,]/.test(asked)) return mark;
  const groups = isMoney || /^-?\d{4}/.test(asked) || shown.some((each) => !/[.,]/.test(each));
  return !groups && (0.5).toLocaleString(language).includes(mark) ? mark : other(mark);
}

/** NaN if it is no number. */
export function readNumber(written: string, mark: DecimalMark): number {
  const decimal = provenBy(written) ?? mark;
  const plain = written.replaceAll(other(decimal), '').replace(/['’\s]/g, '');
  return plain ? Number(plain.replace(',', '.').replace('−', '-')) : Number.NaN;
}

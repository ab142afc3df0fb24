// The names of months and weekdays, in every language that the browser knows.

const made = new Map<string, string[]>();
let languages: string[] | undefined;

/** Nothing lists them, so each code of two letters is asked for. */
export function allLanguages(): string[] {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  languages ??= Intl.DateTimeFormat.supportedLocalesOf(letters.flatMap((first) => letters.map((next) => first + next)));
  return languages;
}

function namesOf(language: string, part: 'month' | 'weekday', options: Intl.DateTimeFormatOptions): string[] {
  const key = `${language} ${JSON.stringify(options)}`;
  let names = made.get(key);
  if (!names) {
    const format = new Intl.DateTimeFormat(language, { ...options, timeZone: 'UTC', calendar: 'gregory' });
    names = Array.from({ length: part === 'month' ? 12 : 7 }, (_, n) => {
      const parts = format.formatToParts(part === 'month' ? Date.UTC(2031, n, 15) : Date.UTC(2031, 0, n));
      return parts.find(({ type }) => type === part)?.value ?? '';
    });
    made.set(key, names);
  }
  return names;
}

export function monthNames(language: string | undefined, month: 'long' | 'short', day?: 'numeric'): string[] {
  return namesOf(language ?? 'en', 'month', { month, day });
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
}

/** The month, from 1, that a word is or abbreviates; else 0. Some languages inflect it beside a day. */
function monthNamed(word: string, language: string | undefined): number {
  const fits = (name: string): boolean => (word.length > 2 ? name.toLowerCase().startsWith(word) : name === word);
  const find = (day?: 'numeric'): number => monthNames(language, 'long', day).findIndex(fits) + 1;
  return find() || find('numeric');
}

/** The month, from 1, that a word of the text names; else 0. */
export function monthIn(text: string, language: string | undefined): number {
  // The month comes after the weekday, which may look like one: "mar" is Tuesday in French.
  for (const word of wordsOf(text).reverse()) {
    const month = monthNamed(word, language) || monthNamed(word, 'en');
    if (month) return month;
  }
  return 0;
}

/**
 * The language of a calendar, which need not be the one that its page declares. A word may name different months in two
 * languages, so the weekdays decide.
 */
export function languageOfCalendar(title: string, heading: string, declared = 'en'): string {
  const words = wordsOf(heading);
  const namesMonth = (language: string): boolean => wordsOf(title).some((word) => monthNamed(word, language));
  const weekdays = (language: string): number => {
    const [long, short] = (['long', 'short'] as const).map((weekday) => namesOf(language, 'weekday', { weekday }));
    const isThere = (name = ''): boolean => words.some((word) => name.toLowerCase().startsWith(word));
    return (long as string[]).filter((name, n) => isThere(name) || isThere(short?.[n])).length;
  };
  if (weekdays(declared) === 7 && (namesMonth(declared) || /\d/.test(title))) return declared;
  const fitting = [declared, 'en', ...allLanguages()].filter(namesMonth);
  return fitting.sort((one, other) => weekdays(other) - weekdays(one))[0] ?? declared;
}

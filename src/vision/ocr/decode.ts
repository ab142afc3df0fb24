export interface Character {
  text: string;
  /** Where along the line it was read, in points. */
  x: number;
  probability: number;
  /** A space stands before it. */
  spaced: boolean;
}

/** The model, trained mostly on Chinese, seldom ranks a space first. This much of a chance is enough. */
const SPACE = 0.05;
/** Likewise it leans to a zero, so one that may be an "o" is noted as ROUND and settled by its word. */
const LETTER_O = 0.01;
const ROUND = '◌';
const HAN = /[\p{Script=Han}\u3000-\u303f\uff00-\uffef]/u;
/** The points of the line that one step covers. */
const STEP = 8;
/** A word with a character less likely than this is in doubt. */
const SURE = 0.6;
/** The letter may be a currency sign whose shape was not made out. */
const LETTERED_PRICE = /^[-+−(]?(?:[CELSef]-?\d[\d,.]*[.,]\d\d|\d[\d,.]*[.,]\d\d[CEe])[).,;]?$/;

/**
 * Reads the recogniser's output: for each step along the line, a probability for every entry of `alphabet`, whose
 * first is the blank that parts repeated characters and whose last is the space.
 */
export function decode(steps: Float32Array, alphabet: string[]): Character[] {
  const space = alphabet.length - 1;
  const letterO = alphabet.indexOf('o');
  const characters: Character[] = [];
  let previous = 0;
  let gap = 0;

  for (let start = 0; start < steps.length; start += alphabet.length) {
    const step = steps.subarray(start, start + alphabet.length);
    let best = 0;
    for (let i = 1; i <= space; i++) if ((step[i] as number) > (step[best] as number)) best = i;
    if (best === 0 || best === space) gap = Math.max(gap, step[space] as number);
    else if (best !== previous) {
      const text = alphabet[best] as string;
      characters.push({
        text: text === '0' && (step[letterO] as number) > LETTER_O ? ROUND : text,
        x: (start / alphabet.length + 0.5) * STEP,
        probability: step[best] as number,
        spaced: gap > (HAN.test((characters.at(-1)?.text ?? '') + text) ? 0.5 : SPACE),
      });
      gap = 0;
    }
    previous = best;
  }
  return characters;
}

/** The mean probability. */
export function confidenceOf(characters: Character[]): number {
  return characters.reduce((sum, { probability }) => sum + probability, 0) / (characters.length || 1);
}

export function toWords(characters: Character[]): { text: string; sure: boolean }[] {
  const words: Character[][] = [];
  for (const character of characters) {
    if (character.spaced || !words.length) words.push([]);
    words.at(-1)?.push(character);
  }
  return words.map((word) => {
    const text = word
      .map(({ text }) => text)
      .join('')
      .replace(/[A-Za-z\d◌]+/g, (run) =>
        run.replaceAll(ROUND, /^[A-Z]?[a-z◌]+$/.test(run) && /[a-z]/.test(run) ? 'o' : '0'),
      )
      // The wide signs look the same, and prices are searched for with the narrow ones.
      .replaceAll('￥', '¥')
      .replaceAll('￡', '£');
    return { text, sure: !LETTERED_PRICE.test(text) && word.every(({ probability }) => probability >= SURE) };
  });
}

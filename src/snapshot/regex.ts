// A model writes the pattern and a page the text, so the built-in engine could backtrack for hours, and in a
// browser nothing can interrupt it. This one tries all ways at once, in time linear in the text. The built-in
// engine still decides whether a single character fits.
import { PagehandError } from '../utils/errors';
import type { Span } from './lines';

/** A step consumes a character if it has `char`, checks a position if it has `at`, and else only branches. */
interface Step {
  char?: (char: string) => boolean;
  at?: RegExp;
  next: Step[];
  visited?: number;
}

/** Builds the steps of a piece of pattern, given the step that follows it. */
type Piece = (next: Step) => Step;

const TOKEN =
  /\(\?<?[=!](?:\\.|[^()\\*+{])*\)|\(\?<?[=!]|\((?:\?:|\?<\w+>)?|\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|u\w{4}|x\w{2}|.)|(?:[*+?]|\{\d+,?\d*\})\??|./gsu;
const MOST_STEPS = 2000;
const MOST_MS = 2000;

function refuse(cause: string): never {
  throw new PagehandError('limit', `${cause} Use a simpler regex, or plain text.`);
}

function parse(source: string, flags: string): Piece {
  const tokens: string[] = source.match(TOKEN) ?? [];
  let steps = 0;
  const step = (fields: Step): Step => (++steps > MOST_STEPS ? refuse('The regex repeats too much.') : fields);

  const atom = (token: string): Piece => {
    if (/^(\\[1-9k]|\(\?<?[=!])$/.test(token))
      refuse('Back-references, and repeats in a look-around, are not supported.');
    if (/^(\^|\$|\\[bB]|\(\?<?[=!].*)$/s.test(token)) {
      const at = new RegExp(token, `${flags}y`);
      return (next) => step({ at, next: [next] });
    }
    if (token[0] === '(') return choice();
    const pattern = new RegExp(`^(?:${token})$`, flags);
    const known = new Map<string, boolean>();
    const char = (char: string): boolean =>
      known.get(char) ?? (known.set(char, pattern.test(char)).get(char) as boolean);
    return (next) => step({ char, next: [next] });
  };

  const repeat = (piece: Piece, token: string): Piece => {
    const lazy = token.length > 1 && token.endsWith('?');
    const counts = { '*': '0,', '+': '1,', '?': '0,1' }[token.charAt(0)] ?? token.replace(/[{}?]/g, '');
    const [least = '', most = least] = counts.split(',');
    const either = (again: Step, on: Step): Step[] => (lazy ? [on, again] : [again, on]);
    return (next) => {
      let first = next;
      if (most === '') {
        first = step({ next: [] });
        first.next = either(piece(first), next);
      } else for (let n = Number(least); n < Number(most); n++) first = step({ next: either(piece(first), next) });
      for (let n = 0; n < Number(least); n++) first = step({ next: [piece(first)] });
      return first;
    };
  };

  const choice = (): Piece => {
    let pieces: Piece[] = [];
    const ways = [pieces];
    for (let token = tokens.shift(); token && token !== ')'; token = tokens.shift()) {
      if (token === '|') {
        pieces = [];
        ways.push(pieces);
      } else if (/^([*+?]|\{\d)/.test(token)) pieces.push(repeat(pieces.pop() as Piece, token));
      else pieces.push(atom(token));
    }
    return (next) => step({ next: ways.map((way) => way.reduceRight((after, piece) => piece(after), next)) });
  };
  return choice();
}

/** `source` must be a valid pattern. */
export function compileLinear(source: string, flags: string): (text: string, most: number) => Span[] {
  const done: Step = { next: [] };
  const first = parse(source, flags)(done);
  const deadline = Date.now() + MOST_MS;
  let round = 0;

  function firstMatch(text: string, from: number): Span | undefined {
    let threads: [Step, number][] = [];
    let found: Span | undefined;
    const add = (step: Step, start: number, index: number): void => {
      if (step.visited === round) return;
      step.visited = round;
      if (step.at) step.at.lastIndex = index;
      if (step.char || step === done) threads.push([step, start]);
      else if (!step.at || step.at.test(text)) for (const next of step.next) add(next, start, index);
    };
    round++;
    for (let index = from; index <= text.length && (!found || threads.length); ) {
      if (!found) add(first, index, index);
      const char = index < text.length ? String.fromCodePoint(text.codePointAt(index) as number) : '';
      const alive = threads;
      threads = [];
      if (++round % 4096 === 0 && Date.now() > deadline) refuse(`The search took over ${MOST_MS / 1000} s.`);
      for (const [step, start] of alive) {
        if (step === done) {
          found = [start, index];
          break;
        }
        if (char && step.char?.(char)) add(step.next[0] as Step, start, index + char.length);
      }
      index += char.length || 1;
    }
    return found;
  }

  return (text, most) => {
    const spans: Span[] = [];
    for (let span = firstMatch(text, 0); span && spans.length < most; ) {
      if (span[1] > span[0]) spans.push(span);
      span = firstMatch(text, Math.max(span[1], span[0] + 1));
    }
    return spans;
  };
}

// A model writes the pattern and a page the text, so the built-in engine could backtrack for hours, and in a
// browser nothing can interrupt it. RE2 takes time linear in the text.
import { RE2JS } from 're2js';
import { PagehandError } from '../utils/errors';
import type { Span } from './lines';
import type { Finder } from './pattern';

const MOST_STEPS = 5000;
const MOST_MS = 2000;

export function compileRegex(source: string, flags: string): Finder {
  const pattern = compile(source, flags);
  const deadline = Date.now() + MOST_MS;
  return (text, most) => {
    if (Date.now() > deadline) refuse(`The search took over ${MOST_MS / 1000} s.`);
    const spans: Span[] = [];
    const matcher = pattern.test(text) ? pattern.matcher(text) : undefined;
    while (spans.length < most && matcher?.find())
      if (matcher.end() > matcher.start()) spans.push([matcher.start(), matcher.end()]);
    return spans;
  };
}

function compile(source: string, flags: string): RE2JS {
  let native: RegExp;
  try {
    native = new RegExp(source, flags);
  } catch (error) {
    const cause = (error as Error).message.split(': ').at(-1);
    throw new PagehandError('input', `The regex is not valid (${cause}). Mend it, or search for plain text.`);
  }
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(RE2JS.translateRegExp(native), RE2JS.LOOKBEHINDS);
  } catch (error) {
    refuse(`Back-references, look-aheads and over 1,000 repeats are not supported (${(error as Error).message}).`);
  }
  return pattern.programSize() > MOST_STEPS ? refuse('The regex repeats too much.') : pattern;
}

function refuse(cause: string): never {
  throw new PagehandError('limit', `${cause} Use a simpler regex, or plain text.`);
}

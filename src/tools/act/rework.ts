// A field may hold something else than what was written because the page has made blocks, formatting or tags of it.
import { holdsPart, meansTheSame } from './meaning';
import type { Field, Write } from './special-fields';
import type { Entry } from './write';

/** Given the field afterwards, gives what there is to add to the outcome, if all the text is accounted for. */
type Reworked = (now: Field) => Promise<string | undefined>;

/** What editors take for formatting as it is typed. */
const MARKS = /^(#{1,6}|[-*>]|\d+\.) |(`|\*\*?|__?|~~?)(\S(?:.*?\S)??)\2/gm;
const MOST_TAGS = 30;

const unspaced = (text: string): string => text.replace(/\s+/g, '');

/** Call it before the text is entered. */
export async function watchRework(write: Write, entry: Entry): Promise<Reworked> {
  const { kind, multiline, secret } = write.field;
  if (kind === 'text' && !multiline && !secret) return asTags(write, entry);
  if (kind !== 'rich') return async () => undefined;
  const blocks = await asBlocks(write, entry);
  return async (now) => (await blocks(now)) ?? asFormatting(write, entry, now);
}

async function asBlocks({ frame, field }: Write, { text, passage }: Entry): Promise<Reworked> {
  if (!(passage ?? text).trim().includes('\n')) return async () => undefined;
  const before = await frame.call('blocksAround', field.handle);
  return async ({ handle }) => {
    const now = (await frame.call('blocksAround', handle)) ?? '';
    if (now === before) return undefined;
    if (holdsPart(text, now)) return ', and the blocks beside it';
    const isSplit = passage && holdsPart(passage, now) && unspaced(now).includes(unspaced(text));
    return isSplit ? '; the editor split it at the passage, and made blocks of the new lines' : undefined;
  };
}

async function asFormatting(
  { step, frame, field }: Write,
  { text, added }: Entry,
  { handle, value }: Field,
): Promise<string | undefined> {
  const plain = text.replace(MARKS, '$3');
  const isThere = added ? value !== field.value && holdsPart(plain, value) : meansTheSame(plain, value);
  if (plain === text || !isThere || field.secret || !(await frame.call('formatsIn', handle))) return undefined;
  return `; the editor took its marks for formatting, and it now holds ${step.quote(value)}`;
}

async function asTags({ step, frame, field }: Write, { text }: Entry): Promise<Reworked> {
  const parts = text.split(/[,;]/, MOST_TAGS + 1).map((part) => part.trim());
  // The comma of a number ends no tag.
  if (parts.length < 2 || parts.length > MOST_TAGS || !/\p{L}/u.test(text)) return async () => undefined;
  const count = (): Promise<number[]> => frame.call('countTags', field.handle, parts);
  const before = await count();
  return async ({ value }) => {
    const now = await count();
    const isLeft = (part: string, n: number): boolean => n === parts.length - 1 && part === value.trim();
    const isShown = (part: string, n: number): boolean => !part || (now[n] as number) > (before[n] as number);
    const rest = value.trim();
    if ((rest && rest !== parts.at(-1)) || !parts.every((part, n) => isLeft(part, n) || isShown(part, n)))
      return undefined;
    const left = rest ? `, but for ${step.quote(rest)}, which it still holds. Enter may add that` : '';
    return `; the page made separate items of the text${left}`;
  };
}

import { diffArrays } from 'diff';
import { shortenLine } from './excerpt';
import { plainText, quote, renumber, uidsIn } from './format';
import { changedParts, findVersion, onlyAdds } from './line-diff';

/** Lines that went and came at one place. `at` is that place in the lines after. */
interface Hunk {
  removed: string[];
  added: string[];
  at: number;
}

const REMOVED_SHOWN = 4;
const MOST_EDITS = 2000;
const MOST_MOVES = 3;
const LONGEST_CARD = 6;
/** Of a longer line, only the part that changed is shown. */
const LONG_LINE = 160;

/** The lines that changed, as `+` and `-` lines. Undefined when so much did that the page is better read anew. */
export function changedLines(before: readonly string[], after: readonly string[]): string[] | undefined {
  const found = hunksBetween(before.map(unmarked), after.map(unmarked));
  if (!found) return undefined;
  const hunks = joinAcrossRepeats(found, before, after);
  const moved = movedLines(hunks);
  const moves = hunks.filter(({ added }) => added.some((line) => moved.has(line)));
  if (moves.length > MOST_MOVES || moved.size > 10 * MOST_MOVES) return reordered(hunks, after, moved);
  for (const line of redrawnElsewhere(hunks, before, after)) moved.add(line);
  const went = new Set(hunks.flatMap(({ removed }) => removed.map(withoutUids)));
  return hunks.flatMap(({ removed, added, at }) => {
    const gone = removed.filter((line) => line.trim() && !moved.has(line));
    const come = added.flatMap((line, index) => {
      const written = after[at + index] as string;
      if (!moved.has(line)) {
        // A recycled card's button gets a new UID while its name only seems to move.
        const isRenumbered = !index && written === line && uidsIn(line).length > 0 && went.has(withoutUids(line));
        return line.trim() ? written + (isRenumbered ? cardOf(after, at) : '') : [];
      }
      // A card that moved is known by its first line.
      const previous = added[index - 1] as string;
      const follows = moved.has(previous) && unmarked(before[before.indexOf(line) - 1] ?? '') === previous;
      if (follows && written === line && !uidsIn(line).length) return [];
      let end = index + 1;
      while (moved.has(added[end] as string)) end++;
      const isFirst = !moved.has(previous);
      return shortenLine(written, LONG_LINE) + (isFirst ? ` (moved: ${placeOf(after, at + index, at + end)})` : '');
    });
    const outgrown = outgrownLines(gone, come);
    for (const [index, line] of come.entries()) {
      const former = line.length > LONG_LINE ? findVersion(gone, unmarked(line)) : -1;
      const parts = former < 0 ? undefined : changedParts(gone[former] as string, unmarked(line));
      if (parts) [gone[former], come[index]] = parts;
    }
    return [
      ...describeRemoved(gone.filter((line, index) => line && !outgrown[index])),
      ...come.filter(Boolean).map(describeAdded),
    ];
  });
}

/** For each old line, whether a new one with its elements says all of it and more. Then nothing has gone. */
function outgrownLines(gone: string[], come: string[]): boolean[] {
  const lineOf = new Map(gone.length ? come.flatMap((line) => uidsIn(line).map((uid) => [uid, unmarked(line)])) : []);
  return gone.map((old) => {
    const now = lineOf.get(uidsIn(old)[0] ?? 0);
    return now !== undefined && onlyAdds(old, now);
  });
}

/** Of the changed lines, those that are on the page now. */
export function withoutRemoved(changes: readonly string[]): string[] {
  return changes.filter((line) => !line.startsWith('- '));
}

/** A card's mark comes and goes with its neighbours, which is no news. */
function unmarked(line: string): string {
  return line.startsWith('* ') ? line.slice(2) : line;
}

function withoutUids(line: string): string {
  return renumber(unmarked(line), () => 0);
}

function hunksBetween(before: readonly string[], after: readonly string[]): Hunk[] | undefined {
  let at = 0;
  while (at < before.length && before[at] === after[at]) at++;
  let tail = 0;
  const room = Math.min(before.length, after.length) - at;
  while (tail < room && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const middle = (lines: readonly string[]): string[] => lines.slice(at, lines.length - tail);
  const edits = diffArrays(middle(before), middle(after), { maxEditLength: MOST_EDITS });
  if (!edits) return undefined;
  const hunks: Hunk[] = [];
  for (const { added, removed, value } of edits) {
    if (added || removed) {
      const last = hunks.at(-1);
      if (!last || last.at + last.added.length < at) hunks.push({ removed: [], added: [], at });
      (hunks.at(-1) as Hunk)[added ? 'added' : 'removed'].push(...value);
    }
    if (!removed) at += value.length;
  }
  return hunks;
}

/** A line of a new card may also have stood elsewhere, and then seems to have stayed while the card grew round it. */
function joinAcrossRepeats(hunks: Hunk[], before: readonly string[], after: readonly string[]): Hunk[] {
  if (hunks.length < 2) return hunks;
  const gained = new Map<string, number>();
  for (const line of after) gained.set(unmarked(line), (gained.get(unmarked(line)) ?? 0) + 1);
  for (const line of before) gained.set(unmarked(line), (gained.get(unmarked(line)) ?? 0) - 1);
  const joined: Hunk[] = [];
  for (const hunk of hunks) {
    const last = joined.at(-1);
    const between =
      last?.added.length && hunk.added.length ? after.slice(last.at + last.added.length, hunk.at).map(unmarked) : [];
    const isGap = between.length <= 2 && (!last?.removed.length || !hunk.removed.length);
    const isNew = (line: string): boolean => !uidsIn(line).length && (isGap || (gained.get(line) ?? 0) > 0);
    if (last && between.length && between.every(isNew)) {
      last.added.push(...between, ...hunk.added);
      last.removed.push(...hunk.removed);
    } else joined.push(hunk);
  }
  return joined;
}

/** The lines that went from one place and came to another, once each. */
function movedLines(hunks: Hunk[]): Set<string> {
  const once = (lines: string[]): Set<string> => {
    const counts = new Map<string, number>();
    for (const line of lines) counts.set(line, (counts.get(line) ?? 0) + 1);
    return new Set(lines.filter((line) => line.trim() && counts.get(line) === 1));
  };
  const went = once(hunks.flatMap(({ removed }) => removed));
  const came = once(hunks.flatMap(({ added }) => added));
  const isMoved = (line: string): boolean => went.has(line) && came.has(line);
  // Plain text among new lines is part of what is new, whatever else once said the same.
  return new Set(
    hunks.flatMap(({ added }) =>
      added.every(isMoved) ? added : added.filter((line) => isMoved(line) && uidsIn(line).length),
    ),
  );
}

/** The old and the new line of a card that was drawn anew in another place, if no other line has its words. */
function redrawnElsewhere(hunks: Hunk[], before: readonly string[], after: readonly string[]): string[] {
  const alike = (lines: readonly string[], line: string): string[] => {
    const words = withoutUids(line);
    return lines.filter((each) => each.includes('draggable') && withoutUids(each) === words).map(unmarked);
  };
  return hunks.slice(0, 10 * MOST_MOVES).flatMap((hunk) =>
    hunk.added.slice(0, 10 * MOST_MOVES).flatMap((line) => {
      const old = line.includes('draggable') ? alike(before, line) : [];
      const went =
        old.length === 1 && hunks.some((other) => other !== hunk && other.removed.includes(old[0] as string));
      return went && alike(after, line).length === 1 ? [...old, line] : [];
    }),
  );
}

function placeOf(lines: readonly string[], start: number, end: number): string {
  // In a list of cards the neighbour is a card, which is known by its first line.
  const card = lines[start]?.startsWith('* ')
    ? lines.slice(Math.max(0, 2 * start - end - 1), start).findLast((line) => /^[*#]/.test(line))
    : undefined;
  const say = (word: string, line: string | undefined): string[] => (line ? [`${word} ${briefly(line)}`] : []);
  return `now ${[...say('after', card ?? lines[start - 1]), ...say('before', lines[end])].join(', ')}`;
}

/** Names the card that starts just before a line, if one does. */
function cardOf(lines: readonly string[], at: number): string {
  const first = lines.slice(Math.max(0, at - LONGEST_CARD), at).findLast((line) => /^[*#]/.test(line));
  return first?.startsWith('* ') && plainText(unmarked(first)).trim() ? ` (after ${briefly(first)})` : '';
}

function briefly(line: string): string {
  return quote(plainText(unmarked(line)), 40);
}

/** After a sort, no list of moves is as clear as the new order. */
function reordered(hunks: Hunk[], after: readonly string[], moved: Set<string>): string[] {
  const involved = hunks.filter(({ added, removed }) => [...added, ...removed].some((line) => moved.has(line)));
  const [first, last] = [involved[0], involved.at(-1)] as [Hunk, Hunk];
  const end = last.at + last.added.length;
  const added = (outside: Hunk[]): string[] => outside.flatMap(({ at, added }) => after.slice(at, at + added.length));
  const lines = [
    ...added(hunks.slice(0, hunks.indexOf(first))),
    '(in a new order:)',
    ...after.slice(first.at, end),
    ...added(hunks.slice(hunks.indexOf(last) + 1)),
  ];
  const present = new Set(lines.map(unmarked));
  const gone = hunks.flatMap(({ removed }) => removed.filter((line) => line.trim() && !present.has(line)));
  return [...describeRemoved(gone), ...lines.filter((line) => line.trim()).map(describeAdded)];
}

function describeAdded(line: string): string {
  return `+ ${line}`.replaceAll('\n', '\n+ ');
}

/** What is gone needs only to be recognised. */
function describeRemoved(lines: string[]): string[] {
  const shown = lines.length > REMOVED_SHOWN + 1 ? lines.slice(0, REMOVED_SHOWN) : lines;
  const gone = shown.map((line) => `- ${shortenLine(line, 160).replaceAll('\n', ' ')}`);
  return shown === lines ? gone : [...gone, `- … and ${lines.length - shown.length} more lines`];
}

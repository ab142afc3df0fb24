// What changed within one long line.
import { diffArrays } from 'diff';
import { parseLine, uidsIn } from './format';

const WORDS_AROUND = 4;

/** Which of the old lines a new one is a version of, or -1. Rows of a table may all end alike, so its elements count first. */
export function findVersion(olds: string[], now: string): number {
  const uids = new Set(uidsIn(now));
  const same = olds.findIndex((old) => uidsIn(old).some((uid) => uids.has(uid)));
  return same < 0 ? olds.findIndex((old) => now.startsWith(old.slice(0, 30)) || now.endsWith(old.slice(-30))) : same;
}

/** Whether a line says all that an old one did: it only gained elements, text, states or a first value. */
export function onlyAdds(old: string, line: string): boolean {
  const pieces = parseLine(line);
  let next = 0;
  return parseLine(old).every(({ raw, element: was }) => {
    if (!raw.trim()) return true;
    const at = pieces.findIndex((piece, index) => {
      const now = piece.element;
      if (index < next || !was || !now) return index >= next && piece.raw.trim() === raw.trim();
      const same = now.uid === was.uid && now.role === was.role && now.name === was.name;
      return same && (was.value ?? now.value) === now.value && was.states.every((state) => now.states.includes(state));
    });
    next = at + 1;
    return at >= 0;
  });
}

/** The old and the new of what differs in a line, unless most of it does. Either is empty if there is nothing to show. */
export function changedParts(old: string, line: string): [old: string, now: string] | undefined {
  const split = (text: string): string[] =>
    parseLine(text).flatMap(({ raw, element }) =>
      element ? raw : (raw.match(/(?:\\.|[^\s|\\]){1,12}|\s+|\|/gsu) ?? []),
    );
  const edits = diffArrays(split(old), split(line), { maxEditLength: 200 });
  if (!edits) return undefined;
  // An element that was there before needs no neighbours to place it.
  const present = new Set(uidsIn(line));
  const known = new Set(uidsIn(old).filter((uid) => present.has(uid)));
  const isPlaced = (index: number): boolean =>
    (edits[index]?.value ?? []).every((piece) => known.has(uidsIn(piece)[0] ?? 0));
  const side = (other: 'added' | 'removed'): string => {
    const pieces = edits.map(({ value, added, removed }, index) => {
      if (added || removed) return edits[index]?.[other] ? '' : value.join('');
      const after = isPlaced(index - 1) ? 0 : reach(value);
      const before = isPlaced(index + 1) ? 0 : reach(value.toReversed());
      if (after + before >= value.length || !value.join('').trim()) return value.join('');
      // A row is known by how it starts.
      const head = index === 0 && !isPlaced(1) ? Math.min(reach(value), value.length - before) : after;
      return `${value.slice(0, head).join('')}${head + before < value.length ? ' … ' : ''}${value.slice(value.length - before).join('')}`;
    });
    return pieces.join('').replace(/ +… +/g, ' … ').trim();
  };
  const [gone, now] = [edits.some(({ removed }) => removed) ? side('added') : '', side('removed')];
  return now.length < line.length * 0.7 ? [gone, now] : undefined;
}

/** How many pieces make a few words of context. An element counts for all of them. */
function reach(pieces: string[]): number {
  let words = 0;
  const index = pieces.findIndex((piece) => {
    words += piece[0] === '[' ? WORDS_AROUND : Number(/[^\s|]/.test(piece));
    return words >= WORDS_AROUND;
  });
  return index < 0 ? pieces.length : index + 1;
}

// The recogniser's alphabet has no € and it was hardly taught £, so it skips them or reads a letter. They are found by
// their shape: a stem with a bar through it, an arc to the right on top, and another arc or a flat foot below.
import type { Character } from './decode';

/** Touching ink: its columns, row by row. */
interface Glyph {
  rows: number[][];
  left: number;
  right: number;
}

const SHORTEST = 12;
/** Upright and italic. */
const SLANTS = [0, 0.2];
/** What the recogniser may be sure that it sees in each sign. */
const LOOKALIKES = { '€': /[CcEeG6]/, '£': /[ELf2￡]/ };
const DIGIT = /[\d◌]/;

/** Puts the signs in a line's reading. `plane` is the line as dark print on white, `width` points wide. */
export function withCurrencySigns(characters: Character[], plane: Float32Array, width: number): Character[] {
  const glyphs = findGlyphs(plane, width);
  const away = ({ left, right }: Glyph, x: number): number => Math.max(left - x, x - right, 0);
  const on = (glyph: Glyph | undefined, all: Character[]): Character[] =>
    all.filter(({ x }) => glyph && away(glyph, x) < 6 && glyphs.every((other) => away(other, x) >= away(glyph, x)));
  let read = characters;
  for (const [index, glyph] of glyphs.entries()) {
    const x = (glyph.left + glyph.right) / 2;
    // The recogniser may place a character one step early, on the sign before it.
    const own = on(glyph, read);
    const early = glyphs[index + 1] && !on(glyphs[index + 1], read).length && DIGIT.test(own.at(-1)?.text ?? '');
    const taken = early ? own.slice(0, -1) : own;
    const rest = read.filter((character) => !taken.includes(character));
    const at = rest.filter((character) => character.x < x && !own.includes(character)).length;
    const [before, after] = [rest[at - 1], rest[at]];
    const byNumber = [before, after].some((each) => each && DIGIT.test(each.text));
    if (
      taken.length > 1 ||
      [before, ...taken, after].some((each) => each && /\p{Script=Han}/u.test(each.text) && away(glyph, each.x) < 16)
    )
      continue;
    const text = byNumber || !taken.length ? signOf(glyph) : undefined;
    const size = glyph.rows.length;
    const apart = (other: Glyph | undefined): boolean =>
      !other || Math.max(other.left - glyph.right, glyph.left - other.right) > 0.36 * size;
    if (text && taken.every((each) => each.probability < 0.9 || LOOKALIKES[text].test(each.text))) {
      const sign = { text, x, probability: 1, spaced: apart(glyphs[index - 1]) };
      read = rest.toSpliced(at, 1, sign, ...(after ? [{ ...after, spaced: apart(glyphs[index + 1]) }] : []));
    } else if (
      !own.length &&
      after &&
      DIGIT.test(after.text) &&
      (after.spaced || !before) &&
      !apart(glyphs[index + 1])
    ) {
      // Something stands before this number that nothing was read for.
      read = rest.with(at, { ...after, probability: 0 });
    } else if (!own.length && before && DIGIT.test(before.text) && (!after || after.spaced)) {
      // Likewise after it, unless this is the number's last digit, which was placed a step early.
      const previous = glyphs[index - 1];
      if (previous && glyph.left - previous.right < size && (apart(previous) || on(previous, read).length === 1))
        read = read.with(at - 1, { ...before, probability: 0 });
    }
  }
  return read;
}

/** Those as tall as a letter, from left to right. */
function findGlyphs(plane: Float32Array, width: number): Glyph[] {
  const ink = Uint8Array.from(plane, (value) => Number(value < 0.2));
  const glyphs: Glyph[] = [];
  for (let start = 0; start < ink.length; start++) {
    if (!ink[start]) continue;
    ink[start] = 0;
    const points = [start];
    const rows: number[][] = [];
    for (const at of points) {
      const [x, row] = [at % width, Math.floor(at / width) - Math.floor(start / width)];
      rows[row] ??= [];
      rows[row].push(x);
      for (const across of [x > 0 ? -1 : 0, 0, x < width - 1 ? 1 : 0]) {
        for (const next of [at + across - width, at + across, at + across + width]) {
          if (ink[next]) points.push(next);
          ink[next] = 0;
        }
      }
    }
    if (rows.length >= SHORTEST) glyphs.push(...partTouching(glyphOf(rows)));
  }
  return glyphs.sort((a, b) => a.left - b.left);
}

function glyphOf(rows: number[][]): Glyph {
  const inked = rows.filter((row) => row.length);
  return {
    rows: inked,
    left: Math.min(...inked.map((row) => Math.min(...row))),
    right: Math.max(...inked.map((row) => Math.max(...row))),
  };
}

/** In small or heavy print a sign runs into the digit after it. */
function partTouching(glyph: Glyph): Glyph[] {
  const { rows, left, right } = glyph;
  if (right - left < 1.1 * rows.length) return [glyph];
  const inkAt = (x: number): number => rows.filter((row) => row.includes(x)).length;
  let cut = left + Math.round(0.6 * rows.length);
  for (let x = cut; x < left + 0.95 * rows.length; x++) if (inkAt(x) < inkAt(cut)) cut = x;
  const part = (keep: (x: number) => boolean): Glyph => glyphOf(rows.map((row) => row.filter(keep)));
  const first = part((x) => x < cut);
  return signOf(first) ? [first, part((x) => x >= cut)] : [glyph];
}

function signOf({ rows }: Glyph): '€' | '£' | undefined {
  for (const slant of SLANTS) {
    const upright = glyphOf(rows.map((row, y) => row.map((x) => x + slant * y)));
    const width = upright.right - upright.left + 1;
    if (width < 0.45 * rows.length || width > 1.1 * rows.length) continue;
    // All in shares of the glyph's width and height.
    const spans = upright.rows.map((row) => ({
      left: (Math.min(...row) - upright.left) / width,
      right: (Math.max(...row) + 1 - upright.left) / width,
      ink: row.length / width,
    }));
    const band = (from: number, to: number) => spans.slice(Math.floor(from * rows.length), Math.ceil(to * rows.length));
    const reach = (from: number, to: number) => ({
      left: Math.min(...band(from, to).map(({ left }) => left)),
      right: Math.max(...band(from, to).map(({ right }) => right)),
    });
    const bars = band(0.3, 0.7).filter(
      ({ left, right, ink }) => left < 0.22 && ink > 0.48 && ink > 0.9 * (right - left),
    );
    const tip = Math.min(...bars.map(({ left }) => left));
    const hasStem = (from: number, to: number): boolean =>
      band(from, to).some(({ left, right }) => right < 0.66 && left > tip + 0.06);
    const [top, foot] = [reach(0, 0.1), reach(0.88, 1)];
    if (!hasStem(0.18, 0.45) || !hasStem(0.58, 0.82) || top.left < 0.15 || top.right < 0.68) continue;
    if (foot.left < 0.15 && foot.right > 0.85) return '£';
    if (foot.left > 0.2 && foot.right > 0.78) return '€';
  }
  return undefined;
}

// A rating that repeats one sign, and shows its value only by how they are drawn.
import type { Part } from '../../snapshot/tree';
import { groupBy } from '../../utils/lists';
import { boxOf, intersection } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, elementOf, isWithin, parentOf, styleOf } from '../dom/tree';
import { vividness } from './colours';
import { familyOf, inkOf } from './icons';
import { drawingKey } from './ornaments';

const SCALE = 5;

/** Whether a text is one sign, such as ★, once or more. */
export function isSigns(text: string): boolean {
  return text.length < 12 && /^\s*([■-➿])\1*\s*$/.test(text);
}

/** Says how many are lit, where only some in a row of one sign have a colour. */
export function markRatings(signs: Part<Node>[]): void {
  const rowOf = ({ source, text }: Part<Node>): Node | null => {
    let row = parentOf(source);
    while (row && dom(row).textContent.trim() === text.trim()) row = parentOf(row);
    return row;
  };
  for (const row of groupBy(signs, rowOf)) {
    if (markOverlay(row)) continue;
    const write = (parts: Part<Node>[]): string => parts.map(({ text }) => text.trim()).join('');
    const lit = write(row.filter(({ source }) => vividness(styleOf(elementOf(source)).color) > 0.3)).length;
    const all = write(row);
    if (lit && lit < all.length && all.length > 2 && isSigns(all))
      (row.at(-1) as Part<Node>).text += ` (${lit} of ${all.length} lit) `;
  }
}

/** One row of signs may lie over another, and be cut off at the value. */
function markOverlay(row: Part<Node>[]): boolean {
  const [one, other] = row;
  if (!one || !other || row.length > 2 || one.text.trim() !== other.text.trim()) return false;
  const [whole, over] = [boxOf(one.source), boxOf(other.source)];
  if (Math.abs(whole.x - over.x) > 2 || Math.abs(whole.y - over.y) > whole.height / 2) return false;
  const glow = ({ source }: Part<Node>): number => vividness(styleOf(elementOf(source)).color);
  const [bright, pale] = glow(one) > glow(other) ? [one, other] : [other, one];
  const cut = ancestry(bright.source)
    .slice(0, 2)
    .find((each) => styleOf(each).overflowX !== 'visible' && !isWithin(pale.source, each));
  const { length } = one.text.trim();
  const isMeasured = cut && styleOf(cut).clipPath === 'none';
  const lit = isMeasured ? Math.round((10 * length * Math.min(whole.width, boxOf(cut).width)) / whole.width) / 10 : '?';
  if (length > 2) one.text += ` (${lit} of ${length} lit) `;
  other.text = '';
  return true;
}

/** Collects the icons of one walk that follow one another with no word or control between them. */
export class IconRuns {
  private readonly runs: Part<Node>[][] = [];
  private place = -1;

  /** `place` counts the words and controls before it. */
  add(icon: Part<Node>, place: number): void {
    if (place === this.place) this.runs.at(-1)?.push(icon);
    else this.runs.push([icon]);
    this.place = place;
  }

  markRatings(): void {
    const rows = this.runs
      .flatMap((run) => (run.length < SCALE || run.length > 4 * SCALE ? [] : groupBy(run, rowOfIcon)))
      .filter((row) => row.length === SCALE)
      .filter((row, n, all) => !isOverlaid(row, all[n - 1]) && !isOverlaid(row, all[n + 1]) && !row.some(hasGradient))
      .map((row) => ({ row, icons: iconsIn(row) }))
      .map((each) => ({ ...each, lit: litIn(each.icons) }));
    // Five alike may be all full or all outlines. Only a rating that has both kinds tells which is which.
    const values = new Map<string | undefined, number>();
    for (const { icons, lit } of rows)
      if (lit && lit <= SCALE - 1) values.set(icons[0]?.look, SCALE).set(icons.at(-1)?.look, 0);
    for (const { row, icons, lit } of rows) {
      const value = icons.every(({ look }) => look === icons[0]?.look) ? values.get(icons[0]?.look) : lit;
      if (value === undefined) continue;
      const [first] = row as [Part<Node>];
      if (!isValueGiven(first.source)) first.text = ` (${value} of ${SCALE} lit) `;
      for (const icon of row) icon.classes = '';
    }
  }
}

interface Icon {
  /** Its drawing and its colour. */
  look: string;
  isVivid: boolean;
}

/** Then the value is in how far the upper row reaches. */
function isOverlaid([first]: Part<Node>[], [other]: Part<Node>[] = []): boolean {
  return Boolean(first && other && intersection(boxOf(first.source), boxOf(other.source)));
}

function hasGradient({ source }: Part<Node>): boolean {
  return familyOf(source as Element).some((each) => styleOf(each).fill.startsWith('url'));
}

function rowOfIcon({ source }: Part<Node>): Element | null {
  const parent = parentOf(source);
  return parent && dom(parent).childElementCount === 1 ? parentOf(parent) : parent;
}

/** In reading order. Ratings are often written backwards, so that a selector can light the stars before the pointer. */
function iconsIn(row: Part<Node>[]): Icon[] {
  const icons = row.map((part) => {
    const ink = inkOf(part.source as Element);
    return { look: drawingKey(part).replace(/-\d\b/g, '') + ink, isVivid: vividness(ink) > 0.3 };
  });
  const [first, second] = row as [Part<Node>, Part<Node>];
  const around = parentOf(rowOfIcon(first) as Element);
  const runsLeft = boxOf(second.source).x < boxOf(first.source).x;
  return around && runsLeft && styleOf(around).direction === 'ltr' ? icons.reverse() : icons;
}

/** A rating has its lit icons first, then perhaps a half, then the others. */
function litIn(icons: Icon[]): number | undefined {
  const looks = icons.map(({ look }) => look);
  const lit = looks.lastIndexOf(looks[0] as string) + 1;
  const isHalf = /half/i.test(looks[lit] ?? '');
  const isEven = (some: string[]): boolean => new Set(some).size < 2;
  if (lit === SCALE || !isEven(looks.slice(0, lit)) || !isEven(looks.slice(lit + Number(isHalf)))) return undefined;
  const [first, last] = [icons[0]?.isVivid, icons.at(-1)?.isVivid];
  // An outline has the colour of a full star, and a picture has none that is known.
  const areStars = looks.every((look) => /star(?!t)/i.test(look)) && !/half/i.test(looks[0] as string);
  return (first === last ? areStars : first) ? lit + Number(isHalf) / 2 : undefined;
}

function isValueGiven(icon: Node): boolean {
  const around = ancestry(icon).slice(1, 4);
  return around.some(
    (each) => dom(each).ariaValueNow || (/\d/.test(dom(each).ariaLabel ?? '') && !dom(each).textContent.trim()),
  );
}

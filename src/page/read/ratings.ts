// A rating that repeats one sign, and shows its value only by their colour.
import type { Part } from '../../snapshot/tree';
import { groupBy } from '../../utils/lists';
import { dom } from '../dom/native';
import { elementOf, parentOf, styleOf } from '../dom/tree';
import { vividness } from './colours';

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
    const write = (parts: Part<Node>[]): string => parts.map(({ text }) => text.trim()).join('');
    const lit = write(row.filter(({ source }) => vividness(styleOf(elementOf(source)).color) > 0.3)).length;
    const all = write(row);
    if (lit && lit < all.length && all.length > 2 && isSigns(all))
      (row.at(-1) as Part<Node>).text += ` (${lit} of ${all.length} lit) `;
  }
}

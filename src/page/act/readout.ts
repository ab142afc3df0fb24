import type { PageContext } from '../api';
import { dom } from '../dom/native';
import { ancestry, descendants, elementOf, isField, isText } from '../dom/tree';

const NUMBER = /(?:(?<![\w\s])-|^-|(?<=[:(] )-)?\d+(?:[,\u00a0\u202f]\d{3}(?!\d))*(?:[.,]\d+)?/g;
const MOST_TEXT = 5000;

export function readoutMethods({ node, privacy }: PageContext) {
  const ids = new Map<Element, number>();
  return {
    /** The numbers written around an element, nearest first, each under a name for its place. */
    numbersNear(handle: number): Record<string, number> {
      const numbers: Record<string, number> = {};
      const around = ancestry(node(handle)).filter(
        (each, n) => n < 2 || (n < 7 && (dom(each).textContent?.length ?? 0) < MOST_TEXT),
      );
      const owners = new Set<HTMLElement>();
      for (const each of around.flatMap((root) => [...descendants(root)]))
        if (isText(each) || (isField(each) && !privacy.isSecret(each))) owners.add(elementOf(each));
      for (const owner of owners) {
        if (!ids.has(owner)) ids.set(owner, ids.size);
        const text = isField(owner)
          ? owner.value
          : [...dom(owner).childNodes]
              .filter(isText)
              .map(({ data }) => data)
              .join('');
        for (const [n, written] of (text.match(NUMBER) ?? []).entries())
          numbers[`${ids.get(owner)}:${n}`] = Number(written.replace(/[,\s](?=\d{3}(?!\d))/g, '').replace(',', '.'));
      }
      return numbers;
    },
  };
}

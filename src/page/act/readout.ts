import type { PageContext } from '../api';
import { dom } from '../dom/native';
import { ancestry, descendants, elementOf, isField, isText } from '../dom/tree';

const NUMBER = /(?:(?<![\w\s])[-−]|^[-−]|(?<=[:(] )[-−])?\d+(?:[.,'’\s]\d{3}(?!\d)|,\d\d(?=,\d))*(?:[.,]\d+)?/g;
const MOST_TEXT = 5000;

export interface Readout {
  written: string;
  /** The numbers in the same text, itself among them. */
  all: string[];
  isMoney: boolean;
}

export function readoutMethods({ node, privacy }: PageContext) {
  const ids = new Map<Element, number>();
  return {
    /** The numbers written around an element, nearest first, each under a name for its place. */
    numbersNear(handle: number): Record<string, Readout> {
      const numbers: Record<string, Readout> = {};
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
        const all = [...(text.match(NUMBER) ?? [])].slice(0, 20);
        const isMoney =
          all.length > 0 && /\p{Sc}/u.test(text + (dom(dom(owner).parentElement)?.textContent?.slice(0, 80) ?? ''));
        for (const [n, written] of all.entries()) numbers[`${ids.get(owner)}:${n}`] = { written, all, isMoney };
      }
      return numbers;
    },
  };
}

import { squeeze } from '../snapshot/format';
import {
  type Child,
  findAll,
  isPart,
  labelOf,
  memoize,
  type OutlineNode,
  overlap,
  partsOf,
  textOf,
  weigh,
  weightOf,
} from '../snapshot/outline';
import { likeness, namesOf, shapeOf } from './list';

/** One place in the records of a list, and what each record has there. */
export interface Field {
  /** By record. A record may have nothing in this place, or several things, such as tags. */
  found: Child[][];
  /** The elements round it, outermost first, from the first record that has it. */
  within: OutlineNode[];
  /** By record, the address of the link that it is, or lies in. */
  links: (string | undefined)[];
}

/** Past this many children a part is running content, and is kept as one value. */
const MAX_CHILDREN = 40;

/** Lays the records over each other and gives the places where they show something, in reading order. */
export function findFields(records: OutlineNode[]): Field[] {
  return split({ found: records.map((record) => [record]), within: [], links: [] });
}

function split({ found, within, links: outer }: Field): Field[] {
  const all = found.flat();
  const parts = all.filter(isPart);
  const links = found.map(([first], at) => (first && isPart(first) && first.attributes.href) || outer[at]);
  if (!parts[0]) return [{ found, within, links }];
  const field = { found, links, within: [...within, parts[0]] };
  if (found.some(({ length }) => length > 1) || isOneValue(parts)) return [field];
  return gather(align(found.map(([part]) => (part && isPart(part) ? contentOf(part) : [])))).flatMap((slot) =>
    split({ ...field, found: slot }),
  );
}

/** Whether these are text to be read as a whole, in which a link or an emphasis falls anywhere. */
function isOneValue(parts: OutlineNode[]): boolean {
  if (parts.every((part) => !contentOf(part).some(isPart))) return true;
  if (parts.some((part) => contentOf(part).length > MAX_CHILDREN)) return true;
  const flows = (part: OutlineNode) => contentOf(part).every((child) => !isPart(child) || isFlowing(child));
  const hasLinks = parts.some((part) => findAll(part, ({ attributes }) => attributes.href).length);
  if (/^(h[1-6]|a)$/.test(parts[0]?.tag ?? '') && !hasLinks && parts.every(flows)) return true;

  // Paragraphs whose number varies are the body of a post.
  const paragraphs = parts.map((part) => partsOf(part).filter(({ tag }) => /^(p|pre|blockquote)$/.test(tag)));
  const plain = paragraphs.flat().every((paragraph) => !namesOf(paragraph).size);
  if (
    plain &&
    new Set(paragraphs.map(({ length }) => length)).size > 1 &&
    paragraphs.some(({ length }) => length > 1)
  ) {
    if (!parts.some((part) => findAll(part, isHeading).length)) return true;
  }
  const ownWords = (part: OutlineNode) =>
    part.children
      .filter((child) => !isPart(child))
      .join('')
      .replace(/[^\p{L}\p{N}]/gu, '');
  const isSentence = (part: OutlineNode) =>
    weigh(ownWords(part)) >= Math.max(25, weightOf(part) / 3) && (flows(part) || !findAll(part, isHeading).length);
  const isHighlighted = (part: OutlineNode) =>
    partsOf(part).every((child) => /^(em|b|strong|mark|i|sup|sub)$/.test(child.tag) && !namesOf(child).size);
  const isAmount = (part: OutlineNode) =>
    weightOf(part) < 14 && partsOf(part).some((child) => /^(\p{Sc}|元|%)$/u.test(textOf(child)));
  // With a link or a time in it, a line such as "by … on …" is a template that holds several values.
  const isPhrase = (part: OutlineNode) =>
    ownWords(part) &&
    flows(part) &&
    !findAll(part, ({ tag }) => /^(a|time|br)$/.test(tag)).length &&
    (textOf(part).match(/[:：]\D/g)?.length ?? 0) < 2;
  const whole = parts.filter((part) => isSentence(part) || isPhrase(part) || isHighlighted(part) || isAmount(part));
  return whole.length > parts.length / 2;
}

const isHeading = ({ tag }: OutlineNode) => /^h[1-6]$/.test(tag);

const isFlowing: (part: OutlineNode) => boolean = memoize(
  (part) => !!part.inline && part.tag !== 'img' && partsOf(part).filter(shows).every(isFlowing),
);

const shows = memoize(
  (part): boolean => !!labelOf(part) || !!part.attributes.src || !!part.attributes.href || partsOf(part).some(shows),
);

/** Its children without what only parts them: white space, bullets and bars. */
const contentOf = memoize((part) =>
  part.children.filter((child) => (isPart(child) ? shows(child) : /[\p{L}\p{N}\p{Sc}%]/u.test(child))),
);

function affinity(a: Child, b: Child): number {
  if (!isPart(a) || !isPart(b)) return isPart(a) || isPart(b) ? -1 : 0.5 + Number(squeeze(a) === squeeze(b));
  const names = overlap(namesOf(a), namesOf(b));
  const bothNamed = namesOf(a).size && namesOf(b).size;
  const shape = overlap(shapeOf(a), shapeOf(b));
  if (a.tag !== b.tag) return bothNamed && names > 0.5 ? names : -1;
  if (!names && (!shapeOf(a).size || shape < 0.5) && bothNamed) return -1;
  const pattern = (part: OutlineNode) => textOf(part).replace(/\d+/g, '0').slice(0, 6);
  const label = (part: OutlineNode) => /^[^:：\d]{1,30}(?=[:：])/.exec(textOf(part))?.[0];
  if (label(a) && label(b) && label(a) !== label(b) && shapeOf(a).size) return -1;
  return 0.1 + names + shape + 0.5 * Number(pattern(a) === pattern(b));
}

/** Lines up sequences of children, keeping their order. Each slot has, for each sequence, one child or none. */
function align(sequences: Child[][]): Child[][][] {
  let slots: { sample: Child; found: Child[][] }[] = [];
  // The fullest goes first, so that the others have places to fall into.
  for (const [record, children] of [...sequences.entries()].sort((a, b) => b[1].length - a[1].length)) {
    const scores = slots.map(({ sample }) => children.map((child) => affinity(sample, child)));
    const table = Array.from({ length: slots.length + 1 }, () => new Float64Array(children.length + 1));
    const rest = (slot: number, child: number) => table[slot]?.[child] ?? 0;
    const paired = (slot: number, child: number) => (scores[slot]?.[child] ?? -1) + rest(slot + 1, child + 1);
    for (let slot = slots.length - 1; slot >= 0; slot--) {
      for (let child = children.length - 1; child >= 0; child--) {
        (table[slot] as Float64Array)[child] = Math.max(
          paired(slot, child),
          rest(slot + 1, child),
          rest(slot, child + 1),
        );
      }
    }
    const merged: typeof slots = [];
    let slot = 0;
    children.forEach((child, at) => {
      while (slot < slots.length && paired(slot, at) < rest(slot, at) && rest(slot, at + 1) < rest(slot, at)) {
        merged.push(slots[slot++] as (typeof slots)[number]);
      }
      const fits = slot < slots.length && paired(slot, at) >= rest(slot, at);
      const place = (fits && slots[slot++]) || { sample: child, found: sequences.map(() => []) };
      place.found[record] = [child];
      merged.push(place);
    });
    slots = [...merged, ...slots.slice(slot)];
  }
  return slots.map(({ found }) => found);
}

/** Like slots of which the records fill a varying number are one field with several values. */
function gather(slots: Child[][][]): Child[][][] {
  const runs: Child[][][][] = [];
  const sample = (slot: Child[][] | undefined) => slot?.find(({ length }) => length)?.[0];
  for (const slot of slots) {
    const [a, b] = [sample(runs.at(-1)?.[0]), sample(slot)];
    const alike =
      a &&
      b &&
      isPart(a) &&
      isPart(b) &&
      a.tag !== 'td' &&
      overlap(namesOf(a), namesOf(b)) >= 0.5 &&
      likeness(a, b) > 0.8;
    if (alike && affinity(a, b) > 0) runs.at(-1)?.push(slot);
    else runs.push([slot]);
  }
  return runs.flatMap((run) => {
    const joined = (run[0] as Child[][]).map((_, record) => run.flatMap((slot) => slot[record] ?? []));
    const counts = new Set(joined.map(({ length }) => length).filter(Boolean));
    return counts.size > 1 ? [joined] : run;
  });
}

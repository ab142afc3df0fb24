import {
  isFurniture,
  isLink,
  isPart,
  linkWeightOf,
  memoize,
  type OutlineNode,
  partsOf,
  sum,
  textOf,
  weigh,
  weightOf,
} from '../snapshot/outline';

/** A run of text this long is a paragraph, not a label. */
export const PARAGRAPH = 80;
const SENTENCE = 20;

/** The amount of running text in a part. */
export const proseOf: (part: OutlineNode) => number = memoize((part) => {
  if (isFurniture(part)) return 0;
  const blocks = partsOf(part).filter((child) => !isInLine(child));
  const own = part.children.filter((child) => !isPart(child) || isInLine(child));
  const weight = sum(own, (child) => (isPart(child) ? weightOf(child) : weigh(child)));
  const linked = isLink(part) ? weight : sum(own.filter(isPart), linkWeightOf);
  const isSentence = () => weight >= SENTENCE && part.tag === 'p' && /\p{Sentence_Terminal}\p{P}?$/u.test(textOf(part));
  const isProse = (weight >= PARAGRAPH || part.tag === 'pre' || isSentence()) && linked < weight * 0.6;
  return (isProse ? weight : 0) + (isLink(part) ? 0 : sum(blocks, proseOf));
});

const isInLine: (part: OutlineNode) => boolean = memoize((part) => !!part.inline && partsOf(part).every(isInLine));

// The steps of a checkout or a wizard have no usual look: those done, the current one and those to come all differ.
import { dom } from '../dom/native';
import { styleOf } from '../dom/tree';
import { colourName, vividness } from './colours';
import { isDrawn, pseudoStylesOf } from './generated';
import { familyOf } from './icons';
import { allClasses, lookAt, type Peer, wordsOf } from './peers';

const MOST_STEPS = 8;
const LONGEST_CAPTION = 50;

/** Each step with its colour, if these are numbered and their colours change once or twice along the way. */
export function stepColours(peers: Peer[]): [Peer, string][] {
  const last = peers.at(-1) as Peer;
  if (peers.length < 3 || peers.length > MOST_STEPS || !areNumbered(peers)) return [];
  if (!peers.every(hasCaption) || allClasses(last) === allClasses(peers[0] as Peer)) return [];
  const colours = peers.map(colourOf);
  const runs = colours.filter((colour, n) => colour !== colours[n - 1]);
  if (runs.length < 2 || runs.length > 3 || new Set(runs).size < runs.length) return [];
  return peers.map((peer, n) => [peer, colours[n] as string]);
}

/** Bare numbers are pages, and long texts are a list in an article. */
function hasCaption({ source }: Peer): boolean {
  const text = dom(source).textContent?.replace(/\s+/g, '') ?? '';
  return text.length <= LONGEST_CAPTION && /\p{L}/u.test(text);
}

/** Steps that are done may have a tick for a number. They are then known by being built like the last. */
function areNumbered(peers: Peer[]): boolean {
  const [before, last] = peers.slice(-2) as [Peer, Peer];
  if (last.kind === 'row' || last.kind === 'cell') return false;
  if (last.kind === 'item' && dom(dom(last.source).parentElement)?.localName === 'ol') return true;
  const numberOf = (peer: Peer): number => Number(/^\s*0?(\d)(?!\d)/.exec(wordsOf(peer)?.text ?? '')?.[1]);
  const areAlike = before.classes.split(' ', 1).join() === last.classes.split(' ', 1).join();
  return numberOf(last) === peers.length && (areAlike || numberOf(before) === peers.length - 1);
}

/** That of its disc or its bar, or else of its words. */
function colourOf(step: Peer): string {
  const element = step.source as Element;
  const styles = [...familyOf(element).map((each) => styleOf(each)), ...pseudoStylesOf(element).slice(0, 1)];
  const disc = styles.find((style) => vividness(style.backgroundColor) > 0.25 && isDrawn(style))?.backgroundColor;
  const { ink, paper } = lookAt([step]);
  return colourName(disc ?? (colourName(ink) === 'white' && paper ? paper : ink));
}

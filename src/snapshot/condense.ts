// What a reply with a budget says more briefly. `full: true`, a search and a UID give these lines whole.
import { formatElement, parseLine, type Segment, type SnapshotElement } from './format';

const MOST_ALIKE = 100;
const SHORTEST_TITLE = 10;
const FEWEST_REPEATS = 3;
const QUOTED = /[“„«「"]\s?([^“”„«»「」"]+?)\s?[”“»」"]/;

export function condense(line: string): string {
  if (line.length < 150 || (!line.includes('][') && !line.includes('|'))) return line;
  const segments = parseLine(line);
  return (withoutAlike(segments) ?? withoutTitles(segments))?.join('') ?? line;
}

/** A heat map has an element for each day of the year. */
function withoutAlike(segments: Segment[]): string[] | undefined {
  const shapes = segments.filter(
    ({ element }) => /^(clickable|shape)$/.test(element?.role ?? '') && !element?.states.length,
  );
  if (shapes.length <= MOST_ALIKE) return undefined;
  const kinds = new Set(shapes.map(({ text }) => /\p{L}+/u.exec(text)?.[0]));
  if (kinds.size > shapes.length / 8) return undefined;
  const [first, , third] = shapes;
  const left = new Set(shapes.slice(2, -1));
  const note = ` (${left.size} more like these; open by uid ${first?.element?.uid}) `;
  const kept = segments.filter((segment) => segment === third || !left.has(segment));
  return kept.map((segment) => (segment === third ? note : segment.raw.replace(/^\s+$/, '')));
}

/** Each control in a row may name the row for screen readers: Edit “Spring plan”, Trash “Spring plan”. */
function withoutTitles(segments: Segment[]): string[] | undefined {
  const elements = segments.flatMap(({ element }) => element ?? []);
  if (elements.length > 40) return undefined;
  const namesOf = (title: string): SnapshotElement[] => elements.filter(({ name }) => holdsPhrase(name, title));
  const texts = segments.map(({ element, text }) => element?.value || text.replace(/^[\s|]+|[\s|]+$/g, ''));
  const title = texts
    .flatMap((text) => [text, QUOTED.exec(text)?.[1] ?? ''])
    .find(
      (text) =>
        text.length >= SHORTEST_TITLE && namesOf(text).filter(({ name }) => name !== text).length >= FEWEST_REPEATS,
    );
  if (!title) return undefined;
  const holders = namesOf(title);
  const kept = holders.find(({ role }) => role === 'link') ?? holders[0];
  return segments.map(({ raw, element }) =>
    element && element !== kept && element.name !== title && holders.includes(element)
      ? formatElement({ ...element, name: element.name.replace(title, '…') })
      : raw,
  );
}

/** In `memoryview.hex()` the first word is a part of the name, and no title. */
function holdsPhrase(name: string, phrase: string): boolean {
  const at = name.indexOf(phrase);
  return at >= 0 && !/^[._/-]?\w/.test(name.slice(at + phrase.length));
}

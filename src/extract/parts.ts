// Questions about one part of an outline that several steps of extraction ask.
import { findAll, is, type OutlineNode, partsOf, textOf } from '../snapshot/outline';

export const isHeading = (part: OutlineNode) => is(part, /^(h[1-6]|heading)$/);
export const isTitle = (part: OutlineNode) => part.tag === 'h1' && textOf(part);
export const areaOf = ({ box }: OutlineNode) => box.width * box.height;

/** The parts that a record is on the page: several, if it has no element of its own. */
export const membersOf = (record: OutlineNode) => (record.tag === 'record' ? partsOf(record) : [record]);

/** A copy of a part has the id of the original, and so finds it. */
export function partWithId(root: OutlineNode, wanted: number | undefined): OutlineNode | undefined {
  return findAll(root, ({ id }) => id === wanted)[0];
}

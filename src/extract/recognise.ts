import { best, findAll, type OutlineNode, partsOf } from '../snapshot/outline';
import { type Collection, findCollections } from './collections';
import { likeness, piecesOf } from './list';
import { signature } from './table';

const isSameHolder = (a: OutlineNode, b: OutlineNode) =>
  a.tag === b.tag &&
  ['id', 'role'].every((name) => a.attributes[name] === b.attributes[name]) &&
  // A grid notes in its classes whether it is scrolled, or has the focus.
  (a.attributes.class === b.attributes.class ||
    (a.attributes.role !== undefined && a.attributes.class?.split(' ')[0] === b.attributes.class?.split(' ')[0]));

/** The same table or list as `model` in a later reading of the page. */
export function recognise(model: Collection, root: OutlineNode): Collection | undefined {
  const { table, records, holder } = model;
  const titles = (of: Collection) => of.table?.head.map(signature).join();
  const kin = (other: Collection): number => {
    if (!table !== !other.table) return 0;
    const sameHolder = isSameHolder(holder, other.holder);
    const built = (at: number) => {
      const [ours, theirs] = [records.at(at), other.records.at(at)];
      return ours && theirs ? likeness(ours, theirs) : 0;
    };
    // A grid that has been scrolled sideways shows other titles.
    const isScrolled =
      sameHolder && (holder.attributes.role !== undefined || holder.attributes.id || holder.attributes.class);
    const alike = table?.head.length
      ? Number(titles(other) === titles(model)) || (isScrolled && other.table?.head.length ? 0.5 : 0)
      : Math.max(built(0), built(-1));
    return alike < 0.4 ? 0 : alike + Number(sameHolder) + other.score / 1e6;
  };
  return best(findCollections(root).filter(kin), kin) ?? recogniseLone(model, root);
}

/** A last page may hold one record alone, which nothing marks as a list. */
function recogniseLone({ table, records: [sample], holder }: Collection, root: OutlineNode): Collection | undefined {
  if (table || !sample) return undefined;
  const find = (part: OutlineNode): Collection[] => {
    const isHolder = part.tag === holder.tag && part.attributes.class === holder.attributes.class;
    const found = isHolder ? partsOf(part).filter((child) => likeness(sample, child) > 0.6) : [];
    return found.length ? [{ holder: part, records: found, score: 0 }] : partsOf(part).flatMap(find);
  };
  return find(root)[0];
}

/** The place of a list on a page that has no records for it. */
export function recogniseEmpty({ table, holder }: Collection, root: OutlineNode): Collection | undefined {
  const isNamed = !table && (holder.attributes.id || holder.attributes.class);
  const [empty] = isNamed ? findAll(root, (part) => isSameHolder(holder, part) && piecesOf(part) < 2) : [];
  return empty && { holder: empty, records: [], score: 0 };
}

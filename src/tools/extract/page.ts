// Reads a document for extraction, scrolling through what draws only the rows in view.
import type { Frame } from '../../drivers/types';
import { panesOf, RowCollector, stitch, virtualPane } from '../../extract/collect';
import { type Collection, findCollections } from '../../extract/collections';
import type { Point } from '../../page/dom/geometry';
import type { Extras } from '../../page/extras';
import type { Reading } from '../../page/extras/structure';
import { Work } from '../../session/work';
import { best, findAll, type OutlineNode, pathTo, weightOf } from '../../snapshot/outline';
import { PagehandError } from '../../utils/errors';
import { extra } from '../extras';
import type { ToolContext } from '../tool';

export interface Page extends Omit<Reading, 'root'> {
  frame: Frame;
  root: OutlineNode;
}

/** One call of `extract`. */
export interface Extraction extends ToolContext {
  /** When to stop and give what there is, in epoch ms. */
  deadline: number;
  /** What the reply must admit to. */
  notes: Set<string>;
}

/** Views overlap, so that no row falls between two. */
const STEP = 0.9;

/** Secrets are masked here, before a format's escapes can disguise them or a file can take them. */
async function readOutline(
  frame: Frame,
  { session }: Extraction,
  what: Parameters<Extras['readOutline']>[0],
): Promise<Reading> {
  const reading = await extra(frame, 'readOutline', what);
  const { any, mask } = session.policy.secrets;
  if (!any) return reading;
  return JSON.parse(JSON.stringify(reading), (key, value) =>
    typeof value === 'string' && key !== 'tag' ? mask(value) : value,
  );
}

export async function readPage(frame: Frame, extraction: Extraction, uid?: number): Promise<Page> {
  await extraction.session.policy.checkRead(frame);
  await frame.reveal?.();
  const { root, ...reading } = await readOutline(frame, extraction, { uid });
  if (!root) throw new PagehandError('refused', 'The page shows nothing yet. Wait for it, or navigate.');
  if (reading.cut) extraction.notes.add(`Not all was read: ${reading.cut}.`);
  return { ...reading, frame, root };
}

/** The document that holds the content, which in an application's shell is a large frame. */
export async function readMainPage(frame: Frame, extraction: Extraction): Promise<Page> {
  const page = await readPage(frame, extraction);
  const area = ({ box }: OutlineNode) => box.width * box.height;
  const largest = best(
    findAll(page.root, ({ tag }) => /^i?frame$/.test(tag)),
    area,
  );
  const { viewport } = await extra(frame, 'metrics');
  if (!largest || area(largest) < (viewport.width * viewport.height) / 4) return page;
  const child = await frame.child(await extra(frame, 'framePart', largest.id));
  const inner = typeof child === 'string' ? undefined : await readMainPage(child, extraction).catch(() => undefined);
  if (typeof child === 'string') extraction.notes.add(`A large frame was not read: ${child.replace(/\.$/, '')}.`);
  return inner && weightOf(inner.root) > weightOf(page.root) / 4 ? inner : page;
}

/** Scrolls a kept pane, and waits for what that starts. */
export async function scrollTo(frame: Frame, pane: number, to: Partial<Point>, { session, signal }: Extraction) {
  signal.throwIfAborted();
  const work = new Work(session);
  await work.begin(frame);
  const scroll = await extra(frame, 'scrollKept', pane, to);
  await frame.call('pause');
  await work.settle(signal);
  return scroll;
}

/** All of a virtual table or list, or undefined if the collection is whole as it is. The panes are put back. */
export async function sweep(
  { frame, root }: Page,
  collection: Collection,
  extraction: Extraction,
): Promise<Collection | undefined> {
  const { holder, table } = collection;
  const drawn = new Set(
    table?.head.flatMap(({ cells }) => cells.map((cell, at) => cell && at)).filter((at) => at !== undefined),
  );
  const lacksColumns = Number(holder.attributes['aria-colcount']) > drawn.size && drawn.size > 0;
  const across = lacksColumns
    ? panesOf(root, collection).find(({ scroll, box }) => (scroll?.width ?? 0) > box.width + 2)
    : undefined;
  const down = virtualPane(root, collection);
  if (!down && !across) return undefined;

  // A grid's header lies outside the pane, and a list's holder may be redrawn inside it.
  const path = pathTo(root, holder);
  const header = table?.head[0] ? pathTo(root, table.head[0].part) : path;
  const common = path.findLast((part) => header.includes(part));
  const outermost = path.find((part) => part === down || part === across || part === common);
  const keep = (part: OutlineNode | undefined) => extra(frame, 'keepPart', (part ?? holder).id);
  const [within, vertical, horizontal] = [await keep(outermost), await keep(down), await keep(across)];
  const before = {
    y: (await extra(frame, 'scrollKept', vertical, {})).y,
    x: (await extra(frame, 'scrollKept', horizontal, {})).x,
  };
  const finder = new RowCollector(collection);
  const views: Collection[] = [];

  /** Calls `look` at each stop from the start of a pane to its end. */
  const travel = async (pane: number, axis: 'x' | 'y', look: () => Promise<void>): Promise<void> => {
    for (let at = 0, last = -1; ; ) {
      const scroll = await scrollTo(frame, pane, { [axis]: at }, extraction);
      if (scroll[axis] <= last) return;
      await look();
      last = scroll[axis];
      at = last + Math.max(20, STEP * (axis === 'x' ? scroll.width : scroll.height));
      if (Date.now() < extraction.deadline) continue;
      extraction.notes.add(
        'Time ran out before the end of the scrolling list, so rows are missing. Filter it, or use the command line.',
      );
      return;
    }
  };
  const look = async (): Promise<void> => {
    const { root } = await readOutline(frame, extraction, { within });
    const view = root && finder.recognise(findCollections(root));
    if (view) views.push(view);
  };
  const lookAcross = across ? () => travel(horizontal, 'x', look) : look;
  await (down ? travel(vertical, 'y', lookAcross) : lookAcross());
  await extra(frame, 'scrollKept', horizontal, { x: before.x });
  await scrollTo(frame, vertical, { y: before.y }, extraction);
  const [first = collection, ...rest] = views;
  return stitch([first, ...rest]);
}

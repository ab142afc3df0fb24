import { dom } from '../dom/native';
import { rawText, type Win } from '../dom/tree';

/** Text that the page put in the place of other text. */
export interface Rewrite {
  parent: Node;
  before: string;
  added: Node[];
}

interface Place {
  /** What it had at first and has lost: children, or a text node's own text. */
  removed: Node[] | string;
  added: Set<Node>;
  times: number;
}

/** Text that is rewritten more often than this is an animation or a live figure. */
const MOST_TIMES = 2;
const MOST_PLACES = 2000;

/** Keeps one note for each node whose text or children change, so that a clock costs no more than a title. */
export class Rewrites {
  private readonly observer: MutationObserver;
  private places = new Map<Node, Place>();

  /** When there are too many to keep, only those with an added node that `matters` are. */
  constructor(
    win: Win,
    private readonly matters: (added: Node) => boolean,
    signal: AbortSignal,
  ) {
    this.observer = new win.MutationObserver((records) => this.note(records));
    this.watch([win.document]);
    signal.addEventListener('abort', () => this.observer.disconnect());
  }

  watch(roots: Node[]): void {
    const what = { subtree: true, childList: true, characterData: true, characterDataOldValue: true };
    for (const root of roots) this.observer.observe(root, what);
  }

  /** Those since `clear`, in the nodes that `isNear`. */
  list(isNear: (parent: Node) => boolean): Rewrite[] {
    this.note(this.observer.takeRecords());
    return [...this.places].flatMap(([parent, { removed, added, times }]) =>
      times && times <= MOST_TIMES && dom(parent).isConnected && isNear(parent)
        ? { parent, before: typeof removed === 'string' ? removed : rawText(removed), added: [...added] }
        : [],
    );
  }

  forget({ parent }: Rewrite): void {
    this.places.delete(parent);
  }

  clear(): void {
    this.observer.takeRecords();
    this.places.clear();
  }

  /** A framework may remove and add in several steps, which are one rewrite. */
  private note(records: MutationRecord[]): void {
    const rewritten = new Set<Place>();
    for (const { target, oldValue, addedNodes, removedNodes } of records) {
      const place = this.places.get(target) ?? { removed: oldValue ?? [], added: new Set(), times: 0 };
      this.places.set(target, place);
      if (oldValue || removedNodes.length) rewritten.add(place);
      if (typeof place.removed === 'string') place.added.add(target);
      else for (const node of removedNodes) if (!place.added.delete(node)) place.removed.push(node);
      for (const node of addedNodes) place.added.add(node);
    }
    for (const place of rewritten) place.times++;
    if (this.places.size <= MOST_PLACES) return;
    const kept = [...this.places].filter(([node, { added }]) => dom(node).isConnected && [...added].some(this.matters));
    this.places = new Map(kept.slice(-MOST_PLACES / 2));
  }
}

import { Changes } from '../dom/changes';
import { ask } from '../dom/channel';
import { dom } from '../dom/native';
import { isElement, type Win } from '../dom/tree';

/** Where a debugger must search for each, if anywhere. */
export interface Searches {
  listeners: Node | undefined;
  roots: Node | undefined;
}

/** Follows what a document gains, so that a debugger need not search all of it again for each snapshot. */
export class Additions {
  readonly changes: Changes;
  private counts: string[] = [];

  constructor(
    private readonly win: Win,
    signal: AbortSignal,
  ) {
    this.changes = new Changes(win, { childList: true }, signal);
  }

  /** Undefined when nothing new can be hiding. */
  take(): Searches | undefined {
    const { document } = this.win;
    const before = this.counts;
    const counts = ask(document, 'unseen')?.split(' ') ?? [];
    const added = this.changes.take()?.flatMap(({ addedNodes }) => [...addedNodes]);
    // The parser can attach a closed root with no script, and a page with no answer may have done anything.
    this.counts = dom(document).readyState === 'loading' ? [] : counts;
    const suspects = added?.filter((node) => dom(node).isConnected && isElement(node) && ask(node, 'unseen in') !== '');
    const holder = suspects ? holderOf(suspects, document) : document;
    const [listeners, roots] = [0, 1].map((n) => (counts[n] && counts[n] === before[n] ? holder : document));
    // The head has no roots to draw, and its styles are often most of a page's markup.
    const { body, documentElement } = dom(document);
    const isPlain = roots === document && body && dom(documentElement).childElementCount === 2;
    return listeners || roots ? { listeners, roots: isPlain ? body : roots } : undefined;
  }
}

/** The smallest part of the document that holds all these nodes. */
function holderOf(nodes: Node[], document: Document): Node | undefined {
  let holder: Node | null | undefined = nodes[0];
  for (const node of nodes) while (holder && !dom(holder).contains(node)) holder = dom(holder).parentNode;
  return holder === null ? document : holder;
}

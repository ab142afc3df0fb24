import type { Protocol } from 'devtools-protocol';
import type { PageApi } from '../../page/api';
import { handleOf } from '../../page/main-world/hooks';
import type { CdpFrame } from './frame';

type Finding = Parameters<PageApi['reveal']>[0];

const BATCH = 2000;
const MOST_LISTENERS = 5000;
const MOST_REMEMBERED = 20_000;

/** Finds what no script can see of a document, and hands the nodes to the engine in it. */
export class Revealer {
  private readonly sent = new Map<Finding, Set<number>>();

  constructor(private readonly frame: CdpFrame) {}

  /** Takes the page's `Searches`. Searching a whole document takes as long as reading it, so they name what is new. */
  async search(objectId: string): Promise<void> {
    const { session } = this.frame;
    const { result } = await session.send('Runtime.getProperties', { objectId, ownProperties: true });
    const [listeners, roots] = ['listeners', 'roots'].map(
      (key) => result.find(({ name }) => name === key)?.value?.objectId,
    );
    await Promise.all([listeners && this.listeners(listeners), roots && this.closedRoots(roots)]);
    for (const held of [objectId, listeners, roots])
      if (held) void session.tell('Runtime.releaseObject', { objectId: held });
  }

  /** Gives the engine the nodes with these ids, unless it has them. */
  async send(what: Finding, ids: number[]): Promise<void> {
    const { frame } = this;
    const { session } = frame;
    const sent = this.sent.get(what) ?? new Set();
    const fresh = [...new Set(ids)].filter((id) => !sent.has(id));
    this.sent.set(what, new Set(sent.size > MOST_REMEMBERED ? ids : [...sent, ...fresh]));
    const { contextId } = await frame.enter();
    for (let start = 0; start < fresh.length; start += BATCH) {
      const objectGroup = `pagehand-${what}`;
      const resolve = async (backendNodeId: number): Promise<{ id: number; objectId: string }[]> => {
        const request = { backendNodeId, executionContextId: contextId, objectGroup };
        // A node may be gone already, or belong to another frame.
        const { objectId } = (await session.send('DOM.resolveNode', request).catch(() => undefined))?.object ?? {};
        return objectId ? [{ id: backendNodeId, objectId }] : [];
      };
      const nodes = (await Promise.all(fresh.slice(start, start + BATCH).map(resolve))).flat();
      const args = [
        { value: what },
        { value: nodes.map(({ id }) => id) },
        ...nodes.map(({ objectId }) => ({ objectId })),
      ];
      await frame.invoke('function(...args) { this.api.reveal(...args) }', args);
      void session.tell('Runtime.releaseObjectGroup', { objectGroup });
    }
  }

  private async listeners(ours: string): Promise<void> {
    const { session } = this.frame;
    // Only the page's own object is safe to ask about: with the isolated world's, some pages crash a few calls later.
    const { backendNodeId } = (await session.send('DOM.describeNode', { objectId: ours })).node;
    const objectId = (await session.send('DOM.resolveNode', { backendNodeId }).catch(() => undefined))?.object.objectId;
    if (!objectId) return;
    const { listeners } = await session.send('DOMDebugger.getEventListeners', { objectId, depth: -1, pierce: true });
    void session.tell('Runtime.releaseObject', { objectId });
    let cut = false;
    const nodes = (wanted: string, except = new Set<number>()): number[] => {
      const ids = listeners.flatMap(({ type, backendNodeId: id }) =>
        id && (handleOf(type) ?? type) === wanted && !except.has(id) ? id : [],
      );
      const distinct = [...new Set(ids)];
      cut ||= distinct.length > MOST_LISTENERS;
      return distinct.slice(0, MOST_LISTENERS);
    };
    // Only a framework's root, which listens to everything on behalf of others, cares for this event.
    const delegates = new Set(nodes('encrypted'));
    await Promise.all([
      this.send('clicks', nodes('clicks', delegates)),
      this.send('drops', nodes('drops', delegates)),
      this.send('delegates', [...delegates]),
    ]);
    const limit = `over ${MOST_LISTENERS} elements have a listener, so later ones may lack a UID (a search gives one)`;
    if (cut) await this.frame.call('unsearched', limit);
  }

  private async closedRoots(objectId: string): Promise<void> {
    const { session } = this.frame;
    // Listing the nodes takes ten times as long as this look at the markup.
    const { outerHTML } = await session.send('DOM.getOuterHTML', { objectId, includeShadowDOM: true });
    if (!outerHTML.includes('shadowrootmode="closed"')) return;
    const roots: number[] = [];
    const visit = async (from: { objectId: string } | { backendNodeId: number }): Promise<void> => {
      // The protocol cannot send a tree of any depth at once.
      const stack: Protocol.DOM.Node[] = [
        (await session.send('DOM.describeNode', { ...from, depth: 60, pierce: true })).node,
      ];
      for (let node = stack.pop(); node; node = stack.pop()) {
        const { backendNodeId, shadowRootType, children, childNodeCount, shadowRoots = [] } = node;
        if (shadowRootType === 'user-agent') continue;
        if (shadowRootType === 'closed') roots.push(backendNodeId);
        if (childNodeCount && !children) await visit({ backendNodeId });
        else for (const child of [...shadowRoots, ...(children ?? [])]) stack.push(child);
      }
    };
    await visit({ objectId });
    await this.send('root', roots);
  }
}

import type { Protocol } from 'devtools-protocol';
import type { PageApi } from '../../page/api';
import { unwrap } from '../../page/dispatch';
import engine from '../../page/isolated.ts?script';
import type { FrameLines, ReadOptions } from '../../snapshot/lines';
import { hasCode, messageOf } from '../../utils/errors';
import { callFailed, documentGone } from '../frame-errors';
import type { Frame, PageMethod, PageResult, Resource } from '../types';
import { readAccessibilityTree } from './accessibility';
import { type CdpSession, ProtocolError } from './connection';
import { resourceOf } from './resource';
import { Revealer } from './reveal';
import type { CdpTab } from './tab';

export const WORLD = 'pagehand';
const CALL = 'function(method, args) { return this.call(method, args) }';
/** Usually there is nothing to reveal first, and a reading then takes one round trip. */
const SEARCH_OR_CALL = 'function(method, args) { return this.api.searches() ?? this.call(method, args) }';

/** One document, reached in an isolated world, where the page's scripts cannot change what we see. */
export class CdpFrame implements Frame {
  gone = false;
  private world: Promise<{ contextId: number; objectId: string }> | undefined;
  private extended = false;
  private readonly children = new Map<number, string>();
  /** The engine's name in its world, which outlives our session. */
  private readonly global = `globalThis['${crypto.randomUUID()}']`;
  revealer = new Revealer(this);

  constructor(
    readonly tab: CdpTab,
    public session: CdpSession,
    readonly id: string,
    readonly owner: { frame: CdpFrame; token: number } | undefined,
  ) {}

  async call<M extends PageMethod>(method: M, ...args: Parameters<PageApi[M]>): Promise<PageResult<M>> {
    if (method === 'extra') await this.extend();
    const values = [{ value: method }, { value: JSON.stringify(args) }];
    let reply = await this.invoke(method === 'read' ? SEARCH_OR_CALL : CALL, values);
    const { objectId: searches } = reply;
    if (searches) {
      await this.guarded(() => this.revealer.search(searches));
      reply = await this.invoke(CALL, values);
    }
    return unwrap(JSON.parse(reply.value)) as PageResult<M>;
  }

  async child(token: number): Promise<Frame | string> {
    let id = this.children.get(token);
    if (!id || !this.tab.hasFrame(id)) {
      id = (await this.describe('frameElement', token))?.frameId;
      if (!id) return 'it has no document';
      this.children.set(token, id);
    }
    return this.tab.frame(id, { frame: this, token });
  }

  async reveal(): Promise<void> {
    const { objectId } = await this.invoke('function() { return this.api.searches() }');
    if (objectId) await this.guarded(() => this.revealer.search(objectId));
  }

  readAccessibilityTree(options: ReadOptions): Promise<FrameLines> {
    return this.guarded(() => readAccessibilityTree(this, options));
  }

  resource(url: string): Promise<Resource> {
    return this.guarded(() => resourceOf(this, url));
  }

  /** The protocol's view of the node that a page method gives. */
  async describe(method: 'frameElement' | 'element', key: number): Promise<Protocol.DOM.Node | undefined> {
    const { objectId } = await this.invoke(`function(key) { return this.api.${method}(key) }`, [{ value: key }]);
    if (!objectId) return undefined;
    const described = this.session.send('DOM.describeNode', { objectId });
    void this.session.tell('Runtime.releaseObject', { objectId });
    return (await this.guarded(() => described)).node;
  }

  /** Calls a function with the injected script's exports as `this`. */
  invoke(
    functionDeclaration: string,
    args: Protocol.Runtime.CallArgument[] = [],
  ): Promise<Protocol.Runtime.RemoteObject> {
    return this.guarded(async () => {
      const { objectId } = await this.enter();
      const call = { functionDeclaration, objectId, arguments: args, awaitPromise: true };
      const { result, exceptionDetails } = await this.session.send('Runtime.callFunctionOn', call);
      if (exceptionDetails) throw callFailed(exceptionDetails.exception?.description ?? exceptionDetails.text);
      return result;
    });
  }

  enter(): Promise<{ contextId: number; objectId: string }> {
    this.world ??= (async () => {
      const { executionContextId: contextId } = await this.session.send('Page.createIsolatedWorld', {
        frameId: this.id,
        worldName: WORLD,
      });
      // V8 keeps what it has compiled for as long as the source is the very same.
      const { result, exceptionDetails } = await this.session.send('Runtime.evaluate', {
        expression: engine,
        contextId,
      });
      if (exceptionDetails || !result.objectId) {
        this.world = undefined;
        throw callFailed(exceptionDetails?.exception?.description ?? 'no engine');
      }
      const { objectId } = result;
      const functionDeclaration = `function() { ${this.global} = this }`;
      void this.session.tell('Runtime.callFunctionOn', { objectId, functionDeclaration });
      return { contextId, objectId };
    })();
    return this.world;
  }

  /** Finds the engine again from a new session, so that UIDs hold. False if the document has gone meanwhile. */
  async rejoin(session: CdpSession): Promise<boolean> {
    this.session = session;
    this.revealer = new Revealer(this);
    this.world = this.world?.then(async ({ contextId }) => {
      const { objectId } = (await session.send('Runtime.evaluate', { expression: this.global, contextId })).result;
      if (!objectId) throw new ProtocolError('Another document has this context id now.');
      return { contextId, objectId };
    });
    return Boolean(await this.world?.catch(() => undefined));
  }

  /** Takes our listeners out of the document. */
  leave(): void {
    if (this.world && !this.gone) this.call('dispose').catch(() => undefined);
  }

  private async extend(): Promise<void> {
    if (this.extended) return;
    const { default: extras } = await import('../../page/extras/index.ts?script');
    await this.invoke(`function() { this.api.extend(${extras}.createExtras) }`);
    this.extended = true;
  }

  private async guarded<Value>(work: () => Promise<Value>): Promise<Value> {
    try {
      if (this.tab.guard.hung) await this.tab.checkAwake();
      if (!this.gone) return await this.tab.guarded(work);
    } catch (error) {
      // A frame's own target ends when the frame is removed; the tab lives on.
      const frameEnded = hasCode(error, 'gone') && !this.tab.session.ended.aborted;
      if (!(error instanceof ProtocolError) && !frameEnded) throw error;
      if (!frameEnded && (await this.tab.guarded(() => this.isThere()))) throw callFailed(messageOf(error), error);
      this.gone = true;
      throw documentGone(error);
    }
    throw documentGone();
  }

  /** The protocol has one error code for a document that has gone and for any other refusal. */
  private async isThere(): Promise<boolean> {
    const { objectId } = (await this.world?.catch(() => undefined)) ?? {};
    if (!objectId || this.gone) return false;
    const asked = this.session.send('Runtime.callFunctionOn', { objectId, functionDeclaration: 'function() {}' });
    return Boolean(await asked.catch(() => undefined)) && !this.gone;
  }
}

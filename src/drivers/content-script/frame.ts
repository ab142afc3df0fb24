import type { PageApi } from '../../page/api';
import { type PageReply, unwrap } from '../../page/dispatch';
import { messageOf } from '../../utils/errors';
import { abortable, within } from '../../utils/waiting';
import { callFailed, documentGone } from '../frame-errors';
import type { Frame, PageMethod, PageResult } from '../types';
import { CONTENT_FILE, type FromPage, MAIN_WORLD_FILE, PORT, type Request } from './messages';
import type { DriverMethods } from './page/methods';
import type { ScriptTab } from './tab';

/** A sibling that is stuck must not hide the frame that is asked for. */
const INTRODUCTION_WAIT = 1500;

/** One document, reached over a port to its content script. The port closes when the document goes. */
export class ScriptFrame implements Frame {
  owner: { frame: ScriptFrame; token: number } | undefined;
  private readonly life = new AbortController();
  private readonly name = crypto.randomUUID();
  private readonly awaited = new Map<number, (reply: PageReply) => void>();
  private readonly children = new Map<number, ScriptFrame>();
  private port: Promise<chrome.runtime.Port> | undefined;
  private introduction: Promise<void> | undefined;
  private lastId = 0;

  constructor(
    readonly tab: ScriptTab,
    readonly documentId: string,
    readonly frameId: number,
  ) {}

  get gone(): boolean {
    return this.life.signal.aborted;
  }

  call<M extends PageMethod>(method: M, ...args: Parameters<PageApi[M]>): Promise<PageResult<M>> {
    return this.tab.guarded(() => this.request(method, args)) as Promise<PageResult<M>>;
  }

  /** Runs one of the driver's own methods in the document. */
  ask<M extends keyof DriverMethods>(
    method: M,
    ...args: Parameters<DriverMethods[M]>
  ): Promise<Awaited<ReturnType<DriverMethods[M]>>> {
    return this.tab.guarded(() => this.request(method, args)) as never;
  }

  async child(token: number): Promise<Frame | string> {
    const known = this.children.get(token);
    if (known && !known.gone) return known;
    const all = (await chrome.webNavigation.getAllFrames({ tabId: this.tab.id })) ?? [];
    const candidates = all
      .filter(({ parentDocumentId }) => parentDocumentId === this.documentId)
      .map((each) => this.tab.frameOf(each));
    const introduced: string[] = [];
    const introduce = async (frame: ScriptFrame): Promise<void> => {
      frame.introduction ??= frame.ask('introduce', frame.name);
      await frame.introduction;
      introduced.push(frame.name);
    };
    await within(INTRODUCTION_WAIT, Promise.allSettled(candidates.map(introduce)));
    const name = await this.ask('childIn', token, introduced);
    const child = candidates.find((each) => each.name === name);
    if (!child) return 'it is loading, or Chrome lets no extension into it';
    child.owner = { frame: this, token };
    this.children.set(token, child);
    return child;
  }

  reveal(): Promise<void> {
    return this.ask('findListeners');
  }

  close(cause?: unknown): void {
    this.life.abort(documentGone(cause));
    this.port?.then((port) => port.disconnect()).catch(() => undefined);
    for (const child of this.children.values()) child.close();
  }

  private async request(method: string, args: unknown[]): Promise<unknown> {
    const { signal } = this.life;
    signal.throwIfAborted();
    this.port ??= this.connect();
    const id = ++this.lastId;
    const reply = new Promise<PageReply>((resolve) => this.awaited.set(id, resolve));
    const sent = this.port.then((port) => port.postMessage({ id, method, args } satisfies Request));
    const answered = sent.catch((error) => this.explain(error)).then(() => reply);
    return unwrap(await abortable(answered, signal).finally(() => this.awaited.delete(id)));
  }

  /** Chrome refuses a document that has gone in the same way as one that it keeps us out of. */
  private async explain(error: unknown): Promise<void> {
    const found = await chrome.webNavigation.getFrame({ documentId: this.documentId }).catch(() => undefined);
    if (found?.documentLifecycle !== 'active' || found.errorOccurred || this.gone) return this.close(error);
    this.port?.catch(() => {
      this.port = undefined;
    });
    throw callFailed(messageOf(error), error);
  }

  private async connect(): Promise<chrome.runtime.Port> {
    const { documentId, tab } = this;
    const injection = { target: { tabId: tab.id, documentIds: [documentId] }, injectImmediately: true };
    await Promise.all([
      chrome.scripting.executeScript({ ...injection, files: [MAIN_WORLD_FILE], world: 'MAIN' }),
      chrome.scripting.executeScript({ ...injection, files: [CONTENT_FILE] }),
    ]);
    const port = chrome.tabs.connect(tab.id, { name: PORT, documentId });
    port.onMessage.addListener((message: FromPage) =>
      'id' in message ? this.awaited.get(message.id)?.(message) : tab.onPageEvent(message, this),
    );
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.close();
    });
    return port;
  }
}

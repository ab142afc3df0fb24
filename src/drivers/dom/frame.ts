import type { PageApi } from '../../page/api';
import { dispatch, unwrap } from '../../page/dispatch';
import { dom } from '../../page/dom/native';
import { elementOf, type Win } from '../../page/dom/tree';
import { type Observers, observeDocument } from '../../page/observers';
import type { Gesture } from '../../page/synthetic';
import { PagehandError } from '../../utils/errors';
import { abortable } from '../../utils/waiting';
import type { Frame, PageMethod, PageResult } from '../types';
import { USE_EXTENSION } from './limits';
import type { DomTab } from './tab';
import { watchPage } from './watch';

/** Every action on an element begins with one of these. */
const TOUCHES: PageMethod[] = ['findClickPoint', 'field'];

/**
 * Real input comes one event a task, and pages finish their answer to it in between. Unlike a timer, a message is not
 * slowed in a background tab.
 */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(0);
  }).finally(() => port1.close());
}

/** A document of our own origin, which is called directly. */
export class DomFrame implements Frame {
  readonly document: Document;
  /** Aborts when the document goes, as its timers then never fire. */
  private readonly life = new AbortController();
  private readonly observers: Observers;
  private loaded: PageApi | undefined;

  constructor(
    readonly tab: DomTab,
    readonly win: Win,
    readonly owner: Frame['owner'],
  ) {
    this.document = win.document;
    watchPage(win);
    this.observers = observeDocument(win);
    if (owner) win.addEventListener('pagehide', () => this.close(), { signal: this.life.signal });
  }

  get gone(): boolean {
    if (this.life.signal.aborted) return true;
    return Boolean(this.owner) && dom(this.document).defaultView?.frameElement == null;
  }

  /** Most visitors of a site never ask for anything, so the code that reads and acts loads at first use. */
  async api(): Promise<PageApi> {
    const { createPageApi } = await import('../../page/api');
    this.loaded ??= createPageApi(this.win, this.tab.controls, undefined, this.observers);
    return this.loaded;
  }

  async call<M extends PageMethod>(method: M, ...args: Parameters<PageApi[M]>): Promise<PageResult<M>> {
    if (this.gone) this.close();
    this.life.signal.throwIfAborted();
    const api = this.loaded ?? (await abortable(this.api(), this.life.signal));
    const gesture = method === 'gesture' ? (args[0] as Gesture).type : undefined;
    if (TOUCHES.includes(method)) {
      const node = api.element(args[0] as number);
      this.tab.controls.check(node);
      if (method === 'findClickPoint') this.tab.observer.onTarget?.(elementOf(node));
    }
    if (gesture === 'key' || gesture === 'text') this.tab.observer.beforeKeys?.();
    const reply = await abortable(dispatch(api, method, args), this.life.signal);
    if (gesture) await nextTask();
    // A press is finished first, so that the page is not left with a button down.
    if (gesture !== 'down') this.tab.throwRefusal();
    return unwrap(reply) as PageResult<M>;
  }

  async child(token: number): Promise<Frame | string> {
    const element = this.loaded?.frameElement(token) as HTMLIFrameElement | undefined;
    if (!element?.contentWindow) return 'it is gone';
    const document = element.contentDocument;
    if (!document) return `a page script cannot enter a frame from another origin. ${USE_EXTENSION}`;
    if (dom(document).URL === 'about:blank' && /^https?:/.test(element.src)) return 'it is loading';
    return this.tab.frameOf(document, { frame: this, token });
  }

  close(): void {
    this.life.abort(new PagehandError('navigated', 'The document was replaced. Take a snapshot.'));
    this.observers.lifetime.abort();
  }
}

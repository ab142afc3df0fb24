// Hears what a person does in a tab. Only a recording loads it.
import type { Protocol } from 'devtools-protocol';
import relay from '../../page/record/relay.ts?script';
import { BINDING, RELAY, type Report } from '../../page/record/reports';
import watcher from '../../page/record/watcher.ts?script';
import type { Frame } from '../types';
import type { CdpSession, Events } from './connection';
import { type CdpFrame, WORLD } from './frame';
import type { CdpTab } from './tab';
import { isDocument } from './targets';

/** A request of the page's. Its end is filled in when it comes. */
export interface HeardRequest {
  method: string;
  url: string;
  /** In epoch ms. */
  start: number;
  /** When the input, the load or the message came that set it going, if the page can tell. */
  causedAt?: number;
  end?: number;
  status?: number;
  error?: string;
}

export type PersonEvent =
  /** Without a frame, it comes from a document that was not watched yet. */
  | { type: 'report'; frame: Frame | undefined; report: Report }
  | { type: 'request'; request: HeardRequest }
  /** By the browser's own controls. `to` is an address, `back` or `reload`. */
  | { type: 'navigation'; to: string }
  | { type: 'answer'; dialog: string; message: string; accepted: boolean; text: string | undefined }
  /** A document has come, which is still to be watched. */
  | { type: 'document' };

const ASKED_BY_PAGE = /^(Document|XHR|Fetch)$/;
/** A page that goes back in its history does not announce it, so only the time since the last input tells. */
const PAGE_HISTORY_MS = 700;

export class PersonWatch {
  private readonly frames = new Map<number, CdpFrame>();
  private readonly watching = new WeakMap<Frame, Promise<unknown>>();
  private readonly stops: (() => unknown)[] = [];
  private stopped = false;
  private readonly addresses: string[] = [];
  private lastId = 0;
  private lastInput = 0;

  constructor(
    readonly tab: CdpTab,
    private readonly tell: (event: PersonEvent) => void,
  ) {
    this.watchDialogs();
    this.watchNavigations();
    tab.targets.each((target) => isDocument(target) && !this.stopped && this.setUp(target.session));
  }

  get ended(): AbortSignal {
    return this.tab.session.ended;
  }

  /** Puts the watcher into a document, unless it is there. */
  async watch(document: Frame): Promise<void> {
    const frame = document as CdpFrame;
    const watching = this.watching.get(frame);
    // `document.open`, with which editors fill their frames, removes every listener.
    const work = watching?.then(() => frame.invoke(`function() { ${RELAY}.listen(window) }`)) ?? this.inject(frame);
    if (!watching) this.watching.set(frame, work);
    await work.catch((error) => {
      if (!watching) this.watching.delete(frame);
      throw error;
    });
  }

  /** Resolves once all that the documents have told so far has arrived. */
  async stop(): Promise<void> {
    const leave = (frame: CdpFrame) => frame.invoke(`function() { globalThis.${RELAY}?.stop() }`);
    await Promise.allSettled([...this.frames.values()].map(leave));
    this.stopped = true;
    for (const stop of this.stops.splice(0)) stop();
  }

  private async inject(frame: CdpFrame): Promise<void> {
    for (const [id, known] of this.frames) if (known.gone && id < this.lastId - 50) this.frames.delete(id);
    const id = ++this.lastId;
    this.frames.set(id, frame);
    if (!frame.owner && !this.addresses.length) this.addresses.push((await frame.call('location')).url);
    // The extras hand over the engine's parts.
    await frame.call('extra', '', []);
    await this.bind(frame.session);
    const send = `(report) => ${BINDING}(JSON.stringify({ frame: ${id}, report }))`;
    const start = `(context, roots) => ${RELAY}.connect(${watcher}.watch(context, roots, ${send}))`;
    await frame.invoke(`function() { ${relay}; this.api.extra('withContext', [${start}]) }`);
  }

  /** Without `Runtime.enable`, which sites can detect, a binding reaches only the documents that are there now. */
  private bind(session: CdpSession): Promise<void> {
    return session.tell('Runtime.addBinding', { name: BINDING, executionContextName: WORLD });
  }

  private setUp(session: CdpSession): void {
    const early = { source: relay, worldName: WORLD, runImmediately: true };
    const added = session.send('Page.addScriptToEvaluateOnNewDocument', early).catch(() => undefined);
    this.stops.push(async () => {
      const script = await added;
      if (script) void session.tell('Page.removeScriptToEvaluateOnNewDocument', script);
    });
    void session.tell('Page.enable', { enableFileChooserOpenedEvent: true });
    this.on(session, 'Runtime.bindingCalled', ({ name, payload }) => {
      if (name !== BINDING) return;
      const { frame, report } = JSON.parse(payload) as { frame: number; report: Report };
      this.lastInput = Date.now();
      this.tell({ type: 'report', frame: this.frames.get(frame), report });
    });
    this.on(session, 'Page.frameNavigated', () => {
      void this.bind(session);
      this.tell({ type: 'document' });
    });
    this.on(session, 'Page.windowOpen', () => this.tell({ type: 'document' }));
    this.on(session, 'Page.fileChooserOpened', (event) => void this.listenTo(event).catch(() => undefined));
    this.watchRequests(session);
  }

  /** A file input that a script made and never put in the page sends no event through the window. */
  private async listenTo({ frameId, backendNodeId }: Protocol.Page.FileChooserOpenedEvent): Promise<void> {
    const frame = this.frameWith(frameId);
    if (!frame) return;
    const { contextId: executionContextId } = await frame.enter();
    const { object } = await frame.session.send('DOM.resolveNode', { backendNodeId, executionContextId });
    await frame.invoke(`function(input) { input.isConnected || ${RELAY}.listen(input) }`, [object]);
  }

  private watchRequests(session: CdpSession): void {
    const open = new Map<string, HeardRequest>();
    const end = (requestId: string, outcome: Partial<HeardRequest>): void => {
      Object.assign(open.get(requestId) ?? {}, outcome, { end: Date.now() });
      open.delete(requestId);
    };
    this.on(session, 'Network.requestWillBeSent', (event) => {
      const { requestId, type, frameId, redirectResponse } = event;
      const { method, url } = event.request;
      // A script follows a redirect as one request. A form's post and the page that it leads to are two.
      if (redirectResponse && type !== 'Document') return;
      if (redirectResponse) end(requestId, { status: redirectResponse.status });
      if (!ASKED_BY_PAGE.test(type ?? '') || !/^https?:/.test(url)) return;
      const request = { method, url, start: Date.now() };
      open.set(requestId, request);
      this.tell({ type: 'request', request });
      if (type !== 'Document') this.findCause(request, frameId).catch(() => undefined);
    });
    this.on(session, 'Network.responseReceived', ({ requestId, response: { status } }) => end(requestId, { status }));
    this.on(session, 'Network.loadingFailed', ({ requestId, errorText }) =>
      end(requestId, errorText === 'net::ERR_ABORTED' ? {} : { error: errorText.replace('net::', '') }),
    );
  }

  private async findCause(request: HeardRequest, frameId: string | undefined): Promise<void> {
    const args = [{ value: request.method }, { value: request.url }];
    const found = await this.frameWith(frameId)?.invoke(`function(...args) { return ${RELAY}.causeOf(...args) }`, args);
    if (typeof found?.value === 'number') request.causedAt = request.start - found.value;
  }

  private frameWith(frameId: string | undefined): CdpFrame | undefined {
    return [...this.frames.values()].find(({ id, gone }) => id === frameId && !gone);
  }

  private watchDialogs(): void {
    const { session } = this.tab;
    let [dialog, message] = ['', ''];
    this.on(session, 'Page.javascriptDialogOpening', (opening) => {
      [dialog, message] = [opening.type, opening.message];
    });
    this.on(session, 'Page.javascriptDialogClosed', ({ result: accepted, userInput }) => {
      this.lastInput = Date.now();
      const text = accepted && dialog === 'prompt' ? userInput : undefined;
      this.tell({ type: 'answer', dialog, message, accepted: accepted || dialog === 'alert', text });
    });
  }

  private watchNavigations(): void {
    const { session, topId } = this.tab;
    const { addresses } = this;
    let asked = false;
    const arrive = (url: string): void => {
      if (url === addresses.at(-2)) addresses.pop();
      else if (url !== addresses.at(-1) && url !== 'about:blank') addresses.push(url);
    };
    this.on(session, 'Page.frameRequestedNavigation', ({ frameId, disposition }) => {
      asked ||= frameId === topId && disposition === 'currentTab';
    });
    this.on(session, 'Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
      if (frameId !== topId) return;
      const history = /^(history|restore)/.test(navigationType);
      const byPage = asked || (history && Date.now() - this.lastInput < PAGE_HISTORY_MS);
      asked = false;
      // A popup's first page is its opener's doing.
      if (byPage || !addresses.some((each) => each !== 'about:blank')) return;
      const to = navigationType.startsWith('reload') ? 'reload' : history && url === addresses.at(-2) ? 'back' : url;
      this.tell({ type: 'navigation', to });
    });
    this.on(
      session,
      'Page.frameNavigated',
      ({ frame }) => frame.id === topId && arrive(frame.url + (frame.urlFragment ?? '')),
    );
    this.on(session, 'Page.navigatedWithinDocument', ({ frameId, url }) => {
      if (frameId !== topId) return;
      asked = false;
      arrive(url);
    });
  }

  /** Listens until `stop`. */
  private on<E extends keyof Events>(session: CdpSession, event: E, listener: (params: Events[E][0]) => void): void {
    this.stops.push(session.on(event, listener));
  }
}

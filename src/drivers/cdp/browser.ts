import type { Protocol } from 'devtools-protocol';
import { PagehandError } from '../../utils/errors';
import { delay, within } from '../../utils/waiting';
import type { RequestListener, StorageState } from '../devtools';
import type { Browser, BrowserEvent, DocumentFilter, OpenDownload, Tab, TabInfo } from '../types';
import { CdpConnection, type CdpSession, ProtocolError, type Transport } from './connection';
import { copyCookies, keepSessionCookies } from './cookies';
import type { Attachment, CdpDevTools } from './dev';
import { Downloads } from './downloads';
import { NavigationFilter } from './navigation-filter';
import { setPermissions } from './permissions';
import type { PromptOptions } from './prompts';
import { CdpTab } from './tab';

type TargetInfo = Protocol.Target.TargetInfo;

/** A way to a running browser. */
export interface Link {
  transport: Transport;
  /** Ends the browser if we started it, and clears up. */
  close(): Promise<void>;
  /** For a browser that we started, a folder that it can save downloads in. */
  downloads?: string | undefined;
}

export interface CdpOptions extends Omit<PromptOptions, 'unattended'> {
  /** Permissions that every site has, by their names in the Permissions API. */
  grant?: readonly string[] | undefined;
  /** Gives the cookies and local storage that the browser starts with. */
  storageState?: (() => Promise<StorageState>) | undefined;
  /** Where downloads go. Without it they go where the browser puts them. */
  downloads?: string | undefined;
  /** Work in a new browser context, with tabs of its own and a copy of the browser's cookies. */
  isolated?: boolean | undefined;
  /** The profile is kept, so the cookies that would end with the browser must be too: many logins are such. */
  keepCookies?: boolean | undefined;
}

interface Connected {
  link: Link;
  root: CdpSession;
  downloads: Downloads;
  context: { browserContextId?: string };
}

interface KnownTab {
  id: number;
  info: TargetInfo;
  tab?: Promise<CdpTab>;
}

const POPUP_WAIT = 1000;

/** A whole browser over the DevTools protocol. It connects on first use, and again after the browser has gone. */
export class CdpBrowser implements Browser {
  private live: Promise<Connected> | undefined;
  private readonly known = new Map<string, KnownTab>();
  /** Target ids, the current tab last. */
  private order: string[] = [];
  private nextId = 1;
  private events: BrowserEvent[] = [];
  /** Until when a window that the page has asked for is waited for. */
  private popupDue = 0;
  /** Told once, to the first call after the loss. */
  private loss: PagehandError | undefined;
  private closed = false;
  private unattended = false;
  private dev: CdpDevTools | undefined;
  private requestListener: RequestListener | undefined;
  /** The sites that have been open, which may have storage. */
  private readonly origins = new Set<string>();
  private filter: DocumentFilter | undefined;
  /** The whole browser's requests pass here, and those of tabs that are not ours go on untouched. */
  private readonly navigationFilter = new NavigationFilter((frameId) =>
    this.known.get(frameId)?.tab ? 'tab' : undefined,
  );

  constructor(
    private readonly connect: () => Promise<Link>,
    private readonly options: CdpOptions = {},
  ) {}

  async current(): Promise<CdpTab> {
    const { root } = await this.start();
    const targetId = this.order.at(-1);
    if (!targetId) return this.openTab();
    const tab = await this.attach(targetId, root).catch((error) => this.unlessClosed(targetId, error));
    if (!tab) return this.current();
    if (!tab.session.ended.aborted) return tab;
    this.remove(targetId);
    void root.tell('Target.closeTarget', { targetId });
    return this.openTab();
  }

  takeLoss(): PagehandError | undefined {
    const { loss } = this;
    this.loss = undefined;
    return loss;
  }

  restrict(filter: DocumentFilter): void {
    this.filter = filter;
    this.navigationFilter.close(filter);
  }

  async tabs(): Promise<TabInfo[]> {
    await this.current();
    const { targetInfos } = await (await this.start()).root.send('Target.getTargets', {});
    const infos = targetInfos.flatMap(({ targetId, title, url }) => {
      const id = this.known.get(targetId)?.id;
      return id ? { id, title, url, current: targetId === this.order.at(-1) } : [];
    });
    return infos.sort((a, b) => a.id - b.id);
  }

  async openTab(): Promise<CdpTab> {
    const { root, context } = await this.start();
    const { targetId } = await root.send('Target.createTarget', { url: 'about:blank', ...context });
    this.follow(targetId);
    return this.attach(targetId, root);
  }

  async selectTab(id: number): Promise<Tab> {
    const { root } = await this.start();
    const targetId = this.targetOf(id);
    this.follow(targetId);
    await root.send('Target.activateTarget', { targetId }).catch((error) => this.unlessClosed(targetId, error));
    const tab = await this.current();
    // Another tab takes the place of one that has closed or crashed.
    if (!this.known.has(targetId)) throw noTab(id);
    return tab;
  }

  async closeTab(id: number): Promise<void> {
    const { root } = await this.start();
    const targetId = this.targetOf(id);
    // Closing the last tab would close the window, and with it the browser.
    if (this.known.size === 1) await this.openTab();
    this.remove(targetId);
    await root.send('Target.closeTarget', { targetId });
  }

  async takeEvents(): Promise<BrowserEvent[]> {
    while (Date.now() < this.popupDue) await delay(10);
    const live = await this.live?.catch(() => undefined);
    const tab = await this.known.get(this.order.at(-1) ?? '')?.tab?.catch(() => undefined);
    return [...this.events.splice(0), ...(tab?.takeNotices() ?? []), ...((await live?.downloads.take()) ?? [])];
  }

  async openDownload(since: number, asked: number): Promise<OpenDownload> {
    return (await this.live)?.downloads.openSince(since, asked);
  }

  async devtools(): Promise<CdpDevTools> {
    const { CdpDevTools } = await import('./dev');
    this.dev ??= new CdpDevTools({
      connection: () => this.start(),
      current: () => this.current(),
      tabOf: (targetId) => this.known.get(targetId)?.tab,
      origins: this.origins,
      granted: this.options.grant ?? [],
    });
    await this.current();
    for (const { tab } of this.known.values()) {
      const attached = await tab?.catch(() => undefined);
      if (attached) this.dev.addTab(attached);
    }
    return this.dev;
  }

  listenToRequests(listener: RequestListener): void {
    this.requestListener = listener;
  }

  async close(): Promise<void> {
    this.closed = true;
    const live = await this.live?.catch(() => undefined);
    if (!live) return;
    await within(500, Promise.allSettled([...this.known.values()].map(async ({ tab }) => (await tab)?.leave())));
    const { browserContextId } = live.context;
    if (browserContextId) await within(2000, live.root.tell('Target.disposeBrowserContext', { browserContextId }));
    if (this.options.keepCookies) await within(2000, keepSessionCookies(live.root));
    await live.link.close();
  }

  private start(): Promise<Connected> {
    if (this.closed) throw new PagehandError('gone', 'This browser has been closed. Start another.');
    this.live ??= this.open().catch((error) => {
      this.live = undefined;
      throw error;
    });
    return this.live;
  }

  private async open(): Promise<Connected> {
    const link = await this.connect();
    const { root } = new CdpConnection(link.transport);
    root.ended.addEventListener('abort', () => {
      if (this.order.length) this.loss = root.ended.reason;
      if (this.closed) return;
      this.live = undefined;
      this.known.clear();
      this.order = [];
      void link.close();
    });
    const context = this.options.isolated
      ? await root.send('Target.createBrowserContext', { disposeOnDetach: true })
      : {};
    const { browserContextId } = context as Connected['context'];
    if (browserContextId) await copyCookies(root, browserContextId);
    root.on('Target.targetCreated', ({ targetInfo: info }) => {
      if (info.type !== 'page' || info.subtype || info.url.startsWith('devtools:')) return;
      if (browserContextId && info.browserContextId !== browserContextId) return;
      this.known.set(info.targetId, { id: this.nextId++, info });
      if (info.openerId && this.known.get(info.openerId)?.tab) this.opened(info.targetId, root);
      else this.order.unshift(info.targetId);
    });
    root.on('Target.targetInfoChanged', ({ targetInfo: { targetId, url } }) => {
      const known = this.known.get(targetId);
      if (known) known.info.url = url;
      if (known?.tab) this.noteOrigin(url);
    });
    root.on('Target.targetDestroyed', ({ targetId }) => this.ended(targetId));
    const downloads = new Downloads(root, this.options.downloads ?? link.downloads, context);
    this.navigationFilter.watchBrowser(root);
    const [{ userAgent }] = await Promise.all([
      root.send('Browser.getVersion'),
      root.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] }),
    ]);
    this.unattended = userAgent.includes('Headless');
    // A popup's first request is made before its tab is known. A browser with a window may have the user's own tabs.
    if (this.options.ignoreHttpsErrors && this.unattended)
      void root.tell('Security.setIgnoreCertificateErrors', { ignore: true });
    await this.prepare(root, context).catch(async (error) => {
      this.order = [];
      await link.close();
      throw error;
    });
    // A page of the browser's own, such as an extension's panel, is a poor place to start.
    const ordinary = this.order.findLast((id) => /^(https?|file|about):/.test(this.known.get(id)?.info.url ?? ''));
    if (ordinary) this.follow(ordinary);
    return { link, root, downloads, context };
  }

  /** Gives the browser what the user wants it to start with. */
  private async prepare(root: CdpSession, context: Connected['context']): Promise<void> {
    await setPermissions(root, context, this.options.grant ?? [], 'granted');
    const state = await this.options.storageState?.();
    if (!state) return;
    const { writeStorage } = await import('./dev/storage');
    const refused = await writeStorage({ connection: async () => ({ root, context }), origins: this.origins }, state);
    if (refused.length)
      this.events.push({ type: 'notice', text: `The browser did not take ${refused.length} of the saved cookies.` });
  }

  private noteOrigin(url: string): void {
    if (/^https?:/.test(url)) this.origins.add(new URL(url).origin);
  }

  private opened(targetId: string, root: CdpSession): void {
    this.popupDue = 0;
    this.follow(targetId);
    this.events.push({ type: 'opened', id: this.known.get(targetId)?.id as number });
    this.attach(targetId, root).catch(() => undefined);
  }

  private ended(targetId: string): void {
    const known = this.known.get(targetId);
    if (known && targetId === this.order.at(-1)) this.events.push({ type: 'closed', id: known.id });
    this.remove(targetId);
  }

  /** For `catch`: forgets a tab that closed before the browser said so. */
  private unlessClosed(targetId: string, error: unknown): undefined {
    if (!(error instanceof ProtocolError && error.message.startsWith('No target'))) throw error;
    this.remove(targetId);
  }

  private attach(targetId: string, root: CdpSession): Promise<CdpTab> {
    const known = this.known.get(targetId) as KnownTab;
    known.tab ??= this.sessionFor(known.info, root).then(({ parent, sessionId }) => {
      const session = root.child(sessionId);
      void this.live?.then(({ downloads }) => downloads.watch(session));
      // A closing tab is detached before it is said to be destroyed, and would meanwhile pass for a crashed one.
      const stop = parent.on('Target.detachedFromTarget', (detached) => {
        if (detached.sessionId !== sessionId) return;
        stop();
        this.ended(targetId);
      });
      session.on('Page.windowOpen', () => {
        this.popupDue = Date.now() + POPUP_WAIT;
      });
      const tab = new CdpTab(known.id, session, targetId, { ...this.options, unattended: this.unattended });
      if (this.filter) tab.restrict(this.filter);
      tab.log.onRequest = this.requestListener;
      this.dev?.addTab(tab);
      this.noteOrigin(known.info.url);
      session.on('Inspector.targetCrashed', () => {
        if (targetId === this.order.at(-1)) this.loss = session.ended.reason;
      });
      return tab;
    });
    return known.tab;
  }

  private async sessionFor({ targetId, openerId }: TargetInfo, root: CdpSession): Promise<Attachment> {
    const paused = openerId && this.dev && (await this.dev.takePaused(targetId, root));
    return paused || { parent: root, ...(await root.send('Target.attachToTarget', { targetId, flatten: true })) };
  }

  private follow(targetId: string): void {
    this.order = [...this.order.filter((id) => id !== targetId), targetId];
  }

  private remove(targetId: string): void {
    this.known.delete(targetId);
    this.order = this.order.filter((id) => id !== targetId);
  }

  private targetOf(id: number): string {
    const targetId = [...this.known].find(([, known]) => known.id === id)?.[0];
    if (targetId) return targetId;
    throw noTab(id);
  }
}

function noTab(id: number): PagehandError {
  return new PagehandError('input', `There is no tab ${id}. List the tabs to see which are open.`);
}

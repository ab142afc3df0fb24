import { PagehandError } from '../../utils/errors';
import { delay, within } from '../../utils/waiting';
import { listen } from '../content-script/listen';
import type { FileData } from '../content-script/messages';
import type { Browser, BrowserEvent, OpenDownload, Tab, TabInfo } from '../types';
import { Downloads } from './downloads';
import { DriverChoice } from './driver-choice';
import { lockedTabs, lockTab, setBadge } from './tab-locks';

const POPUP_WAIT = 1500;

export interface ChromeBrowserOptions {
  /** The toolbar icon's tooltip on the tabs that are held. */
  title(): string;
  wantsDebugger(): boolean;
  /** Where new tabs go. Without it they go into a window of their own. */
  windowId?: number;
  /** Leaves out the tabs that are not held. */
  ownTabsOnly?: boolean;
  readFile(path: string): Promise<FileData>;
  /** The user has pressed Cancel on the debugger's bar. */
  onCancel(error: PagehandError): void;
  /** Other tabs are held now. */
  onChange(): void;
}

/** The user's own browser as one agent sees it: the tabs that it holds, and those that nobody holds. */
export class ChromeBrowser implements Browser {
  /** Whether a tool is running. Only then is anything attached, or a new tab or a download taken for our doing. */
  working = false;
  /** The way to let go of each tab, in the order in which they were taken. */
  private readonly locks = new Map<number, () => void>();
  /** The held tabs, the current one last. */
  order: number[] = [];
  /** These outlast a hold, so that a later task can go on with the same UIDs. */
  private readonly drivers = new Map<number, DriverChoice>();
  private readonly downloads = new Downloads(() => chrome.tabs.get(this.order.at(-1) ?? 0).catch(() => undefined));
  private readonly life = new AbortController();
  private events: BrowserEvent[] = [];
  private loss: PagehandError | undefined;
  private popupDue = 0;
  private debuggerCancelled = false;
  private ownWindow: number | undefined;

  constructor(private readonly options: ChromeBrowserOptions) {
    const { signal } = this.life;
    listen(chrome.tabs.onRemoved, signal, (id) => this.removed(id));
    // Chrome takes a tab's badge off at each navigation.
    listen(chrome.tabs.onUpdated, signal, (id, { status }) => {
      if (status && this.locks.has(id)) void setBadge(id, options.title());
    });
    listen(chrome.webNavigation.onCreatedNavigationTarget, signal, ({ sourceTabId, tabId }) => {
      if (this.working && this.locks.has(sourceTabId)) void this.follow(async () => tabId);
    });
    listen(chrome.downloads.onCreated, signal, (item) => {
      if (this.working) void this.downloads.claim(item);
    });
  }

  async current(): Promise<Tab> {
    if (!this.working) throw new PagehandError('cancelled', 'Cancelled.');
    const id = this.order.at(-1);
    if (id === undefined) return this.openTab();
    const tab = await this.driver(id).tab();
    if (!tab) this.removed(id);
    return tab ?? this.current();
  }

  async tabs(): Promise<TabInfo[]> {
    const [all, taken] = await Promise.all([chrome.tabs.query({}), lockedTabs()]);
    const own = [...this.locks.keys()].flatMap((id) => all.find((tab) => tab.id === id) ?? []);
    const free = this.options.ownTabsOnly ? [] : all.filter(({ id }) => !taken.includes(id as number));
    return [...own, ...free].map(({ id, title = '', url, pendingUrl }) => ({
      id: id as number,
      title,
      url: url || pendingUrl || '',
      current: id === this.order.at(-1),
    }));
  }

  async openTab(): Promise<Tab> {
    await this.take(await this.create('about:blank'));
    return this.current();
  }

  async selectTab(id: number): Promise<Tab> {
    await this.take(id);
    await chrome.tabs.update(id, { active: true });
    return this.current();
  }

  async closeTab(id: number): Promise<void> {
    await this.take(id);
    await this.forget(id);
    // Closing the last tab would close the browser.
    if ((await chrome.tabs.query({})).length === 1) await chrome.tabs.create({});
    // A page with unsaved changes asks the user first, and the promise waits for that.
    const closed = chrome.tabs.remove(id).then(() => true);
    if (await within(POPUP_WAIT * 2, closed)) return;
    throw new PagehandError('refused', `Tab ${id} is still open: its page is asking the user whether to leave.`);
  }

  async takeEvents(): Promise<BrowserEvent[]> {
    while (Date.now() < this.popupDue) await delay(10);
    const notices = this.drivers.get(this.order.at(-1) ?? 0)?.takeNotices() ?? [];
    return [...this.events.splice(0), ...notices, ...(await this.downloads.take())];
  }

  openDownload(since: number, asked: number): Promise<OpenDownload> {
    return this.downloads.openSince(since, asked);
  }

  takeLoss(): PagehandError | undefined {
    const { loss } = this;
    this.loss = undefined;
    return loss;
  }

  notice(text: string): void {
    this.events.push({ type: 'notice', text });
  }

  /** Holds a tab and makes it current, without bringing it to the front. */
  async take(id: number): Promise<void> {
    if (!this.locks.has(id)) {
      if (!(await chrome.tabs.get(id).catch(() => undefined))) {
        throw new PagehandError('input', `There is no tab ${id}. List the tabs to see which are open.`);
      }
      const release = await lockTab(id);
      if (!release) throw new PagehandError('refused', `Another agent is working in tab ${id}. Use a new tab.`);
      this.locks.set(id, release);
      await setBadge(id, this.options.title());
    }
    this.order = [...this.order.filter((each) => each !== id), id];
    this.options.onChange();
  }

  /** Detaches the debugger. The tabs stay held. */
  async detach(): Promise<void> {
    await Promise.all([...this.drivers.values()].map((driver) => driver.detach()));
  }

  /** Leaves every page, so that nothing of an earlier session stays in it. The tabs stay held. */
  async restart(): Promise<void> {
    const drivers = [...this.drivers.values()];
    this.drivers.clear();
    await Promise.all(drivers.map((driver) => driver.close()));
    if (drivers.length) this.notice("The user's rules have changed. Earlier UIDs are void.");
  }

  /** Gives all tabs back to the user. */
  async release(): Promise<void> {
    await Promise.all([...this.locks.keys()].map((id) => this.unlock(id)));
    this.debuggerCancelled = false;
    this.events = [];
    this.loss = undefined;
  }

  async close(): Promise<void> {
    this.working = false;
    this.life.abort();
    await Promise.all([...new Set([...this.locks.keys(), ...this.drivers.keys()])].map((id) => this.forget(id)));
  }

  private removed(id: number): void {
    if (id === this.order.at(-1)) this.events.push({ type: 'closed', id });
    void this.forget(id);
  }

  private driver(id: number): DriverChoice {
    const driver =
      this.drivers.get(id) ??
      new DriverChoice(id, {
        wantsDebugger: () => this.options.wantsDebugger() && !this.debuggerCancelled,
        notice: (text) => this.notice(text),
        readFile: this.options.readFile,
        popup: (url) => void this.follow(() => this.create(url, id)),
        expectPopup: () => {
          this.popupDue = Date.now() + POPUP_WAIT;
        },
        lost: (error, cause) => this.lost(id, error, cause),
      });
    this.drivers.set(id, driver);
    return driver;
  }

  private lost(id: number, error: PagehandError, cause: 'cancelled' | 'crashed'): void {
    if (cause === 'crashed') {
      if (id === this.order.at(-1)) this.loss = error;
      void this.forget(id);
    } else if (!this.debuggerCancelled) {
      this.options.onCancel(error);
      this.debuggerCancelled = true;
      this.notice('The user cancelled the debugger, so pages are now worked without it. Earlier UIDs are void.');
    }
  }

  /** Makes a tab that the page opened the current one. */
  private async follow(open: () => Promise<number>): Promise<void> {
    this.popupDue = Date.now() + 4 * POPUP_WAIT;
    try {
      const id = await open();
      await this.take(id);
      this.events.push({ type: 'opened', id });
    } catch {
      // It closed at once.
    }
    this.popupDue = 0;
  }

  private async create(url: string, openerTabId?: number): Promise<number> {
    const opener = openerTabId === undefined ? undefined : await chrome.tabs.get(openerTabId);
    const windowId = opener?.windowId ?? this.options.windowId ?? this.ownWindow;
    const tab = windowId && (await chrome.tabs.create({ windowId, url, openerTabId }).catch(() => undefined));
    if (tab) return tab.id as number;
    // There it can stay in front, where pages are drawn at full speed, without hiding the user's own tab.
    const created = await chrome.windows.create({ url, focused: false });
    this.ownWindow = created?.id;
    return created?.tabs?.[0]?.id as number;
  }

  private async unlock(id: number, first?: Promise<void>): Promise<void> {
    const release = this.locks.get(id);
    this.locks.delete(id);
    this.order = this.order.filter((each) => each !== id);
    await (first ?? this.drivers.get(id)?.detach({ evenInDialog: true }));
    if (!release) return;
    await setBadge(id);
    release();
    this.options.onChange();
  }

  private forget(id: number): Promise<void> {
    const closing = this.drivers.get(id)?.close();
    this.drivers.delete(id);
    return this.unlock(id, closing);
  }
}

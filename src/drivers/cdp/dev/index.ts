import { toUint8Array } from 'js-base64';
import { PagehandError } from '../../../utils/errors';
import { delay, within } from '../../../utils/waiting';
import type { Device, DevTools, Emulation, Mock, StorageState, Trace } from '../../devtools';
import type { CdpSession } from '../connection';
import { setPermissions } from '../permissions';
import type { CdpTab } from '../tab';
import { pauseNewTabs } from '../targets';
import { applyEmulation } from './emulation';
import { applyMocks } from './mocks';
import { readStorage, writeStorage } from './storage';
import { startTrace } from './tracing';

const APPLY_WAIT = 3000;
const PRINT_WAIT = 120_000;

/** What the developer's tools need of the browser around them. */
export interface DevHost {
  /** The browser's own session, and which of its contexts is ours. */
  connection(): Promise<{ root: CdpSession; context: { browserContextId?: string } }>;
  current(): Promise<CdpTab>;
  /** The tab with this target id, if it is one that we work in. */
  tabOf(targetId: string): Promise<CdpTab> | undefined;
  /** The origins that have been open. */
  origins: Set<string>;
  granted: readonly string[];
}

/** A session, and the one that will tell of its end. */
export interface Attachment {
  parent: CdpSession;
  sessionId: string;
}

export class CdpDevTools implements DevTools {
  emulation: Emulation = {};
  mocks: Mock[] = [];
  private readonly tabs = new Set<CdpTab>();
  private readonly pausingPopups = new WeakSet<CdpSession>();
  /** The sessions that hold new tabs paused, by target id. */
  private readonly paused = new Map<string, Attachment>();
  private stopTracing: (() => Promise<Trace>) | undefined;

  constructor(private readonly host: DevHost) {}

  addTab(tab: CdpTab): void {
    if (this.tabs.has(tab)) return;
    this.tabs.add(tab);
    tab.session.ended.addEventListener('abort', () => this.tabs.delete(tab));
    tab.targets.each((target) => {
      void applyEmulation(target, {}, this.emulation);
      if (this.mocks.length) void applyMocks(tab, target, this);
    });
    void tab.targets.keepSharedWorkers(this.changesNetwork);
  }

  /** Hands over the session that holds a popup paused. What any other is told may come after the page's first line. */
  async takePaused(targetId: string, root: CdpSession): Promise<Attachment | undefined> {
    // By the time of this answer, the browser has told of the pause.
    await root.tell('Browser.getVersion');
    const attachment = this.paused.get(targetId);
    this.paused.delete(targetId);
    return attachment;
  }

  async emulate(emulation: Emulation): Promise<void> {
    const before = this.emulation;
    this.emulation = emulation;
    const { root, context } = await this.host.connection();
    if (Boolean(before.location) !== Boolean(emulation.location) && !this.host.granted.includes('geolocation'))
      await setPermissions(root, context, ['geolocation'], emulation.location ? 'granted' : 'prompt');
    await this.apply((tab) => tab.targets.all.map((target) => applyEmulation(target, before, emulation)));
  }

  async findDevice(name: string): Promise<Device> {
    return (await import('./devices')).findDevice(name);
  }

  async setMocks(mocks: Mock[]): Promise<void> {
    this.mocks = mocks;
    await this.apply((tab) => tab.targets.all.map((target) => applyMocks(tab, target, this)));
  }

  async printToPdf(): Promise<Uint8Array> {
    const tab = await this.host.current();
    const options = { printBackground: true, preferCSSPageSize: true, generateTaggedPDF: true };
    const printed = tab.guarded(() => tab.session.send('Page.printToPDF', options), PRINT_WAIT);
    return toUint8Array((await printed).data);
  }

  async startTrace(): Promise<void> {
    if (this.stopTracing) throw new PagehandError('input', 'A trace is being recorded already. Stop it first.');
    this.stopTracing = await startTrace(await this.host.current());
  }

  async stopTrace(): Promise<Trace> {
    const { stopTracing } = this;
    this.stopTracing = undefined;
    if (!stopTracing) throw new PagehandError('input', 'No trace is being recorded. Start one first.');
    return stopTracing();
  }

  readStorage(): Promise<StorageState> {
    return readStorage(this.host);
  }

  writeStorage(state: StorageState): Promise<string[]> {
    return writeStorage(this.host, state);
  }

  private get changesNetwork(): boolean {
    return this.mocks.length > 0 || this.emulation.network !== undefined;
  }

  private async apply(toTab: (tab: CdpTab) => Promise<unknown>[]): Promise<void> {
    await this.pausePopups();
    const applying = [...this.tabs].map(async (tab) => {
      await Promise.all(toTab(tab));
      await tab.targets.keepSharedWorkers(this.changesNetwork);
    });
    // A tab that is busy or frozen gets the commands when it wakes.
    await within(APPLY_WAIT, Promise.all(applying));
  }

  /** Keeps each popup from loading until it has been set up. */
  private async pausePopups(): Promise<void> {
    const { root } = await this.host.connection();
    if (this.pausingPopups.has(root)) return;
    this.pausingPopups.add(root);
    await pauseNewTabs(root, async (browser, { sessionId, targetInfo: { targetId }, waitingForDebugger }) => {
      if (waitingForDebugger) {
        this.paused.set(targetId, { parent: browser, sessionId });
        // By the time of this answer, the browser has told of the new tab.
        await root.tell('Browser.getVersion');
        await this.host.tabOf(targetId)?.then(
          () => delay(0),
          () => undefined,
        );
        const taken = !this.paused.delete(targetId);
        await within(APPLY_WAIT, browser.child(sessionId).tell('Runtime.runIfWaitingForDebugger'));
        if (taken) return;
      }
      void browser.tell('Target.detachFromTarget', { sessionId });
    });
  }
}

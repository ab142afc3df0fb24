import { messageOf, type PagehandError } from '../../utils/errors';
import { oneAtATime } from '../../utils/waiting';
import { isOffLimits } from '../content-script/reach';
import { type ScriptHost, ScriptTab } from '../content-script/tab';
import type { BrowserEvent, Tab } from '../types';
import { Debuggee } from './debuggee';

export interface DriverHost extends ScriptHost {
  wantsDebugger(): boolean;
  /** The page has asked for a window. */
  expectPopup(): void;
  /** The debugger has ended, and not by our wish. */
  lost(error: PagehandError, cause: 'cancelled' | 'crashed'): void;
}

/** Chooses the driver for one tab: the debugger where it is wanted and Chrome allows it, else content scripts. */
export class DriverChoice {
  private debuggee: Debuggee | undefined;
  private script: ScriptTab | undefined;
  /** The address at which attaching failed. It is tried again on the next page. */
  private refusedAt: string | undefined;
  private readonly inTurn = oneAtATime();

  constructor(
    private readonly id: number,
    private readonly host: DriverHost,
  ) {}

  /** Nothing if the tab has been closed. */
  tab(): Promise<Tab | undefined> {
    return this.inTurn(() => this.choose());
  }

  /** Lets go of the page until `tab` is next called. With the debugger gone, nobody could answer an open dialog. */
  detach({ evenInDialog = false } = {}): Promise<void> {
    return this.inTurn(async () => {
      const { debuggee } = this;
      if (!debuggee?.tab?.dialog) await debuggee?.detach();
      else if (evenInDialog) await this.dropDebuggee();
      await this.script?.detach();
    });
  }

  takeNotices(): BrowserEvent[] {
    return this.debuggee?.tab?.takeNotices() ?? [];
  }

  close(): Promise<void> {
    return this.inTurn(async () => void (await Promise.all([this.dropDebuggee(), this.script?.close()])));
  }

  private async choose(): Promise<Tab | undefined> {
    const wanted = this.host.wantsDebugger();
    if (this.debuggee?.lost) await this.dropDebuggee();
    if (wanted && this.debuggee?.attached && this.debuggee.tab) return this.debuggee.tab;
    const found = await chrome.tabs.get(this.id).catch(() => undefined);
    if (!found) return undefined;
    const url = found.url || found.pendingUrl || '';
    if (wanted && !isOffLimits(url) && url !== this.refusedAt) {
      try {
        const tab = await this.attach();
        await this.script?.close();
        this.script = undefined;
        return tab;
      } catch (error) {
        if (/^No tab with/.test(messageOf(error))) return undefined;
        this.refusedAt = url;
        this.host.notice(
          `The debugger could not attach (${causeOf(error)}), so this page is worked without it, with input made by script.`,
        );
      }
    }
    await this.dropDebuggee();
    this.script ??= new ScriptTab(this.id, this.host);
    await this.script.attach(url);
    return this.script;
  }

  private async attach(): Promise<Tab> {
    if (this.debuggee) return this.debuggee.attach();
    const debuggee = new Debuggee(this.id);
    this.debuggee = debuggee;
    const tab = await debuggee.attach();
    tab.session.on('Page.windowOpen', () => this.host.expectPopup());
    const { ended } = debuggee;
    ended.addEventListener('abort', () => this.host.lost(ended.reason, debuggee.cancelled ? 'cancelled' : 'crashed'));
    return tab;
  }

  private async dropDebuggee(): Promise<void> {
    await this.debuggee?.close();
    this.debuggee = undefined;
  }
}

function causeOf(error: unknown): string {
  const text = messageOf(error);
  return /different extension/.test(text) ? 'another extension has put a frame in the page' : text.replace(/\.$/, '');
}

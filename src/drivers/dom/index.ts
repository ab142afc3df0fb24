import { dom } from '../../page/dom/native';
import type { Win } from '../../page/dom/tree';
import { PagehandError } from '../../utils/errors';
import type { Browser, BrowserEvent, Tab, TabInfo } from '../types';
import { type ControlLists, Controls } from './controls';
import { USE_EXTENSION } from './limits';
import { DomTab } from './tab';
import { watchPage } from './watch';

export { noFiles } from './limits';
export type { InputObserver } from './tab';
export { type ControlLists, watchPage };

const MAYBE_A_FILE = 'If that address is a file, the browser downloads it, and a page script is not told.';

/** The browser as a script in a page sees it: one tab, and the frames of its own origin. */
export class DomBrowser implements Browser {
  readonly tab: DomTab;

  constructor(win: Win, lists: ControlLists = {}) {
    this.tab = new DomTab(win, new Controls(win.document, lists));
    // From now on it sees a password before the page reveals it, and the page's background work begin.
    this.tab.frameOf(win.document, undefined);
  }

  async current(): Promise<Tab> {
    return this.tab;
  }

  async tabs(): Promise<TabInfo[]> {
    const { id, win } = this.tab;
    return [{ id, title: dom(win.document).title, url: win.location.href, current: true }];
  }

  openTab = oneTab;
  closeTab = oneTab;

  selectTab(id: number): Promise<Tab> {
    return id === this.tab.id ? this.current() : oneTab();
  }

  async takeEvents(): Promise<BrowserEvent[]> {
    const events = this.tab.events.splice(0);
    return this.tab.isLeaving() ? [...events, { type: 'notice', text: MAYBE_A_FILE }] : events;
  }

  async close(): Promise<void> {
    this.tab.close();
  }
}

async function oneTab(): Promise<never> {
  throw new PagehandError('unsupported', `A page script cannot open, switch or close tabs. ${USE_EXTENSION}`);
}

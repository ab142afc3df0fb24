import { delay } from '../../utils/waiting';
import type { BrowserEvent, OpenDownload } from '../types';

const LONGEST_WAIT = 2500;

/** Follows the downloads that our own actions began. */
export class Downloads {
  /** Whether each has been told of. */
  private readonly open = new Map<number, boolean>();
  private readonly ours = new Set<number>();

  /** `page` gives the tab that is acted on. */
  constructor(private readonly page: () => Promise<chrome.tabs.Tab | undefined>) {}

  /** Follows it if the page can have begun it. Chrome does not say which tab a download came from. */
  async claim({ id, referrer, url }: chrome.downloads.DownloadItem): Promise<void> {
    const page = await this.page();
    const sites = [page?.url, page?.pendingUrl].map((address) => URL.parse(address ?? '')?.origin);
    if (this.ours.has(id) || (referrer && ![referrer, url].some((each) => sites.includes(new URL(each).origin))))
      return;
    this.ours.add(id);
    this.open.set(id, false);
  }

  async openSince(since: number, asked: number): Promise<OpenDownload> {
    const items = await chrome.downloads.search({ startedAfter: new Date(since).toISOString() });
    const begun = (): chrome.downloads.DownloadItem[] => items.filter(({ id }) => this.ours.has(id));
    // One that the page asked for may have begun between two calls.
    for (const item of items) if (begun().length < asked) await this.claim(item);
    if (begun().length < asked) return 'asked';
    return begun().some(({ state }) => state === 'in_progress') ? 'running' : undefined;
  }

  /** The downloads that began or ended since the last call. A new one gets a moment to finish. */
  async take(): Promise<BrowserEvent[]> {
    const events: BrowserEvent[] = [];
    const deadline = Date.now() + LONGEST_WAIT;
    for (const [id, announced] of this.open) {
      const find = async (): Promise<chrome.downloads.DownloadItem | undefined> =>
        (await chrome.downloads.search({ id }))[0];
      let item = await find();
      while (item?.state === 'in_progress' && !announced && Date.now() < deadline) item = await delay(50).then(find);
      const running = item?.state === 'in_progress';
      if (running) this.open.set(id, true);
      else this.open.delete(id);
      if (!item || (running && announced)) continue;
      const name = (item.filename || item.url).split(/[\\/]/).at(-1) as string;
      if (item.state === 'complete') events.push({ type: 'download', name, state: 'saved', path: item.filename });
      else events.push({ type: 'download', name, state: running ? 'running' : 'failed' });
    }
    return events;
  }
}

import { delay } from '../../utils/waiting';
import type { BrowserEvent } from '../types';

const LONGEST_WAIT = 2500;

/** Follows the downloads that our own actions began. */
export class Downloads {
  /** Whether each has been told of. */
  private readonly open = new Map<number, boolean>();

  add(id: number): void {
    this.open.set(id, false);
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

import { existsSync, renameSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { delay } from '../../utils/waiting';
import type { BrowserEvent, OpenDownload } from '../types';
import type { CdpSession } from './connection';

type Download = Extract<BrowserEvent, { type: 'download' }>;

const LONGEST_WAIT = 2500;
const START_WAIT = 1000;
/** In bytes. Most file systems allow 255, and the extension and a copy's number need room. */
const LONGEST_NAME = 220;

/** Follows a browser's downloads. With a folder, saves them there, never over an earlier file. */
export class Downloads {
  private readonly open = new Map<string, { download: Download; announced: boolean }>();

  /** Until when a download that a tab has begun is waited for: the browser tells of it a moment later. */
  private due = 0;
  private readonly begun: { download: Download; at: number }[] = [];

  constructor(root: CdpSession, folder: string | undefined, context: { browserContextId?: string }) {
    const behaviour = folder
      ? { behavior: 'allowAndName' as const, downloadPath: folder }
      : { behavior: 'default' as const };
    void root.tell('Browser.setDownloadBehavior', { ...behaviour, ...context, eventsEnabled: true });
    root.on('Browser.downloadWillBegin', ({ guid, suggestedFilename }) => {
      this.due = 0;
      const download: Download = { type: 'download', name: suggestedFilename, state: 'running' };
      this.begun.push({ download, at: Date.now() });
      this.open.set(guid, { download, announced: false });
    });
    root.on('Browser.downloadProgress', ({ guid, state, filePath }) => {
      const download = this.open.get(guid)?.download;
      if (!download || state === 'inProgress') return;
      download.state = state === 'completed' ? 'saved' : 'failed';
      const path = state === 'completed' && folder ? keep(folder, guid, download.name) : filePath;
      if (path) download.path = path;
    });
  }

  /** A navigation that is dropped after its answer has turned into a download, unless the answer was empty. */
  watch(tab: CdpSession): void {
    let answered: { requestId: string; count: number } | undefined;
    tab.on('Network.responseReceived', ({ requestId, type, response }) => {
      if (type === 'Document' && response.status === 200) answered = { requestId, count: this.begun.length };
    });
    tab.on('Network.loadingFailed', ({ requestId, canceled }) => {
      if (canceled && answered?.requestId === requestId && answered.count === this.begun.length)
        this.due = Date.now() + START_WAIT;
    });
  }

  openSince(since: number, asked: number): OpenDownload {
    const begun = this.begun.filter(({ at }) => at >= since);
    if (begun.length < asked) return 'asked';
    return begun.some(({ download }) => download.state === 'running') ? 'running' : undefined;
  }

  /** The downloads that began or ended since the last call. A new one gets a moment to finish. */
  async take(): Promise<BrowserEvent[]> {
    const fresh = (): boolean =>
      Date.now() < this.due ||
      [...this.open.values()].some(({ download, announced }) => !announced && download.state === 'running');
    for (const deadline = Date.now() + LONGEST_WAIT; fresh() && Date.now() < deadline; ) await delay(10);
    return [...this.open].flatMap(([guid, entry]) => {
      const { download, announced } = entry;
      entry.announced = true;
      if (download.state !== 'running') this.open.delete(guid);
      return announced && download.state === 'running' ? [] : { ...download };
    });
  }
}

function keep(folder: string, guid: string, suggested: string): string | undefined {
  // A browser on another machine saves to its own disk.
  if (!existsSync(join(folder, guid))) return undefined;
  const whole = parse(basename(suggested) || 'download');
  const ext = fitBytes(whole.ext, 20);
  const name = fitBytes(whole.name, LONGEST_NAME);
  let path = join(folder, name + ext);
  for (let copy = 2; existsSync(path); copy++) path = join(folder, `${name} (${copy})${ext}`);
  try {
    renameSync(join(folder, guid), path);
    return path;
  } catch {
    // The file system will not take that name, and the file is whole under the browser's.
    return join(folder, guid);
  }
}

/** As many whole characters as fit. */
function fitBytes(text: string, most: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(most)).read);
}

import type { Protocol } from 'devtools-protocol';
import { shapeOf } from '../../page/main-world/work/ledger';
import type { NetworkRequest } from '../types';
import type { CdpSession } from './connection';

interface Entry extends NetworkRequest {
  /** Missing for a worker's. */
  frameId: string | undefined;
  shape: string;
}

const KEPT = 500;
const LONGEST_REFRESH = 15;
const KINDS: Partial<Record<Protocol.Network.ResourceType, Entry['kind']>> = {
  Document: 'document',
  Script: 'code',
  Stylesheet: 'code',
  Fetch: 'data',
  XHR: 'data',
  Image: 'picture',
};

/** A tab's navigations and requests. */
export class Traffic {
  private readonly entries: Entry[] = [];
  private readonly open = new Map<string, Entry>();
  /** When each frame's coming navigation was asked for. */
  private readonly navigations = new Map<string, number>();

  watch(session: CdpSession): void {
    const arrived = ({ frameId }: { frameId: string }): void => void this.navigations.delete(frameId);
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (disposition === 'currentTab' && /^(https?|file|blob|about):/.test(url)) this.expect(frameId);
    });
    session.on('Page.frameStartedNavigating', ({ frameId }) => this.expect(frameId));
    session.on('Page.frameStoppedLoading', arrived);
    session.on('Page.navigatedWithinDocument', arrived);
    session.on('Page.frameDetached', ({ frameId }) => this.forget(frameId));
    session.on('Page.frameNavigated', ({ frame }) => this.forget(frame.id));
    session.on('Page.frameScheduledNavigation', ({ frameId, reason, delay, url }) => {
      if (reason === 'httpHeaderRefresh' && delay < LONGEST_REFRESH)
        this.add(`refresh ${frameId}`, 'refresh', 'GET', url, frameId);
    });
    this.watchRequests(session, false);
  }

  watchRequests(session: CdpSession, isWorker: boolean): void {
    session.on(
      'Network.requestWillBeSent',
      ({ requestId, request, type = 'Other', frameId, loaderId, redirectResponse }) => {
        const kind = KINDS[type];
        // A script follows a redirect as one request. A form's post and the page that it leads to are two.
        if (!kind || !/^(https?|file):/.test(request.url) || (redirectResponse && kind !== 'document')) return;
        if (redirectResponse) this.close(requestId, { status: redirectResponse.status });
        // A worker's script has no loader, and its end is told to the worker and not to us.
        if (kind !== 'code' || loaderId)
          this.add(requestId, kind, request.method, request.url, isWorker ? undefined : frameId);
      },
    );
    session.on('Network.responseReceived', ({ requestId, response: { status } }) => {
      const entry = this.open.get(requestId);
      if (entry) Object.assign(entry, { status, open: entry.kind === 'code' || entry.kind === 'picture' });
    });
    session.on('Network.loadingFinished', ({ requestId }) => this.close(requestId));
    session.on('Network.loadingFailed', ({ requestId, errorText }) => {
      const { kind, frameId, status = 0 } = this.open.get(requestId) ?? {};
      // The page called it off. Chromium says the same of an answer with no content.
      const aborted = errorText === 'net::ERR_ABORTED';
      if (aborted && frameId && kind === 'document') this.navigations.delete(frameId);
      this.close(requestId, aborted || status >= 400 ? {} : { error: errorText.replace('net::', '') });
    });
    if (!isWorker) return;
    session.on('Network.webSocketFrameSent', ({ requestId, response }) => {
      this.close(requestId);
      this.add(requestId, 'message', response.payloadData.slice(0, 100), '', undefined);
    });
    session.on('Network.webSocketFrameReceived', ({ requestId }) => this.close(requestId));
    session.ended.addEventListener('abort', () => this.closeAll(undefined));
  }

  /** The debugger was away, and what was under way then will never be heard to end. */
  resume(): void {
    for (const id of this.open.keys()) this.close(id);
    this.navigations.clear();
  }

  expect(frameId: string): void {
    this.navigations.set(frameId, Date.now());
  }

  /** The frame's document is gone, or its navigation was called off. */
  forget(frameId: string): void {
    this.navigations.delete(frameId);
    this.closeAll(frameId);
  }

  isNavigating(frameId: string): boolean {
    return this.navigations.has(frameId);
  }

  isLoading(since: number): boolean {
    return [...this.navigations.values()].some((time) => time >= since);
  }

  /** The data and pictures of other frames are theirs to tell of: most are advertisements. */
  requests(since: number, frameIds: readonly string[]): NetworkRequest[] {
    const recent = this.entries.filter(
      ({ at, kind, frameId }) =>
        at >= since && (kind === 'document' || kind === 'code' || !frameId || frameIds.includes(frameId)),
    );
    const earlier = new Map<string, number>();
    for (const { at, claimed, shape } of recent.length ? this.entries : [])
      if (at < since && !claimed) earlier.set(shape, (earlier.get(shape) ?? 0) + 1);
    for (const entry of recent)
      entry.routine =
        (earlier.get(entry.shape) ?? 0) >= 2 && !(entry.kind === 'document' && frameIds.includes(entry.frameId ?? ''));
    return recent;
  }

  private add(id: string, kind: Entry['kind'], method: string, url: string, frameId: string | undefined): void {
    const shape = shapeOf(`${method} ${url}`);
    const entry = { kind, method, url, frameId, shape, at: Date.now(), open: true, routine: false };
    if (this.entries.push(entry) > KEPT) this.entries.shift();
    this.open.set(id, entry);
    if (this.open.size > KEPT) this.close(this.open.keys().next().value as string);
  }

  private close(id: string, result?: Pick<Entry, 'status' | 'error'>): void {
    Object.assign(this.open.get(id) ?? {}, { open: false }, result);
    this.open.delete(id);
  }

  private closeAll(frameId: string | undefined): void {
    for (const [id, entry] of this.open) if (entry.frameId === frameId) this.close(id);
  }
}

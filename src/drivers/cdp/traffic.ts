import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from './connection';

const KEPT = 300;
/** The page cannot see these being fetched, so it cannot tell us to wait for them. */
const AWAITED = /^(Document|Script|Stylesheet)$/;

/** A tab's navigations and open requests. */
export class Traffic {
  private readonly open = new Map<string, { since: number; awaited: boolean; frameId: string | undefined }>();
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
    session.on('Network.requestWillBeSent', (event) => this.request(event));
    session.on('Network.responseReceived', ({ requestId, type }) => {
      const request = this.open.get(requestId);
      if (request && type === 'Document') request.awaited = false;
    });
    session.on('Network.loadingFinished', ({ requestId }) => this.open.delete(requestId));
    session.on('Network.loadingFailed', ({ requestId, errorText, type }) => {
      const request = this.open.get(requestId);
      if (request?.frameId && type === 'Document' && errorText === 'net::ERR_ABORTED')
        this.navigations.delete(request.frameId);
      this.open.delete(requestId);
    });
  }

  /** The debugger was away, and what was under way then will never be heard to end. */
  resume(): void {
    this.open.clear();
    this.navigations.clear();
  }

  expect(frameId: string): void {
    this.navigations.set(frameId, Date.now());
  }

  /** The frame's document is gone, or its navigation was called off. */
  forget(frameId: string): void {
    this.navigations.delete(frameId);
    for (const request of this.open.values()) if (request.frameId === frameId) request.awaited = false;
  }

  isNavigating(frameId: string): boolean {
    return this.navigations.has(frameId);
  }

  isLoading(since: number): boolean {
    const requests = [...this.open.values()].filter(({ awaited }) => awaited).map((request) => request.since);
    return [...this.navigations.values(), ...requests].some((time) => time >= since);
  }

  private request({
    requestId,
    request,
    type = 'Other',
    frameId,
    loaderId,
  }: Protocol.Network.RequestWillBeSentEvent): void {
    if (!/^(https?|file):/.test(request.url)) return;
    // A worker's script has no loader, and its end is told to the worker and not to us.
    const awaited = AWAITED.test(type) && Boolean(frameId && loaderId);
    this.open.set(requestId, { since: Date.now(), awaited, frameId });
    if (this.open.size > KEPT) this.open.delete(this.open.keys().next().value as string);
  }
}

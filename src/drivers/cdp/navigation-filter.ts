import type { Protocol } from 'devtools-protocol';
import speculation from '../../page/speculation.ts?script';
import { within } from '../../utils/waiting';
import type { DocumentFilter } from '../types';
import type { CdpSession } from './connection';
import { intercept } from './interception';
import { pauseNewTabs } from './targets';

const DOCUMENTS: Protocol.Fetch.RequestPattern = { resourceType: 'Document' };
/** A `<link rel=prefetch>` counts as a fetch, and a document's response may name speculation rules. */
const IN_A_TAB = [DOCUMENTS, { resourceType: 'Fetch' }, { ...DOCUMENTS, requestStage: 'Response' }] as const;
const WORKERS_WAIT = 2000;

/** Stops the request for a document that a filter refuses: at each hop of a redirect, and when made ahead of time. */
export class NavigationFilter {
  /** Resolves once it is known whether the pages that load from now on may use their service workers. */
  ready: Promise<unknown> = Promise.resolve();
  private filter: DocumentFilter | undefined;
  /** Each with what starts the filtering in it. */
  private readonly sessions = new Map<CdpSession, (filter: DocumentFilter) => void>();

  /** `placeOf` says what a frame id stands for. It gives nothing for a frame that is none of our business. */
  constructor(private readonly placeOf: (frameId: string) => 'tab' | 'frame' | undefined) {}

  /** Until there is a filter nothing is intercepted, which costs nothing. */
  close(filter: DocumentFilter): void {
    if (this.filter) return;
    this.filter = filter;
    for (const start of this.sessions.values()) start(filter);
  }

  /** For the session of a tab, or of a frame in it. */
  watch(session: CdpSession): void {
    this.add(session, (filter) => {
      this.intercept(session, [...IN_A_TAB]);
      void session.tell('Page.addScriptToEvaluateOnNewDocument', {
        source: speculation,
        worldName: 'pagehand-rules',
        runImmediately: true,
      });
      this.ready = bypassExcludedWorkers(session, filter);
    });
  }

  /** For the browser's own session, which sees a popup's first request. */
  watchBrowser(root: CdpSession): void {
    this.add(root, (filter) => {
      this.intercept(root, [DOCUMENTS]);
      this.holdPopups(root, filter).catch(() => undefined);
    });
  }

  private add(session: CdpSession, start: (filter: DocumentFilter) => void): void {
    if (this.filter) start(this.filter);
    if (this.sessions.has(session)) return;
    this.sessions.set(session, start);
    session.ended.addEventListener('abort', () => this.sessions.delete(session));
  }

  private intercept(session: CdpSession, patterns: Protocol.Fetch.RequestPattern[]): void {
    void intercept(session, this, { patterns, isRule: true, onRequest: (paused) => this.judge(session, paused) });
  }

  private judge(session: CdpSession, paused: Protocol.Fetch.RequestPausedEvent): Promise<void> | undefined {
    const { requestId, request, frameId, resourceType, responseHeaders: headers } = paused;
    if (paused.responseStatusCode || paused.responseErrorReason) {
      const responseHeaders = headers?.filter(({ name }) => name.toLowerCase() !== 'speculation-rules') ?? [];
      return responseHeaders.length < (headers?.length ?? 0)
        ? session.tell('Fetch.continueResponse', {
            requestId,
            responseCode: paused.responseStatusCode,
            responseHeaders,
          })
        : undefined;
    }
    const place = this.placeOf(frameId);
    const isDocument = resourceType === 'Document';
    const isPrefetch = Object.keys(request.headers).some((name) => name.toLowerCase() === 'sec-purpose');
    if (!place || !(isDocument || isPrefetch) || this.filter?.(request.url, isDocument ? place : undefined))
      return undefined;
    // An aborted navigation leaves the present document in its place.
    return session.tell('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  /** Keeps each popup of ours from loading until it cannot reach an excluded site's service worker. */
  private async holdPopups(root: CdpSession, filter: DocumentFilter): Promise<void> {
    await pauseNewTabs(root, async (browser, { sessionId, targetInfo: { openerId }, waitingForDebugger }) => {
      const popup = browser.child(sessionId);
      const isOurs = waitingForDebugger && openerId && this.placeOf(openerId);
      if (isOurs) {
        void popup.tell('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 });
        await bypassExcludedWorkers(popup, filter);
      }
      if (waitingForDebugger) void popup.tell('Runtime.runIfWaitingForDebugger');
      if (!isOurs) void browser.tell('Target.detachFromTarget', { sessionId });
    });
  }
}

/**
 * A site's service worker gets a navigation before the network does, and so before us. Workers can only be bypassed
 * all together, so they are, until the browser has said that no excluded site has one.
 */
function bypassExcludedWorkers(session: CdpSession, filter: DocumentFilter): Promise<unknown> {
  const excluded = new Set<string>();
  void session.tell('Network.setBypassServiceWorker', { bypass: true });
  const told = new Promise<void>((resolve) => {
    session.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
      for (const { scopeURL } of registrations) if (!filter(scopeURL)) excluded.add(scopeURL);
      void session.tell('Network.setBypassServiceWorker', { bypass: excluded.size > 0 });
      resolve();
    });
    // An extension's debugger may not ask.
    session.send('ServiceWorker.enable').catch(() => resolve());
  });
  return within(WORKERS_WAIT, told);
}

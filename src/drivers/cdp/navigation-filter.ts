import type { DocumentFilter } from '../types';
import type { CdpSession } from './connection';

/** Stops the request for a document that a filter refuses, at each hop of a redirect too. */
export class NavigationFilter {
  private filter: DocumentFilter | undefined;
  private readonly sessions = new Set<CdpSession>();

  /** `placeOf` says what a frame id stands for. It gives nothing for a frame that is none of our business. */
  constructor(private readonly placeOf: (frameId: string) => 'tab' | 'frame' | undefined) {}

  /** Until there is a filter nothing is intercepted, which costs nothing. */
  close(filter: DocumentFilter): void {
    if (this.filter) return;
    this.filter = filter;
    for (const session of this.sessions) this.watch(session);
  }

  watch(session: CdpSession): void {
    if (this.filter) void session.tell('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    if (this.sessions.has(session)) return;
    this.sessions.add(session);
    session.ended.addEventListener('abort', () => this.sessions.delete(session));
    session.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
      const place = this.placeOf(frameId);
      if (!place || this.filter?.(request.url, place)) return session.tell('Fetch.continueRequest', { requestId });
      // An aborted navigation leaves the present document in its place.
      return session.tell('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    });
  }
}

import type { CdpSession } from './connection';

const KEPT = 100;

/** Knows whether the top document answered a form, so that loading it again would send the form again. */
export class PostedPage {
  /** Undefined if the document is older than the debugger. */
  isPosted: boolean | undefined;
  /** By loader, which a page keeps when it comes back from the back/forward cache. */
  private readonly posted = new Map<string, boolean>();

  constructor(session: CdpSession, topId: string) {
    let loader = '';
    session.on('Network.requestWillBeSent', ({ type, frameId, loaderId, request }) => {
      if (type !== 'Document' || frameId !== topId) return;
      this.posted.set(loaderId, request.method === 'POST');
      if (this.posted.size > KEPT) this.posted.delete(this.posted.keys().next().value as string);
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== topId) return;
      loader = frame.loaderId;
      this.isPosted = this.posted.get(loader);
    });
    // A step that a script puts in the history holds no form, but the one before it still may.
    session.on('Page.navigatedWithinDocument', ({ frameId, navigationType }) => {
      if (frameId === topId && navigationType !== 'fragment' && this.posted.get(loader)) this.isPosted = undefined;
    });
  }
}

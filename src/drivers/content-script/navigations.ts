import { listen } from './listen';
import { MAIN_WORLD_FILE } from './messages';

/** Follows the navigations of one tab's frames, and the code that they fetch. */
export class Navigations {
  /** When each frame's coming navigation began. */
  readonly pending = new Map<number, number>();
  /** When each script or style sheet was asked for. A page cannot see these, so it cannot tell us to wait. */
  readonly fetching = new Map<string, number>();
  /** How many of the top frame's navigations have ended, and the network error of the last. */
  ended = 0;
  error: string | undefined;
  endedInFrames = 0;

  constructor(
    private readonly tabId: number,
    private readonly onReplaced: (frameId: number, documentId: string) => void,
  ) {}

  /** Listens until `signal` aborts. */
  watch(signal: AbortSignal): void {
    const { tabId, pending } = this;
    const { onBeforeNavigate, onCommitted, onErrorOccurred, onHistoryStateUpdated, onReferenceFragmentUpdated } =
      chrome.webNavigation;
    const end = (details: { tabId: number; frameId: number; error?: string }): void => {
      if (details.tabId !== tabId) return;
      pending.delete(details.frameId);
      if (details.frameId !== 0) this.endedInFrames++;
      if (details.frameId !== 0) return;
      this.ended++;
      this.error = details.error;
    };
    listen(onBeforeNavigate, signal, ({ tabId: id, frameId, documentLifecycle }) => {
      if (id === tabId && documentLifecycle !== 'prerender') pending.set(frameId, Date.now());
    });
    listen(onCommitted, signal, (details) => {
      if (details.tabId !== tabId) return;
      end(details);
      this.onReplaced(details.frameId, details.documentId);
      // On a site that nobody could name beforehand, this is the earliest moment.
      const target = { tabId, documentIds: [details.documentId] };
      chrome.scripting
        .executeScript({ target, files: [MAIN_WORLD_FILE], world: 'MAIN', injectImmediately: true })
        .catch(() => undefined);
    });
    listen(onErrorOccurred, signal, end);
    listen(onHistoryStateUpdated, signal, end);
    listen(onReferenceFragmentUpdated, signal, end);
    signal.addEventListener('abort', () => pending.clear());
    this.watchCode(signal);
  }

  private watchCode(signal: AbortSignal): void {
    const { tabId, fetching } = this;
    const filter: chrome.webRequest.RequestFilter = { tabId, urls: ['<all_urls>'], types: ['script', 'stylesheet'] };
    const began = ({ requestId }: { requestId: string }): undefined => void fetching.set(requestId, Date.now());
    const ended = ({ requestId }: { requestId: string }): void => void fetching.delete(requestId);
    chrome.webRequest.onBeforeRequest.addListener(began, filter);
    chrome.webRequest.onCompleted.addListener(ended, filter);
    chrome.webRequest.onErrorOccurred.addListener(ended, filter);
    signal.addEventListener('abort', () => {
      chrome.webRequest.onBeforeRequest.removeListener(began);
      chrome.webRequest.onCompleted.removeListener(ended);
      chrome.webRequest.onErrorOccurred.removeListener(ended);
      fetching.clear();
    });
  }
}

// Who works in a tab holds a Web Lock on it. Chrome frees that when its holder ends, however it ends.
import { injectEarly, injectedEarly } from '../content-script/early';

const PREFIX = 'tab:';

/** Gives the way to let go, or nothing if another holds the tab. */
export function lockTab(tabId: number): Promise<(() => void) | undefined> {
  return new Promise((resolve) => {
    const held = (): Promise<void> => new Promise((release) => resolve(release));
    // A sweep has the lock for a moment. A busy browser is slow to grant even a free one, so that has no time limit.
    const wait = () => navigator.locks.request(PREFIX + tabId, { signal: AbortSignal.timeout(1000) }, held);
    navigator.locks
      .request(PREFIX + tabId, { ifAvailable: true }, (free) => (free ? held() : wait()))
      .catch(() => resolve(undefined));
  });
}

export async function lockedTabs(): Promise<number[]> {
  const { held = [] } = await navigator.locks.query();
  return held.flatMap(({ name }) => (name?.startsWith(PREFIX) ? Number(name.slice(PREFIX.length)) : []));
}

/** Puts a badge on the toolbar icon while this tab is in front, or with no `title` takes it off. */
export async function setBadge(tabId: number, title = ''): Promise<void> {
  await Promise.allSettled([
    chrome.action.setBadgeText({ tabId, text: title && 'ON' }),
    chrome.action.setTitle({ tabId, title }),
  ]);
}

/** Clears up after a side panel that was closed, or a service worker that was stopped, in the middle of its work. */
export async function sweep(): Promise<void> {
  const open = (await chrome.tabs.query({})).map(({ id }) => id as number);
  const injected = await injectedEarly();
  const clear = async (tabId: number): Promise<void> => {
    if (!injected.includes(tabId) && !(await chrome.action.getBadgeText({ tabId }))) return;
    await navigator.locks.request(PREFIX + tabId, { ifAvailable: true }, (free) =>
      free ? Promise.allSettled([chrome.debugger.detach({ tabId }), injectEarly(tabId), setBadge(tabId)]) : undefined,
    );
  };
  await Promise.allSettled([...new Set([...open, ...injected])].map(clear));
}

// Joins two views of an action's requests. The page's knows what caused each, and the driver's misses none.
import type { NetworkRequest } from '../drivers/types';
import type { SeenRequest } from '../page/evidence/watcher';
import type { SentRequest } from './reply';

export interface Joined {
  /** By something that stays the same from one look to the next. */
  own: Map<unknown, Omit<SeenRequest, 'id' | 'own'>>;
  /** What only the driver saw, and may be the action's. */
  unseen: NetworkRequest[];
}

export function joinRequests(seen: ReadonlyMap<string, SeenRequest>, network: readonly NetworkRequest[]): Joined {
  const left = new Set(network);
  const own: Joined['own'] = new Map();
  for (const [key, request] of seen) {
    const twin = network.find((each) => left.has(each) && each.url === request.url && each.method === request.method);
    if (twin) left.delete(twin);
    if (!request.own) continue;
    if (twin) twin.claimed = true;
    // The page hears only that a request failed, and hears it too when it is itself being left.
    own.set(key, {
      ...request,
      status: request.status ?? twin?.status,
      error: twin && !twin.open ? twin.error : request.error,
    });
  }
  const unseen = [...left].filter(({ routine }) => !routine);
  for (const request of unseen) {
    // One that is open may yet turn out to be a routine that the page has not told of.
    request.claimed ||= !request.open;
    if (request.kind === 'data' || request.kind === 'document') own.set(request, { ...request, doubtful: false });
  }
  return { own, unseen };
}

export function hasFailed({ status = 0, error }: Pick<SentRequest, 'status' | 'error'>): boolean {
  return status >= 400 || Boolean(error);
}

/** Whether two addresses are likely to have one owner: `api.example.com` and `www.example.com`. */
export function isSameSite(a: string, b: string): boolean {
  const siteOf = (url: string): string => (URL.canParse(url) ? new URL(url).hostname.split('.').slice(-2).join() : '');
  return siteOf(a) === siteOf(b);
}

/** A request's address without its query, which may hold credentials, and without the page's own origin. */
export function pathOf(url: string, page: string): string {
  if (!URL.canParse(url)) return '';
  const { origin, pathname } = new URL(url);
  return page.startsWith(`${origin}/`) ? pathname : origin + pathname;
}

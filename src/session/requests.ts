// Joins two views of an action's requests. The page's knows what caused each, and the driver's misses none.
import type { Frame, NetworkRequest } from '../drivers/types';
import type { SeenRequest } from '../page/evidence/watcher';
import type { SentRequest } from './reply';

export interface Joined {
  /** By something that stays the same from one look to the next. */
  own: Map<unknown, Omit<SeenRequest, 'id' | 'own'>>;
  /** What only the driver saw, and may be the action's. */
  unseen: NetworkRequest[];
}

/** A request as a document last told of it. Once that is `gone`, only the driver knows how the request ended. */
export type Told = SeenRequest & { frame: Pick<Frame, 'gone'> };

/** `toldAt` is when the documents were last asked. What went out later is theirs to tell of next time. */
export function joinRequests(
  seen: ReadonlyMap<string, Told>,
  network: readonly NetworkRequest[],
  toldAt: number,
): Joined {
  const left = new Set(network);
  const twins = new Map<Told, NetworkRequest>();
  for (const request of [...seen.values()].reverse()) {
    const twin = network.findLast(
      (each) => left.has(each) && each.url === request.url && each.method === request.method,
    );
    if (twin) twins.set(request, twin);
    if (twin) left.delete(twin);
  }
  const own: Joined['own'] = new Map();
  for (const [key, request] of seen) {
    const twin = twins.get(request);
    if (!request.own) continue;
    if (twin) twin.claimed = true;
    // The page hears only that a request failed, and hears that too when it is itself being left.
    const ending = twin && !request.status && (request.error || request.frame.gone) ? twin : request;
    // Only the driver knows of an answer that broke off.
    own.set(key, {
      ...request,
      status: ending.status,
      error: ending.error ?? (request.status ? twin?.error : undefined),
    });
  }
  const unseen = [...left].filter(({ routine }) => !routine);
  for (const request of unseen) {
    if (request.kind === 'data' && request.at > toldAt) continue;
    request.claimed = true;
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

// Joins two views of an action's requests. The page's knows what caused each, and the driver's misses none.
// Only a debugger has the second, so this loads at first use.
import type { NetworkRequest } from '../drivers/types';
import type { OpenWork } from '../page/evidence/watcher';
import { PATIENCE } from '../page/evidence/weigh';
import type { Documents } from './documents';
import { isSameSite, type OwnRequests, type Told } from './requests';

/**
 * The action's requests, and those that are open and that only the driver saw. `isSilent` says that no document has
 * changed, and `longest` is how long a request is waited for, unless the wait `follows` all work.
 */
export function joinNetwork(
  documents: Documents,
  network: readonly NetworkRequest[],
  { isSilent, follows, longest }: { isSilent: boolean; follows: boolean; longest: number },
): { own: OwnRequests; open: OpenWork[] } {
  const now = Date.now();
  const { own, unseen } = joinRequests(documents.requests, network, documents.toldAt);
  const open = unseen.flatMap((request): OpenWork | [] => {
    const { kind, at } = request;
    if (!request.open || (kind === 'picture' && !(isSilent && isSameSite(request.url, documents.url)))) return [];
    if (kind === 'refresh') return { kind: 'document', ms: now - at, awaited: follows };
    if (kind === 'message') return now - at < PATIENCE ? { kind: 'socket', ms: now - at, awaited: true } : [];
    const awaited = follows || kind === 'document' || now - at < longest;
    return { kind: kind === 'document' ? kind : 'request', request, ms: now - at, awaited };
  });
  return { own, open };
}

/** `toldAt` is when the documents were last asked. What went out later is theirs to tell of next time. */
function joinRequests(
  seen: ReadonlyMap<string, Told>,
  network: readonly NetworkRequest[],
  toldAt: number,
): { own: OwnRequests; unseen: NetworkRequest[] } {
  const left = new Set(network);
  const twins = new Map<Told, NetworkRequest>();
  for (const request of [...seen.values()].reverse()) {
    const twin = network.findLast(
      (each) => left.has(each) && each.url === request.url && each.method === request.method,
    );
    if (twin) twins.set(request, twin);
    if (twin) left.delete(twin);
  }
  const own: OwnRequests = new Map();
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

import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from './connection';

export interface Interceptor {
  /** The requests that it wants to see. It is shown those that others want too. */
  patterns: Protocol.Fetch.RequestPattern[];
  /** A rule judges a request before anything else may answer it. */
  isRule?: boolean;
  /** Gives its answer's promise, or nothing to leave the request to the others. */
  onRequest?(event: Protocol.Fetch.RequestPausedEvent): Promise<void> | undefined;
  onAuth?(event: Protocol.Fetch.AuthRequiredEvent): Protocol.Fetch.AuthChallengeResponse;
}

const interceptors = new WeakMap<CdpSession, Map<object, Interceptor>>();

/**
 * Sets, or with no `interceptor` removes, what `owner` does with a session's requests. A session has one list of
 * patterns, and each paused request takes one answer, so all who use the Fetch domain go through here.
 */
export function intercept(session: CdpSession, owner: object, interceptor?: Interceptor): Promise<void> {
  const owners = interceptors.get(session) ?? listen(session);
  if (interceptor) owners.set(owner, interceptor);
  else owners.delete(owner);
  const all = [...owners.values()];
  if (!all.length) return session.tell('Fetch.disable');
  const patterns = all.flatMap((each) => each.patterns);
  return session.tell('Fetch.enable', { patterns, handleAuthRequests: all.some(({ onAuth }) => onAuth) });
}

function listen(session: CdpSession): Map<object, Interceptor> {
  const owners = new Map<object, Interceptor>();
  interceptors.set(session, owners);
  session.on('Fetch.requestPaused', (event) => {
    const inOrder = [...owners.values()].sort((a, b) => Number(b.isRule ?? false) - Number(a.isRule ?? false));
    if (!inOrder.some((each) => each.onRequest?.(event)))
      void session.tell('Fetch.continueRequest', { requestId: event.requestId });
  });
  session.on('Fetch.authRequired', (event) => {
    const answer = [...owners.values()].find(({ onAuth }) => onAuth)?.onAuth?.(event);
    const authChallengeResponse = answer ?? { response: 'Default' };
    void session.tell('Fetch.continueWithAuth', { requestId: event.requestId, authChallengeResponse });
  });
  return owners;
}

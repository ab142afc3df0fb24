// Runs among the page's own scripts, and tells ./prompts of each call that would bring up one of the browser's prompts.
// The protocol has no event for them. A console of our own is the one way out that the page cannot see.
import { wrapMethod } from '../../page/main-world/wrap-method';

export type Prompt = 'print' | 'passkey' | 'screen' | 'application';

/** With nobody at the browser, each prompt gets the answer of a person who cancels it. */
export function watchPrompts(unattended: boolean): void {
  const served = Symbol.for('pagehand.prompts');
  if (served in window) return;
  Object.defineProperty(window, served, {});
  const { debug } = (console as Console & { context(name: string): Console }).context('pagehand');
  const tell = (state: 'cancelled' | 'open' | 'closed' | 'permission', what: string): void =>
    debug(`pagehand:${state}:${what}`);

  const asking = (prompt: Prompt, call: () => unknown): unknown => {
    tell(unattended ? 'cancelled' : 'open', prompt);
    if (unattended) return Promise.reject(new DOMException('The request was not allowed.', 'NotAllowedError'));
    return (call() as Promise<unknown>).finally(() => tell('closed', prompt));
  };
  for (const name of ['get', 'create'] as const) {
    if (!window.CredentialsContainer) break;
    wrapMethod(CredentialsContainer.prototype, name, (call, _, [options]) => {
      const { publicKey, mediation } = (options ?? {}) as CredentialRequestOptions;
      return publicKey && mediation !== 'conditional' ? asking('passkey', call) : call();
    });
  }
  if (window.MediaDevices) wrapMethod(MediaDevices.prototype, 'getDisplayMedia', (call) => asking('screen', call));
  wrapMethod(window, 'print', (call) => {
    tell(unattended ? 'cancelled' : 'open', 'print');
    if (unattended) for (const type of ['beforeprint', 'afterprint']) dispatchEvent(new Event(type));
    else call();
    if (!unattended) tell('closed', 'print');
  });
  if (!unattended) return;

  (window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
    const { url } = (event as Event & { destination: { url: string } }).destination;
    if (/^(https?|file|about|blob|data|javascript|filesystem|chrome[\w-]*):/.test(url) || !event.cancelable) return;
    event.preventDefault();
    tell('cancelled', `application:${url.slice(0, 200)}`);
  });

  // The tracker has wrapped this by now, so a reply waits for the answer, and has the notice.
  const query = navigator.permissions.query.bind(navigator.permissions);
  const needs = (call: () => unknown, ...names: (string | false)[]): unknown => {
    for (const name of names.filter(Boolean) as PermissionName[]) {
      query({ name }).then(
        ({ state }) => state === 'granted' || tell('permission', name),
        () => undefined,
      );
    }
    return call();
  };
  for (const name of ['getCurrentPosition', 'watchPosition'] as const)
    wrapMethod(Geolocation.prototype, name, (call) => needs(call, 'geolocation'));
  if (window.Notification) wrapMethod(Notification, 'requestPermission', (call) => needs(call, 'notifications'));
  if (!window.MediaDevices) return;
  for (const name of ['read', 'readText'] as const) {
    // During a paste the engine answers in the browser's place, and no permission is needed.
    const refused = (error: unknown): unknown => needs(() => Promise.reject(error), 'clipboard-read');
    wrapMethod(Clipboard.prototype, name, (call) => (call() as Promise<unknown>).catch(refused));
  }
  wrapMethod(MediaDevices.prototype, 'getUserMedia', (call, _, [wanted]) => {
    const { video, audio } = (wanted ?? {}) as MediaStreamConstraints;
    return needs(call, Boolean(video) && 'camera', Boolean(audio) && 'microphone');
  });
}

import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from './connection';

type Cookie = Protocol.Network.CookieParam;

const KEPT_SECONDS = 30 * 24 * 3600;

async function cookiesOf(root: CdpSession): Promise<Protocol.Network.Cookie[]> {
  return (await root.send('Storage.getCookies', {}).catch(() => undefined))?.cookies ?? [];
}

/** One at a time, as the browser refuses a whole list for one cookie that it will not take. Gives the names of those. */
export async function setCookies(root: CdpSession, cookies: Cookie[], context: object = {}): Promise<string[]> {
  const set = (cookie: Cookie) => root.send('Storage.setCookies', { cookies: [cookie], ...context });
  const results = await Promise.allSettled(cookies.map(set));
  return cookies.filter((_, index) => results[index]?.status === 'rejected').map(({ name }) => name);
}

/** From the browser's own context into another. */
export async function copyCookies(root: CdpSession, browserContextId: string): Promise<void> {
  await setCookies(root, await cookiesOf(root), { browserContextId });
}

/** Gives a date to the cookies that have none, so that the browser writes them to its profile. */
export async function keepSessionCookies(root: CdpSession): Promise<void> {
  const expires = Date.now() / 1000 + KEPT_SECONDS;
  const kept = (await cookiesOf(root)).flatMap((cookie) => (cookie.session ? { ...cookie, expires } : []));
  await setCookies(root, kept);
}

// What is known of an action's requests.
import type { Frame } from '../drivers/types';
import type { SeenRequest } from '../page/evidence/watcher';
import type { SentRequest } from './reply';

/** By something that stays the same from one look to the next. */
export type OwnRequests = Map<unknown, Omit<SeenRequest, 'id' | 'own'>>;

/** A request as a document last told of it. Once that is `gone`, only the driver knows how the request ended. */
export type Told = SeenRequest & { frame: Pick<Frame, 'gone'> };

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

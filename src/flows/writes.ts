// The requests by which a step changes something on a server, and how a flow writes them: `POST /contacts/{{#}} 2xx`.
import type { SentRequest } from '../session/reply';
import { routePattern } from './expectation';
import { matcher, type Values } from './template';

export const WRITE_PATTERN = /^([A-Z]+) (\S+)(?: ([1-5])xx)?$/;
const READS = ['GET', 'HEAD', 'OPTIONS'];
/** An expired token, or a busy server: what a page tries again by itself. */
const PASSING = [401, 408, 419, 429, 500, 502, 503, 504];

export const isWrite = ({ method }: Pick<SentRequest, 'method'>): boolean => !READS.includes(method);
export const isOpen = ({ status, error }: SentRequest): boolean => !status && !error;
export const isAccepted = ({ status = 0 }: SentRequest): boolean => status >= 200 && status < 400;
export const hasFailed = (request: SentRequest): boolean => !isOpen(request) && !isAccepted(request);
/** The server looked at what was sent, and said no. */
export const isRefused = ({ status = 0 }: SentRequest): boolean =>
  status >= 400 && status < 500 && ![401, 403, 404, 405].includes(status);

const pathOf = (address: string): string => address.replace(/^\w+:\/\/[^/]+/, '');
export const isAlike = (one: SentRequest, other: SentRequest): boolean =>
  one.method === other.method && one.path === other.path;

/** Whether it went to another site than the page's, as analytics do. api.example.com is example.com's own. */
export function isThirdParty({ path }: Pick<SentRequest, 'path'>, pageUrl = ''): boolean {
  const siteOf = (url: string): string => new URL(url).hostname.split('.').slice(-2).join('.');
  return URL.canParse(path) && (!URL.canParse(pageUrl) || siteOf(path) !== siteOf(pageUrl));
}

/** A later report of a request takes the place of one that had it open, and a second try that of the first. */
export function latestOf(requests: SentRequest[]): SentRequest[] {
  return requests.filter((request, index) => {
    const later = requests.slice(index + 1).filter((other) => isAlike(request, other));
    if (isOpen(request)) return !later.length;
    return !((request.error || PASSING.includes(request.status ?? 0)) && later.some(isAccepted));
  });
}

/** The site's own origin is left out, so that the pattern holds at another address too. */
export function patternOf(request: SentRequest, pageUrl: string | undefined, values: Values): string {
  const { method, path, status } = request;
  const origin = isThirdParty(request, pageUrl) ? new URL(path).origin : '';
  return `${method} ${origin}${routePattern(pathOf(path), values)}${status ? ` ${Math.floor(status / 100)}xx` : ''}`;
}

export function parsePattern(pattern: string): { method?: string; path: string; statusClass?: number } {
  const [, method, path = '', digit] = WRITE_PATTERN.exec(pattern) ?? [];
  return { method, path, statusClass: digit ? Number(digit) : undefined };
}

/** By its method and path, whatever its status. */
export function fits(pattern: string, request: SentRequest, values: Values): boolean {
  const { method, path } = parsePattern(pattern);
  const [wanted, sent] = [pathOf(path), pathOf(request.path)];
  return (
    method === request.method && wanted.split('/').length === sent.split('/').length && matcher(wanted, values)(sent)
  );
}

export function describeRequest({ method, path, status, error }: SentRequest): string {
  return `${method} ${path} ${status ? `was answered with ${status}` : `got no answer${error ? ` (${error})` : ''}`}`;
}

import { quote } from '../snapshot/format';
import { PagehandError } from '../utils/errors';

export const LOGIN_ADVICE = 'The user can give them with --http-auth USER@SITE';
export const CERTIFICATE_ADVICE = 'If the user trusts the site, they can start the browser with --ignore-https-errors';

const CAUSES: [RegExp, string][] = [
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION/, 'no such host was found. Check the spelling of the address'],
  [/CONNECTION_REFUSED/, 'nothing is listening there. Check the address and the port'],
  [/INTERNET_DISCONNECTED|ADDRESS_UNREACHABLE|PROXY|TUNNEL/, 'the network cannot reach it. Check the connection'],
  [/TIMED_OUT|EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED)/, 'the server did not answer. Try again later'],
  [/CERT_/, `its certificate is not trusted. ${CERTIFICATE_ADVICE}`],
  [/AUTH_CREDENTIALS/, `it asks for a user name and password (HTTP 401). ${LOGIN_ADVICE}`],
  [/CACHE_MISS/, 'it answered a form, which is not sent again. Go back to the form, or give an address'],
  [/SSL_/, 'it does not speak HTTPS. Try http:// instead'],
  [/FILE_NOT_FOUND/, 'there is no such file. Check the path'],
  [/TOO_MANY_REDIRECTS/, 'it redirects in a loop. Try another address'],
  [/UNSAFE_PORT/, 'browsers refuse that port. Use another'],
];

/** `code` is Chromium's, such as `net::ERR_TIMED_OUT`. */
export function navigationFailure(url: string, code: string): PagehandError {
  const cause = CAUSES.find(([codes]) => codes.test(code))?.[1] ?? 'the browser gave up. Check the address';
  return new PagehandError('navigation', `Could not open ${quote(url, 200)} (${code.replace('net::', '')}): ${cause}.`);
}

export function describeLogin(origin: string): string {
  return `${origin} asks for a user name and password (HTTP 401). ${LOGIN_ADVICE}.`;
}

import { quote } from '../../snapshot/format';
import { messageOf, PagehandError } from '../../utils/errors';
import { abortable, delay, within } from '../../utils/waiting';
import { ProtocolError } from './connection';
import type { CdpTab } from './tab';

const LONGEST_WAIT = 10_000;
const CAUSES: [RegExp, string][] = [
  [/NAME_NOT_RESOLVED|NAME_RESOLUTION/, 'no such host was found. Check the spelling of the address'],
  [/CONNECTION_REFUSED/, 'nothing is listening there. Check the address and the port'],
  [/INTERNET_DISCONNECTED|ADDRESS_UNREACHABLE|PROXY|TUNNEL/, 'the network cannot reach it. Check the connection'],
  [/TIMED_OUT|EMPTY_RESPONSE|CONNECTION_(RESET|CLOSED)/, 'the server did not answer. Try again later'],
  [/CERT_/, 'its certificate is not trusted. Tell the user'],
  [/SSL_/, 'it does not speak HTTPS. Try http:// instead'],
  [/FILE_NOT_FOUND/, 'there is no such file. Check the path'],
  [/TOO_MANY_REDIRECTS/, 'it redirects in a loop. Try another address'],
  [/UNSAFE_PORT/, 'browsers refuse that port. Use another'],
];

/** Starts a navigation, and returns once its document has arrived or the wait is over. */
export async function navigate(tab: CdpTab, to: string, signal: AbortSignal): Promise<void> {
  const { session, traffic, topId } = tab;
  if (tab.guard.hung) await within(1000, session.tell('Runtime.terminateExecution'));
  const started = Date.now();
  traffic.expect(topId);
  try {
    await abortable(
      tab.guarded(() => within(LONGEST_WAIT, start(tab, to))),
      signal,
    );
  } catch (error) {
    if (!tab.dialog) traffic.forget(topId);
    if (signal.aborted) void session.tell('Page.stopLoading');
    throw error instanceof ProtocolError ? failure(to, messageOf(error)) : error;
  }
  while (tab.isLeaving() && !tab.dialog && Date.now() - started < LONGEST_WAIT) await abortable(delay(5), signal);
}

async function start({ session, traffic, topId }: CdpTab, to: string): Promise<void> {
  if (to === 'reload') return session.send('Page.reload', {});
  if (to === 'back' || to === 'forward') {
    const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
    const entry = entries[currentIndex + (to === 'back' ? -1 : 1)];
    if (!entry)
      throw new PagehandError('navigation', `There is no page to go ${to} to in this tab. Give an address instead.`);
    return session.send('Page.navigateToHistoryEntry', { entryId: entry.id });
  }
  const { errorText, isDownload } = await session.send('Page.navigate', { url: to });
  if (isDownload) traffic.forget(topId);
  // An error status with an empty body is still an answer, and Chrome's own page says which.
  else if (errorText && !errorText.includes('HTTP_RESPONSE_CODE')) throw failure(to, errorText);
}

export function failure(url: string, code: string): PagehandError {
  const cause = CAUSES.find(([codes]) => codes.test(code))?.[1] ?? 'the browser gave up. Check the address';
  return new PagehandError('navigation', `Could not open ${quote(url, 200)} (${code.replace('net::', '')}): ${cause}.`);
}

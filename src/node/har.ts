// A session's requests in the HTTP Archive format, 1.2.
import type { Entry, Har } from 'har-format';
import { version } from '../../package.json';
import type { Bodies, RequestEntry } from '../drivers/log';
import { LogMask } from '../policy/log-mask';
import type { Session } from '../session/session';
import { replaceFile } from './files';

export interface Recorded {
  entry: RequestEntry;
  bodies: Bodies;
}

/** Masked only now, as a value may be known for a credential only after it was first sent. */
export function toHarEntries({ policy }: Session, recorded: Recorded[]): Entry[] {
  const mask = new LogMask(
    policy.secrets,
    recorded.map(({ entry }) => entry),
  );
  return recorded.map(({ entry, bodies }) => toEntry(entry, bodies, mask));
}

export function writeHar(path: string, entries: Entry[], dropped: number): void {
  const comment = dropped ? `The last ${dropped} requests are left out.` : undefined;
  const har: Har = { log: { version: '1.2', creator: { name: 'Pagehand', version }, entries, comment } };
  replaceFile(path, JSON.stringify(har, null, 1), 0o600);
}

function toEntry(entry: RequestEntry, { request, response, base64 }: Bodies, mask: LogMask): Entry {
  const {
    method,
    status = 0,
    statusText = '',
    protocol = '',
    mimeType = '',
    waited = 0,
    ms = waited,
    size = -1,
    failure,
  } = entry;
  const url = mask.text(entry.url);
  const [sent, received] = [mask.headers(entry.requestHeaders), mask.headers(entry.responseHeaders)];
  const header = (headers: typeof sent, wanted: string): string =>
    headers.find(({ name }) => name.toLowerCase() === wanted)?.value ?? '';
  const common = { httpVersion: protocol.toUpperCase(), cookies: [], headersSize: -1 };
  return {
    startedDateTime: new Date(entry.started).toISOString(),
    time: ms,
    request: {
      ...common,
      method,
      url,
      headers: sent,
      queryString: [...new URLSearchParams(url.split('?')[1])].map(([name, value]) => ({ name, value })),
      bodySize: Buffer.byteLength(request ?? ''),
      ...(request !== undefined && { postData: { mimeType: header(sent, 'content-type'), text: mask.text(request) } }),
    },
    response: {
      ...common,
      status,
      statusText,
      headers: received,
      redirectURL: header(received, 'location'),
      bodySize: -1,
      _transferSize: size,
      content: {
        mimeType,
        size: Buffer.byteLength(response ?? '', base64 ? 'base64' : 'utf8'),
        ...(response !== undefined &&
          (base64
            ? { text: response, encoding: 'base64' }
            : { text: (/^(Script|Stylesheet)$/.test(entry.type) ? mask.values : mask.text)(response) })),
      },
      ...(failure && { _error: failure }),
    },
    cache: {},
    timings: { send: 0, wait: waited, receive: Math.max(0, ms - waited) },
    ...(entry.mocked && { comment: 'Answered by a mock.' }),
  };
}

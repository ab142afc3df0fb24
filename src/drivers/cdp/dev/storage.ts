import { PagehandError } from '../../../utils/errors';
import { within } from '../../../utils/waiting';
import type { StorageState } from '../../devtools';
import { setCookies } from '../cookies';
import { intercept } from '../interception';
import type { DevHost } from '.';

const LOAD_WAIT = 15_000;

type Host = Pick<DevHost, 'connection' | 'origins'>;
type Items = StorageState['origins'][number]['localStorage'];

export async function readStorage(host: Host): Promise<StorageState> {
  const { root, context } = await host.connection();
  const { cookies } = await root.send('Storage.getCookies', context);
  const read = 'Object.keys(localStorage).map((name) => ({ name, value: localStorage.getItem(name) }))';
  const origins = [...host.origins];
  const items = await evaluateAt(
    host,
    origins.map((origin) => [origin, read]),
  );
  return {
    cookies: cookies.map(({ name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax' }) => ({
      name,
      value,
      domain,
      path,
      expires,
      httpOnly,
      secure,
      sameSite,
    })),
    origins: origins
      .map((origin, index) => ({ origin, localStorage: items[index] as Items }))
      .filter(({ localStorage }) => localStorage.length),
  };
}

export async function writeStorage(host: Host, { cookies, origins }: StorageState): Promise<string[]> {
  const { root, context } = await host.connection();
  const dated = cookies.map(({ expires, ...cookie }) => ({ ...cookie, ...(expires > 0 && { expires }) }));
  const refused = setCookies(root, dated, context);
  const write = (items: Items): string =>
    `for (const { name, value } of ${JSON.stringify(items)}) localStorage.setItem(name, value)`;
  await evaluateAt(
    host,
    origins.map(({ origin, localStorage }) => [origin, write(localStorage)]),
  );
  for (const { origin } of origins) host.origins.add(origin);
  return refused;
}

/** Storage is reached only through a document of its origin, so a hidden tab opens an empty one. No request goes out. */
async function evaluateAt(host: Host, jobs: [origin: string, expression: string][]): Promise<unknown[]> {
  if (!jobs.length) return [];
  const { root, context } = await host.connection();
  const { targetId } = await root.send('Target.createTarget', {
    url: 'about:blank',
    background: true,
    hidden: true,
    ...context,
  });
  try {
    const session = root.child((await root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
    const empty = { responseCode: 200, responseHeaders: [{ name: 'content-type', value: 'text/html' }], body: '' };
    await session.send('Page.enable');
    await session.send('Network.enable', {});
    await session.send('Network.setBypassServiceWorker', { bypass: true });
    await intercept(session, jobs, {
      patterns: [{}],
      onRequest: ({ requestId }) => session.tell('Fetch.fulfillRequest', { requestId, ...empty }),
    });
    const values = [];
    for (const [url, expression] of jobs) {
      const loaded = new Promise((resolve) =>
        session.on('Page.frameNavigated', ({ frame }) => frame.url.startsWith(new URL(url).origin) && resolve(true)),
      );
      const { errorText } = await session.send('Page.navigate', { url });
      if (!errorText && !(await within(LOAD_WAIT, loaded)))
        throw new PagehandError('timeout', `The browser did not open the local storage of ${url}. Try again.`);
      const { result, exceptionDetails } = await session.send('Runtime.evaluate', { expression, returnByValue: true });
      const fault = errorText || exceptionDetails?.exception?.description?.split('\n')[0];
      if (fault) throw new PagehandError('refused', `The browser refused the local storage of ${url} (${fault}).`);
      values.push(result.value);
    }
    return values;
  } finally {
    await root.tell('Target.closeTarget', { targetId });
  }
}

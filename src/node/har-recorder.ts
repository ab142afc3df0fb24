import { resolve } from 'node:path';
import type { Entry } from 'har-format';
import type { Browser } from '../drivers/types';
import type { Session } from '../session/session';
import { within } from '../utils/waiting';
import { checkWritable } from './files';
import type { Recorded } from './har';

const MOST_REQUESTS = 20_000;
/** In characters, of all bodies together. */
const MOST_BODIES = 100_000_000;

/** The browsers of one batch have the same options, and share a file. */
const archives = new WeakMap<object, { entries: Entry[]; size: number; dropped: number }>();

/** Keeps a browser's requests. Gives what writes them to `file`, while the browser is still open. */
export function recordHar(browser: Browser, file: string, options: object): (session: Session) => Promise<void> {
  const path = resolve(file);
  checkWritable(path);
  const archive = archives.get(options) ?? { entries: [], size: 0, dropped: 0 };
  archives.set(options, archive);
  const recorded: Recorded[] = [];
  const fetching: Promise<void>[] = [];
  browser.listenToRequests?.((entry, log) => {
    if (archive.entries.length + recorded.length >= MOST_REQUESTS) {
      archive.dropped++;
      return undefined;
    }
    const record = { entry, bodies: {} };
    recorded.push(record);
    const keepBodies = async (): Promise<void> => {
      const bodies = await log.bodiesOf(entry);
      archive.size += (bodies.request?.length ?? 0) + (bodies.response?.length ?? 0);
      record.bodies = bodies;
    };
    return () => archive.size < MOST_BODIES && fetching.push(keepBodies());
  });
  return async (session) => {
    const { toHarEntries, writeHar } = await import('./har');
    await within(5000, Promise.all(fetching));
    archive.entries = archive.entries.concat(toHarEntries(session, recorded.splice(0)));
    writeHar(path, archive.entries, archive.dropped);
  };
}

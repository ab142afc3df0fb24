import type { Flow } from '../flows';
import { messageOf, PagehandError } from '../utils/errors';

const KEY = 'pagehand:flows';
const VERSION = 1;

export type TextStorage = Pick<Storage, 'getItem' | 'setItem'>;

/** The user's flows, newest first. Each call reads them anew, as other tabs write them too. */
export class FlowStore {
  /** A function, because a browser that allows a page no storage throws when it is asked for. */
  constructor(private readonly storage: () => TextStorage) {}

  list(): Flow[] {
    const stored = this.use((storage) => JSON.parse(storage.getItem(KEY) ?? 'null'));
    if (!stored) return [];
    if (stored.version === VERSION && Array.isArray(stored.flows)) return stored.flows;
    throw new PagehandError('input', `The saved flows ("${KEY}") are from a newer Pagehand, or damaged.`);
  }

  add(flow: Flow): void {
    this.write([flow, ...this.without(flow)]);
  }

  remove(flow: Flow): void {
    this.write(this.without(flow));
  }

  private without(flow: Flow): Flow[] {
    return this.list().filter((each) => JSON.stringify(each) !== JSON.stringify(flow));
  }

  private write(flows: Flow[]): void {
    this.use((storage) => storage.setItem(KEY, JSON.stringify({ version: VERSION, flows })));
  }

  private use<Result>(work: (storage: TextStorage) => Result): Result {
    try {
      return work(this.storage());
    } catch (cause) {
      throw new PagehandError('refused', `The browser's storage ("${KEY}") cannot be used: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}

import type { Flow } from '../../flows';
import type { FlowStore } from '../../ui/flows';
import { messageOf, PagehandError } from '../../utils/errors';

const KEY = 'pagehand:flows';
const VERSION = 1;

/** The user's flows for this site, in its local storage. Each call reads it anew, as other tabs write it too. */
export class SavedFlows implements FlowStore {
  constructor(private readonly win: Window) {}

  list(): Flow[] {
    const stored = this.use((storage) => JSON.parse(storage.getItem(KEY) ?? 'null'));
    if (!stored) return [];
    if (stored.version === VERSION && Array.isArray(stored.flows)) return stored.flows;
    throw new PagehandError(
      'input',
      `The flows in this site's storage ("${KEY}") are from a newer Pagehand, or damaged.`,
    );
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

  private use<Result>(work: (storage: Storage) => Result): Result {
    try {
      return work(this.win.localStorage);
    } catch (cause) {
      throw new PagehandError('refused', `This site's storage ("${KEY}") cannot be used: ${messageOf(cause)}`, {
        cause,
      });
    }
  }
}

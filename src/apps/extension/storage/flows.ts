import { parseFlow } from '../../../flows';
import { FlowStore } from '../../../ui/flow-store';

/** This storage is the extension's own, not a page's. */
export const flows = new FlowStore(() => localStorage);

/** Release 0.1 kept each flow as YAML under `flow:` and its time. One that cannot be read is left as it is. */
export function migrateFlows(): void {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith('flow:'));
  for (const key of keys.sort()) {
    try {
      flows.add(parseFlow(localStorage[key], key));
      localStorage.removeItem(key);
    } catch (error) {
      console.warn(error);
    }
  }
}

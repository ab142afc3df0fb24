import { PagehandError } from '../../../utils/errors';

/** Reads a stored value. One from a newer release is refused and left as it is. */
export async function load<T extends { version: number }>(key: string, version: T['version']): Promise<T | undefined> {
  const { [key]: value } = await chrome.storage.local.get<Record<string, T | undefined>>(key);
  if (value && value.version > version) {
    throw new PagehandError(
      'input',
      `This was saved by a newer Pagehand (format ${value.version}; this release reads ${version}). It is untouched: update the extension to use it.`,
    );
  }
  return value;
}

export async function store(key: string, value: { version: number }): Promise<void> {
  // Content scripts may read this storage by default, and they share a process with the page.
  await chrome.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });
  await chrome.storage.local.set({ [key]: value });
}

/** Calls `listener` when a key with this prefix changes, in any of the extension's pages. Returns the way to stop. */
export function watch(prefix: string, listener: () => void): () => void {
  const filter = (changes: object) => {
    if (Object.keys(changes).some((key) => key.startsWith(prefix))) listener();
  };
  chrome.storage.local.onChanged.addListener(filter);
  return () => chrome.storage.local.onChanged.removeListener(filter);
}

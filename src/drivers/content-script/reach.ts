import { quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';

const STORE = /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore)(\/|$)/;
const EMPTY = /^(about:blank|\w+:\/\/(newtab|new-tab-page)\/|$)/;

/** Whether Chrome keeps every extension out of this address, with or without the debugger. */
export function isOffLimits(url: string): boolean {
  return !/^(https?|file|blob):|^about:blank|^$/.test(url) || STORE.test(url);
}

/** Why no script can be put into the page at this address, if none can. */
export async function outOfReach(url: string): Promise<PagehandError | undefined> {
  if (EMPTY.test(url)) return new PagehandError('unsupported', 'This tab is empty. Open an address in it.');
  if (isOffLimits(url)) {
    return new PagehandError(
      'unsupported',
      `Chrome lets no extension read or act on ${quote(url)}: its own pages, the Web Store and other extensions' pages are closed to them. Use another tab or address, or ask the user to do this step.`,
    );
  }
  return url.startsWith('file:') ? fileAccessMissing() : undefined;
}

export async function fileAccessMissing(): Promise<PagehandError | undefined> {
  if (await chrome.extension.isAllowedFileSchemeAccess()) return undefined;
  return new PagehandError(
    'unsupported',
    'Chrome keeps Pagehand from files on disk. The user can turn on "Allow access to file URLs" in the extension\'s details, at chrome://extensions.',
  );
}

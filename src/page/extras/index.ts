// Page code for extraction and pictures. A document gets it only when a tool first needs it.
import type { PageContext } from '../api';
import { closedRoots } from '../dom/tree';
import { fileDropMethods } from './file-drop';
import { layoutMethods } from './layout';
import { overflowMethods } from './overflow';
import { ownFileMethods } from './own-file';
import { pageToolMethods } from './page-tools';
import { panningMethods } from './panning';
import { pictureMethods } from './pictures';
import { structureMethods } from './structure';

export type Extras = ReturnType<typeof createExtras>;

export function createExtras(context: PageContext, roots: typeof closedRoots) {
  // Injected on its own, this code has a second copy of ../dom.
  Object.assign(closedRoots, roots);
  /** For code that a debugger injects later still: the watcher of a recording. */
  const withContext = (use: (page: PageContext, shared: typeof closedRoots) => void): void => use(context, roots);
  return {
    withContext,
    ...structureMethods(context),
    ...pictureMethods(context),
    ...layoutMethods(context),
    ...panningMethods(context),
    ...fileDropMethods(context),
    ...ownFileMethods(context),
    ...overflowMethods(context),
    ...pageToolMethods(context),
  };
}

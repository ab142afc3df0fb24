import { saveToDownloads } from '../../../../ui/save-file';
import { PagehandError } from '../../../../utils/errors';
import { approver } from '../../approval';
import { readSettings } from '../../storage/settings';
import { Workspace } from '../../workspace';
import type { SidePanel } from '../side-panel';

/** Gives what opens tools apart from the conversation's. A site that is allowed once is so for all of them. */
export function workspaces(host: SidePanel): (ownTabsOnly: boolean) => Promise<Workspace> {
  const approveSite = approver(host.askSite, new Set());
  return async (ownTabsOnly) =>
    new Workspace(await readSettings(), {
      name: () => 'Pagehand',
      windowId: host.windowId,
      ownTabsOnly,
      approveSite,
      readFile: () => Promise.reject(new PagehandError('unsupported', 'the side panel cannot read files on disk.')),
      saveFile: saveToDownloads,
      onChange: () => undefined,
    });
}

import type { DevTools } from '../../drivers/devtools';
import type { Session } from '../../session/session';
import { PagehandError } from '../../utils/errors';
import type { DevFiles, ToolContext } from '../tool';

function unsupported(tool: string): PagehandError {
  return new PagehandError(
    'unsupported',
    `The extension cannot do ${tool}. Use a browser that Pagehand starts, or reaches with --cdp.`,
  );
}

export function devtoolsFor(tool: string, { browser }: Session): Promise<DevTools> {
  if (!browser.devtools) throw unsupported(tool);
  return browser.devtools();
}

export function filesFor(tool: string, { devFiles }: ToolContext): DevFiles {
  if (!devFiles) throw unsupported(tool);
  return devFiles;
}

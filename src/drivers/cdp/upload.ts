import { PagehandError } from '../../utils/errors';
import { within } from '../../utils/waiting';
import type { UploadRoute } from '../types';
import type { CdpSession } from './connection';
import type { CdpFrame } from './frame';
import type { CdpTab } from './tab';

const CHOOSER_WAIT = 1500;

export async function upload(tab: CdpTab, files: string[], route: UploadRoute): Promise<void> {
  const sessions = tab.targets.documents.map(({ session }) => session);
  for (const session of sessions) tab.prompts.expectUpload(session);
  if ('input' in route) {
    const frame = route.frame as CdpFrame;
    const backendNodeId = (await frame.describe('element', route.input))?.backendNodeId as number;
    await tab.guarded(() => frame.session.send('DOM.setFileInputFiles', { files, backendNodeId }));
    return;
  }
  if ('drop' in route) return tab.input.dropFiles(route.drop, files);
  // The frames of a page that was left are frozen for "back", and do not answer.
  const intercept = (enabled: boolean): Promise<unknown> =>
    within(
      500,
      Promise.all(sessions.map((session) => session.tell('Page.setInterceptFileChooserDialog', { enabled }))),
    );
  const stops: (() => void)[] = [];
  const opened = new Promise<{ session: CdpSession; backendNodeId?: number | undefined }>((resolve) => {
    for (const session of sessions)
      stops.push(session.on('Page.fileChooserOpened', ({ backendNodeId }) => resolve({ session, backendNodeId })));
  });
  try {
    await intercept(true);
    await route.open();
    const { session, backendNodeId } = (await within(CHOOSER_WAIT, opened)) ?? {};
    if (!session)
      throw new PagehandError(
        'refused',
        'a click on it opened no file chooser. Give the UID of the file input or its button.',
      );
    if (!backendNodeId)
      throw new PagehandError('unsupported', "it opens the system's own file picker, which only the user can answer.");
    await tab.guarded(() => session.send('DOM.setFileInputFiles', { files, backendNodeId }));
  } finally {
    for (const stop of stops) stop();
    void intercept(false);
  }
}

import { fromUint8Array } from 'js-base64';
import type { Box } from '../../page/dom/geometry';
import { PagehandError } from '../../utils/errors';
import { delay } from '../../utils/waiting';
import type { Picture } from '../types';

/** Chrome allows two captures a second. */
const PAUSE = 550;
let lastCapture = 0;

/** `clip` and `view`, the part of the document that is on screen, are in the document's CSS pixels. */
export async function captureScreen(tabId: number, view: Box, clip: Box, scale: number): Promise<Picture> {
  const outside = (start: 'x' | 'y', size: 'width' | 'height'): boolean =>
    clip[start] < view[start] - 1 || clip[start] + clip[size] > view[start] + view[size] + 1;
  if (outside('x', 'width') || outside('y', 'height')) {
    throw new PagehandError(
      'unsupported',
      'Without the debugger, a screenshot can show only what is on screen. Scroll, and take one of the screen.',
    );
  }
  await delay(Math.max(0, lastCapture + PAUSE - Date.now()));
  lastCapture = Date.now();
  const { windowId } = (await chrome.tabs.update(tabId, { active: true })) as chrome.tabs.Tab;
  const address = await chrome.tabs.captureVisibleTab(windowId, { format: 'png' });
  // Chrome captures whichever tab is in front.
  if (!(await chrome.tabs.get(tabId)).active) {
    throw new PagehandError('refused', 'The user changed tabs during the screenshot. Try again.');
  }
  const screen = await createImageBitmap(await (await fetch(address)).blob());
  const density = screen.width / view.width;
  const canvas = new OffscreenCanvas(Math.ceil(clip.width * scale * density), Math.ceil(clip.height * scale * density));
  const [x, y] = [(clip.x - view.x) * density, (clip.y - view.y) * density];
  canvas
    .getContext('2d')
    ?.drawImage(screen, x, y, clip.width * density, clip.height * density, 0, 0, canvas.width, canvas.height);
  const bytes = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  return { data: fromUint8Array(bytes), mediaType: 'image/png' };
}

// Gets at a picture on a page: its bytes by the best way that the driver has, and its address if anyone may fetch it.
import { toUint8Array } from 'js-base64';
import type { Resource } from '../../drivers/types';
import type { Handle } from '../../session/uids';
import { quote } from '../../snapshot/format';
import { hasCode, PagehandError } from '../../utils/errors';
import { download, looksPublic } from '../../vision/address';
import { encodeScreenshot, needsPage } from '../../vision/image';
import { checkPixelCount } from '../../vision/limits';
import type { ImageSource } from '../../vision/types';
import { extra } from '../extras';
import type { ToolContext } from '../tool';
import { Camera, present, rounded } from './camera';

/** Small print reads better enlarged. */
const SCREENSHOT_SCALE = 2;

/** For the picture that the frame has picked. Only a model needs the address, and finding out costs a request. */
export async function sourceOf(picked: Handle, forModel: boolean, context: ToolContext): Promise<ImageSource> {
  const { frame } = picked;
  const { url, broken, size } = await extra(frame, 'openPicture');
  context.signal.throwIfAborted();
  if (broken) {
    const from = url?.startsWith('http') ? ` from ${quote(url, 200)}` : '';
    throw new PagehandError(
      'navigation',
      `The image is broken: no picture loaded${from}. Reload the page to try again.`,
    );
  }
  if (size) checkPixelCount(size.width, size.height);
  const address = url && /^https?:/.test(url) ? url : undefined;
  // What is shown comes first. Fetching a captcha again would give another, and void this one.
  const resource = address ? await frame.resource?.(address) : undefined;
  const data = resource?.data ?? (await extra(frame, 'drawPicture'));
  const fetched = !data && address && !frame.resource ? await downloadIfAllowed(address, context) : undefined;
  const file = data ? toUint8Array(data.replace(/^data:.*?,/, '')) : fetched;
  const bytes = file && !needsPage(file) ? file : await clipOf(picked, context);
  const publicUrl = forModel && address && (await isPublic(picked, address, resource)) ? address : undefined;
  if (bytes || publicUrl) return { bytes, publicUrl };
  throw new PagehandError(
    'unsupported',
    'The browser does not let a script in the page read this image. The Pagehand extension can.',
  );
}

/** A picture of the element as it is drawn, if the driver has a camera. */
export async function clipOf(subject: Handle, context: ToolContext): Promise<Uint8Array | undefined> {
  const { tab } = subject.frame;
  if (!tab.screenshot) return undefined;
  const area = rounded(await present(subject, 'The image'));
  const camera = new Camera(context, await tab.top());
  const canvas = await camera.photograph({ area, subject, scale: SCREENSHOT_SCALE }).finally(() => camera.close());
  return toUint8Array((await encodeScreenshot(canvas)).data);
}

function downloadIfAllowed(address: string, { signal }: ToolContext): Promise<Uint8Array | undefined> {
  return download(address, { signal }).catch((error: unknown) => {
    if (!hasCode(error, 'navigation')) throw error;
    return undefined;
  });
}

/** Behind a login, a provider might be given a stand-in picture and describe that. */
async function isPublic({ frame }: Handle, address: string, resource: Resource | undefined): Promise<boolean> {
  if (!looksPublic(address)) return false;
  // A page's script cannot look at what another origin sends. Such a host seldom has the page's login.
  return resource ? resource.isPublic() : ((await extra(frame, 'isPicturePublic', address)) ?? true);
}

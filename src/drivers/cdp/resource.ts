import { within } from '../../utils/waiting';
import type { Resource } from '../types';
import type { CdpFrame } from './frame';

const CHECK_WAIT = 5000;
/** A request from the page pushes the image at the same address out of that cache. */
const displaced = new WeakMap<CdpFrame, Map<string, string | undefined>>();

/** A binary file from the document's own cache. */
export async function resourceOf(frame: CdpFrame, url: string): Promise<Resource> {
  const { session, id: frameId } = frame;
  const file = await session.send('Page.getResourceContent', { frameId, url }).catch(() => undefined);
  const data = (file?.base64Encoded && file.content) || displaced.get(frame)?.get(url);

  async function strangerGets(wanted: string): Promise<boolean> {
    const options = { includeCredentials: false, disableCache: true };
    const { stream: handle } = (await session.send('Network.loadNetworkResource', { frameId, url, options })).resource;
    if (!handle) return false;
    let given = '';
    for (let eof = false; !eof && wanted.startsWith(given); ) {
      const chunk = await session.send('IO.read', { handle });
      given += chunk.base64Encoded ? atob(chunk.data) : chunk.data;
      eof = chunk.eof;
    }
    void session.tell('IO.close', { handle });
    return given === wanted;
  }

  return {
    data,
    async isPublic() {
      const { cookies } = await session.send('Network.getCookies', { urls: [url] });
      if (!cookies.length) return true;
      // To the document's own origin the protocol sends cookies whatever it is told.
      if (new URL(url).origin === (await frame.call('location')).origin) {
        displaced.set(frame, (displaced.get(frame) ?? new Map()).set(url, data));
        return (await frame.call('extra', 'isPicturePublic', [url])) === true;
      }
      return data !== undefined && Boolean(await within(CHECK_WAIT, strangerGets(atob(data))).catch(() => false));
    },
  };
}

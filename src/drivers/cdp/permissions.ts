import { quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';
import { type CdpSession, ProtocolError } from './connection';

/** For every site. `names` are those of the Permissions API. */
export async function setPermissions(
  root: CdpSession,
  context: object,
  names: readonly string[],
  setting: 'granted' | 'prompt',
): Promise<void> {
  for (const name of names) {
    // Chromium knows only the push that shows a notification.
    const permission = { name, ...(name === 'push' && { userVisibleOnly: true }) };
    await root.send('Browser.setPermission', { permission, setting, ...context }).catch((cause) => {
      if (!(cause instanceof ProtocolError)) throw cause;
      const known = 'geolocation, notifications, camera, microphone or clipboard-read';
      throw new PagehandError('input', `The browser cannot grant ${quote(name, 40)}. Name one such as ${known}.`, {
        cause,
      });
    });
  }
}

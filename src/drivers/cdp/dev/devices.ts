import { distance } from 'fastest-levenshtein';
import { KnownDevices } from 'puppeteer-core/internal/common/Device.js';
import { quote } from '../../../snapshot/format';
import { PagehandError } from '../../../utils/errors';
import type { Device } from '../../devtools';

const plain = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

export function findDevice(wanted: string): Device {
  const away = (name: string): number => distance(plain(name), plain(wanted));
  const nearest = Object.entries(KnownDevices).sort(([a], [b]) => away(a) - away(b));
  const [name, { userAgent, viewport }] = nearest[0] as (typeof nearest)[number];
  if (away(name)) {
    const names = nearest.slice(0, 4).map(([each]) => each);
    throw new PagehandError(
      'input',
      `There is no device ${quote(wanted, 40)}. The nearest are ${names.join(', ')}. Or give a viewport.`,
    );
  }
  const {
    width,
    height,
    deviceScaleFactor: pixelRatio = 1,
    isMobile: mobile = false,
    hasTouch: touch = false,
  } = viewport;
  return { name, userAgent, width, height, pixelRatio, mobile, touch };
}

import type { Emulation } from '../../devtools';
import type { CdpSession } from '../connection';
import { isDocument, type Target } from '../targets';

/** The presets of Chrome's DevTools: milliseconds, and bytes a second. */
const SPEEDS = {
  'slow-3g': { latency: 2000, downloadThroughput: 50_000, uploadThroughput: 50_000 },
  'slow-4g': { latency: 562.5, downloadThroughput: 180_000, uploadThroughput: 84_375 },
  'fast-4g': { latency: 165, downloadThroughput: 1_012_500, uploadThroughput: 168_750 },
};
const FULL_SPEED = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };

interface Setting {
  /** The parts of an emulation that it depends on. */
  of: (keyof Emulation)[];
  reaches(target: Target): boolean;
  set(session: CdpSession, emulation: Emulation): Promise<void>;
}

const loads = (target: Target): boolean => isDocument(target) || target.type.endsWith('worker');

const SETTINGS: Setting[] = [
  {
    of: ['device', 'viewport'],
    reaches: ({ type }) => type === 'page',
    set(session, { device, viewport = device }) {
      if (!viewport) return session.tell('Emulation.clearDeviceMetricsOverride');
      const { width, height } = viewport;
      const angle = width > height ? 90 : 0;
      return session.tell('Emulation.setDeviceMetricsOverride', {
        width,
        height,
        deviceScaleFactor: device?.pixelRatio ?? 0,
        mobile: device?.mobile ?? false,
        ...(device && { screenOrientation: { angle, type: angle ? 'landscapePrimary' : 'portraitPrimary' } }),
      });
    },
  },
  {
    of: ['device'],
    reaches: isDocument,
    set: (session, { device }) =>
      session.tell('Emulation.setTouchEmulationEnabled', { enabled: device?.touch ?? false }),
  },
  {
    of: ['device', 'locale'],
    reaches: loads,
    set: (session, { device, locale }) =>
      session.tell('Network.setUserAgentOverride', { userAgent: device?.userAgent ?? '', acceptLanguage: locale }),
  },
  {
    of: ['colorScheme', 'reducedMotion'],
    reaches: isDocument,
    set(session, { colorScheme = '', reducedMotion }) {
      const features = [
        { name: 'prefers-color-scheme', value: colorScheme },
        { name: 'prefers-reduced-motion', value: reducedMotion ? 'reduce' : '' },
      ];
      return session.tell('Emulation.setEmulatedMedia', { features });
    },
  },
  {
    of: ['locale'],
    reaches: isDocument,
    set: (session, { locale }) => session.tell('Emulation.setLocaleOverride', { locale }),
  },
  {
    of: ['timezone'],
    reaches: isDocument,
    set: (session, { timezone = '' }) => session.tell('Emulation.setTimezoneOverride', { timezoneId: timezone }),
  },
  {
    of: ['location'],
    reaches: ({ type }) => type === 'page',
    set: (session, { location }) =>
      location
        ? session.tell('Emulation.setGeolocationOverride', { ...location, accuracy: 10 })
        : session.tell('Emulation.clearGeolocationOverride'),
  },
  {
    of: ['network'],
    reaches: loads,
    set(session, { network }) {
      const speed = network && network !== 'offline' ? SPEEDS[network] : FULL_SPEED;
      return session.tell('Network.emulateNetworkConditions', { offline: network === 'offline', ...speed });
    },
  },
];

/** Sends only what differs, as even a setting's default takes the place of the browser's own. */
export function applyEmulation(target: Target, before: Emulation, after: Emulation): Promise<unknown> {
  const changed = SETTINGS.filter(({ of, reaches }) => reaches(target) && of.some((key) => before[key] !== after[key]));
  return Promise.all(changed.map(({ set }) => set(target.session, after)));
}

import type { DevTools, Emulation } from '../../drivers/devtools';
import type { Frame } from '../../drivers/types';
import { observe } from '../../session/observe';
import type { Reply } from '../../session/reply';
import type { Session } from '../../session/session';
import { Work } from '../../session/work';
import { quote } from '../../snapshot/format';
import { hasCode, PagehandError } from '../../utils/errors';
import { extra } from '../extras';
import type { ToolContext } from '../tool';
import type { DevInput } from '.';
import { devtoolsFor } from './needs';

const [SMALLEST, LARGEST] = [50, 10_000];
const ON_LOAD = 'What a page decides only as it loads needs a reload.';

export async function emulate(input: DevInput<'emulate'>, { session, signal }: ToolContext): Promise<Reply> {
  const devtools = await devtoolsFor('emulate', session);
  if (!Object.keys(input).length) return { message: describe(devtools.emulation) };
  const emulation = { ...(input.reset ? {} : devtools.emulation), ...(await parse(input, devtools)) };
  const tab = await session.tab();
  const top = await tab.top();
  // It can be set before there is a page, and with one that cannot be shown.
  const showable = !tab.dialog && session.seen.has(tab) && !(await session.policy.refusalOf(top));
  const work = showable ? new Work(session) : undefined;
  await work?.begin(top);
  await devtools.emulate(emulation);
  if (!work) return { message: describe(emulation) };
  const said = [describe(emulation), (input.device || input.locale || input.timezone) && ON_LOAD];
  // The page hears of a new size or preference with its next frame.
  await extra(top, 'drawn').catch(unlessMoved);
  await work.settle(signal);
  const reply = await observe(session, { work, show: 'changes', signal });
  const page = reply.view?.capture?.top;
  if (page) said.push(...((await describeWidth(session, page, emulation).catch(unlessMoved)) ?? []));
  return { ...reply, evidence: work.takeEvidence(), message: said.filter(Boolean).join('\n') };
}

function unlessMoved(error: unknown): undefined {
  if (!hasCode(error, 'navigated', 'dialog')) throw error;
}

/** Only the settings that were given. */
async function parse(input: DevInput<'emulate'>, devtools: DevTools): Promise<Emulation> {
  const { device, viewport, colorScheme, reducedMotion, locale, timezone, location, offline, network } = input;
  if (offline && network) throw new PagehandError('input', 'Give "offline" or "network", not both.');
  return {
    ...(device && { device: await devtools.findDevice(device), viewport: undefined }),
    ...(viewport && { viewport: parseViewport(viewport) }),
    ...(colorScheme && { colorScheme }),
    ...(reducedMotion !== undefined && { reducedMotion }),
    ...(locale && { locale: canonical(locale, 'locale, such as de-DE', localeOf) }),
    ...(timezone && { timezone: canonical(timezone, 'time zone, such as Europe/Tallinn', zoneOf) }),
    ...(location && { location: parseLocation(location) }),
    ...(offline !== undefined && { network: offline ? 'offline' : undefined }),
    ...(network && { network: network === 'full' ? undefined : network }),
  };
}

function refuse(text: string, wanted: string): never {
  throw new PagehandError('input', `${quote(text, 40)} is not a ${wanted}. Nothing was changed.`);
}

const localeOf = (text: string) => Intl.DateTimeFormat.supportedLocalesOf(text.replace('_', '-'))[0];
const zoneOf = (timeZone: string) => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;

function canonical(text: string, wanted: string, find: (text: string) => string | undefined): string {
  try {
    // The protocol takes no offset for a time zone.
    return /^[a-z].*/i.exec(find(text) ?? '')?.[0] ?? refuse(text, wanted);
  } catch {
    return refuse(text, wanted);
  }
}

function parseViewport(text: string): Emulation['viewport'] {
  const [width = 0, height = 0] = /^\s*(\d+)\s*[x×*,]\s*(\d+)\s*$/i.exec(text)?.slice(1).map(Number) ?? [];
  if (Math.min(width, height) >= SMALLEST && Math.max(width, height) <= LARGEST) return { width, height };
  return refuse(text, `viewport, such as 390x844, with sides of ${SMALLEST} to ${LARGEST}`);
}

function parseLocation(text: string): Emulation['location'] {
  const [latitude = NaN, longitude = NaN] =
    /^\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) return { latitude, longitude };
  return refuse(text, 'latitude and longitude, such as 59.44,24.75');
}

function describe(emulation: Emulation): string {
  const { device, viewport = device, colorScheme, reducedMotion, locale, timezone, location, network } = emulation;
  const parts = [
    device && `${device.name} (${device.touch ? 'touch, ' : ''}pixel ratio ${device.pixelRatio})`,
    viewport && `${viewport.width}x${viewport.height}`,
    colorScheme && `${colorScheme} scheme`,
    reducedMotion && 'reduced motion',
    locale,
    timezone,
    location && `location ${location.latitude},${location.longitude}`,
    network,
  ];
  return `Emulating ${parts.filter(Boolean).join(', ') || 'nothing'}.`;
}

async function describeWidth(
  session: Session,
  frame: Frame,
  { device, viewport = device }: Emulation,
): Promise<string[]> {
  const { width, content, cause } = await extra(frame, 'overflow');
  const said = [];
  if (device?.mobile && viewport && width > viewport.width + 1)
    said.push(`The page is laid out ${width} px wide and shrunk to fit: it has no <meta name="viewport"> for phones.`);
  if (content <= width) return said;
  const culprit = cause ? ` ${quote(session.mask(cause), 80)} sticks out furthest.` : '';
  return [...said, `The page overflows sideways: it is ${content} px wide in ${width}.${culprit}`];
}

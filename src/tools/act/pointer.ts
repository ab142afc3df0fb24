import type { Frame, Spot } from '../../drivers/types';
import type { InputKind } from '../../page/act/arrival';
import type { ClickPoint } from '../../page/act/methods';
import type { Point } from '../../page/dom/geometry';
import type { Handle } from '../../session/uids';
import { formatName } from '../../snapshot/format';
import { ignoring, PagehandError, type ReasonKind } from '../../utils/errors';
import { deliverTo, notArrived } from './arrival';
import { DISABLED, refuse, type Step } from './step';

export interface PointOptions {
  at?: Point | undefined;
  passive?: boolean | undefined;
  /** Nothing is hovered to bring it out. */
  asIs?: boolean;
}

/** An overlay that is fading out, or a spinner, is given this long to go. */
const PATIENCE = 500;
const MOST_TRIES = 12;
/** As deep as menus go. */
const MOST_HOVERS = 4;
export const REAL_POINTER = 'That needs a real pointer, which the Pagehand extension gives in its debugger mode.';
const OBSTACLES: Record<NonNullable<ClickPoint['obstacle']>, [ReasonKind, string]> = {
  disabled: ['disabled', DISABLED],
  inert: ['covered', 'it is inert, probably behind a dialog. Close that first.'],
  hidden: ['hidden', 'it is not shown now. Open the menu or section that holds it.'],
  untouchable: [
    'unreachable',
    'the pointer cannot reach it: it is cut off, off the screen or takes no clicks. Open or scroll what holds it.',
  ],
  outside: ['unreachable', '"at" lies outside it. Give CSS pixels from its top left corner.'],
  replaced: ['replaced', 'scrolling to it put another record in its place. Take a snapshot.'],
  covered: ['covered', 'it is covered. Close what is over it first.'],
};

export function pointOf({ action: { at } }: Step): Point | undefined {
  return at && { x: at[0] as number, y: at[1] as number };
}

/** Scrolls an element clear, and finds a point on it that nothing covers, in its frame or in those around it. */
export async function locate(
  step: Step,
  { frame, handle }: Handle,
  options: PointOptions = {},
): Promise<Spot & Pick<ClickPoint, 'scrolled' | 'reached'>> {
  const hovered: number[] = [];
  for (let deadline = Date.now() + PATIENCE, wheel = !options.asIs; ; wheel = false) {
    let where = frame;
    let found = await frame.call('findClickPoint', handle, { ...options, wheel });
    const local = found.point;
    let scrolled = Boolean(found.scrolled);
    while (found.point && where.owner) {
      const { frame: parent, token } = where.owner;
      where = parent;
      found = await parent.call('findPointThrough', token, found.point);
      scrolled ||= Boolean(found.scrolled);
    }
    if (local && found.point) return { frame, local, top: found.point, scrolled, reached: found.reached };
    const passing = found.obstacle === 'covered' || found.obstacle === 'untouchable';
    const concealed = !local && (passing || found.obstacle === 'hidden') && !options.asIs;
    if (concealed && hovered.length < MOST_HOVERS && (await hoverHolder(step, { frame, handle }, found, hovered)))
      deadline = Date.now() + PATIENCE;
    if (!(passing || (concealed && hovered.length)) || Date.now() > deadline) {
      const holder = step.tab.input.real ? undefined : hovered.at(-1);
      if (holder && (await frame.call('cssHover', holder, handle)) === 'needed')
        throw new PagehandError('unsupported', `it shows only under CSS :hover. ${REAL_POINTER}`);
      return explain(step, where, found, where === frame ? hovered[0] : undefined);
    }
    step.signal.throwIfAborted();
    await where.call('pause', 80);
  }
}

/** A row's actions and a menu's items may show only while the pointer is on what holds them. Says whether it moved there. */
async function hoverHolder(
  step: Step,
  { frame, handle }: Handle,
  { cover, scrolled }: ClickPoint,
  hovered: number[],
): Promise<boolean> {
  // Scrolling takes the holder from under the pointer.
  const holder = await frame.call('holder', handle, { cover, tried: scrolled ? undefined : hovered.at(-1) });
  if (!holder) return false;
  hovered.push(holder);
  const spot = await locate(step, { frame, handle: holder }, { passive: true, asIs: true }).catch(ignoring('refused'));
  if (spot) return Boolean(await step.deliver(() => step.tab.input.move(spot)));
  // The holder may itself wait outside a row that cuts it off.
  return !cover && hovered.length < MOST_HOVERS && hoverHolder(step, { frame, handle: holder }, {}, hovered);
}

export async function explain(
  { session }: Step,
  frame: Frame,
  { obstacle = 'hidden', cover, clickless }: ClickPoint,
  holder?: number,
): Promise<never> {
  const by = cover ? await session.describe({ frame, handle: cover }, true) : undefined;
  if (by) refuse('covered', `it is covered by ${formatName(by)}. Close that first.`, { by });
  const [kind, why] = OBSTACLES[obstacle];
  // A locked part of an editor takes a click of its own first, and may have no UID yet.
  const around = holder && clickless && (await session.describe({ frame, handle: holder }));
  return refuse(kind, around ? `${why} The pointer meets ${formatName(around)}, which may need a click first.` : why);
}

/** Moves the pointer onto an element. With `press`, stops any press that would miss it, and tries again. */
export async function pointAt(
  step: Step,
  target: Handle,
  options: PointOptions,
  press?: (spot: Spot) => Promise<void>,
): Promise<void> {
  const { frame } = target;
  const { input } = step.tab;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    let spot = await locate(step, target, options);
    step.signal.throwIfAborted();
    step.unsettled = true;
    if (!(spot.reached && press && input.real && tries === 0)) await input.move(spot);
    // The move takes a frame, in which a moving element moves on.
    if (tries > 0) spot = await locate(step, target, options);
    const routed = input.real && frame.owner !== undefined && tries < MOST_TRIES / 2;
    if (
      !(await frame.call('guard', target.handle, spot.local, {
        routed,
        anywhere: Boolean(options.at),
        press: Boolean(press),
      }))
    ) {
      await frame.call('pause');
      continue;
    }
    if (!press || !(await step.deliver(() => press(spot)))) return;
    const fate = await step.afterwards(() => frame.call('liftGuard'));
    if (fate === 'lost') notArrived();
    if (fate !== 'missed') return;
  }
  refuse('moving', 'it keeps moving away from the pointer. Wait for the page to rest, then try again.');
}

/** Takes the pointer off whatever it holds open. */
export async function pointAway(step: Step): Promise<void> {
  const corner = { x: 0, y: 0 };
  await step.deliver(() => step.tab.input.move({ frame: step.top, local: corner, top: corner }));
}

export function clickOn(
  step: Step,
  target: Handle,
  options: PointOptions = {},
  button: 'left' | 'right' = 'left',
  count: 1 | 2 = 1,
): Promise<void> {
  return pointAt(step, target, options, (spot) => step.tab.input.click(spot, button, count));
}

/** Keeps the left button down while `work` runs, and lets it go wherever `moveTo` has taken the pointer. */
export async function withButtonDown(
  { tab: { input }, signal }: Step,
  start: Spot,
  work: (moveTo: (spot: Spot) => Promise<void>) => Promise<void>,
): Promise<void> {
  let last = start;
  try {
    await input.hold(start);
    await work((spot) => {
      signal.throwIfAborted();
      last = spot;
      return input.move(spot);
    });
  } finally {
    await input.release(last);
  }
}

/** Sends `input` to `at`, a point in the latest screenshot, and gives the name of what is there. */
export async function deliverInShot(
  step: Step,
  at: Point,
  kind: InputKind,
  input: (spot: Spot) => Promise<void>,
): Promise<string> {
  const { shot } = step.session;
  if (shot?.top !== step.top)
    throw new PagehandError('input', '"at" without a "uid" needs a screenshot of this page. Take one first.');
  const { spot, label } = await (await import('./shot')).spotInShot(step, shot, at);
  await deliverTo(step, spot.frame, kind, () => input(spot), { at: spot.local });
  return label;
}

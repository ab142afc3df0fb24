import type { Frame, Spot } from '../../drivers/types';
import type { ClickPoint } from '../../page/act/methods';
import type { Point } from '../../page/dom/geometry';
import { PagehandError } from '../../utils/errors';
import { DISABLED, type Handle, refuse, type Step } from './step';

export interface PointOptions {
  at?: Point | undefined;
  passive?: boolean | undefined;
}

/** An overlay that is fading out, or a spinner, is given this long to go. */
const PATIENCE = 500;
const MOST_TRIES = 12;
const REAL_POINTER = 'That needs a real pointer, which the Pagehand extension gives in its debugger mode.';
const OBSTACLES = {
  disabled: DISABLED,
  inert: 'it is inert, probably behind a dialog. Close that first.',
  hidden: 'it is not shown now. Open the menu or section that holds it.',
  untouchable:
    'the pointer cannot reach it: it is cut off, off the screen or takes no clicks. Open or scroll what holds it.',
  outside: '"at" lies outside it. Give CSS pixels from its top left corner.',
  replaced: 'scrolling to it put another record in its place. Take a snapshot.',
  covered: 'it is covered. Close what is over it first.',
};

export function pointOf({ action: { at } }: Step): Point | undefined {
  return at && { x: at[0] as number, y: at[1] as number };
}

/** Scrolls an element clear, and finds a point on it that nothing covers, in its frame or in those around it. */
export async function locate(
  step: Step,
  { frame, uid }: Handle,
  options: PointOptions = {},
): Promise<Spot & { scrolled: boolean }> {
  for (const deadline = Date.now() + PATIENCE; ; ) {
    let where = frame;
    let found = await frame.call('findClickPoint', uid, options);
    const local = found.point;
    let scrolled = Boolean(found.scrolled);
    while (found.point && where.owner) {
      const { frame: parent, token } = where.owner;
      where = parent;
      found = await parent.call('findPointThrough', token, found.point);
      scrolled ||= Boolean(found.scrolled);
    }
    if (local && found.point) return { frame, local, top: found.point, scrolled };
    const passing = found.obstacle === 'covered' || found.obstacle === 'untouchable';
    if (!passing || Date.now() > deadline) return explain(step, where, found);
    step.signal.throwIfAborted();
    await where.call('pause', 80);
  }
}

export async function explain(
  { session }: Step,
  frame: Frame,
  { obstacle = 'hidden', cover }: ClickPoint,
): Promise<never> {
  if (cover) refuse(`it is covered by ${await session.describe(frame, cover, true)}. Close that first.`);
  return refuse(OBSTACLES[obstacle]);
}

/** Moves the pointer onto an element. With `press`, stops any press that would miss it, and tries again. */
export async function pointAt(
  step: Step,
  handle: Handle,
  options: PointOptions,
  press?: (spot: Spot) => Promise<void>,
): Promise<void> {
  const { frame, uid } = handle;
  const { input } = step.tab;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    let spot = await locate(step, handle, options);
    step.signal.throwIfAborted();
    step.unsettled = true;
    await input.move(spot);
    // The move takes a frame, in which a moving element moves on.
    if (tries > 0) spot = await locate(step, handle, options);
    const routed = input.real && frame.owner !== undefined && tries < MOST_TRIES / 2;
    if (
      !(await frame.call('guard', uid, spot.local, { routed, anywhere: Boolean(options.at), press: Boolean(press) }))
    ) {
      await frame.call('pause');
      continue;
    }
    if (!press || !(await step.deliver(() => press(spot)))) return;
    if (!(await step.afterwards(() => frame.call('liftGuard')))) return;
  }
  refuse('it keeps moving away from the pointer. Wait for the page to rest, then try again.');
}

export function clickOn(
  step: Step,
  handle: Handle,
  options: PointOptions = {},
  button: 'left' | 'right' = 'left',
  count: 1 | 2 = 1,
): Promise<void> {
  return pointAt(step, handle, options, (spot) => step.tab.input.click(spot, button, count));
}

/** The spot for `at` when it is a point in the latest screenshot, and the name of what is there. */
export async function spotInShot(step: Step, at: Point): Promise<{ spot: Spot; label: string }> {
  const { session, top } = step;
  const { shot } = session;
  if (shot?.top !== top)
    throw new PagehandError(
      'input',
      '"at" without a "uid" needs a screenshot of this page. Call take_screenshot first.',
    );
  const [x, y] = [at.x / shot.scale, at.y / shot.scale];
  if (x < 0 || y < 0 || x > shot.clip.width || y > shot.clip.height) refuse('"at" lies outside the latest screenshot.');
  await step.begin(top);
  const point = await top.call('showPoint', { x: shot.clip.x + x, y: shot.clip.y + y });
  const hit = await top.call('elementAt', point);
  if (hit?.frame !== undefined) await step.clearInside(top, hit.frame);
  const label = hit ? await session.describe(top, hit.handle) : 'the page';
  return { spot: { frame: top, local: point, top: point }, label: `${label} at ${at.x},${at.y}` };
}

const CLICKS = {
  click: ['Clicked', 'left', 1],
  dblclick: ['Double-clicked', 'left', 2],
  rightclick: ['Right-clicked', 'right', 1],
} as const;

export async function click(step: Step): Promise<string> {
  const [done, button, count] = CLICKS[step.action.do as keyof typeof CLICKS];
  const { input } = step.tab;
  const at = pointOf(step);
  if (at && step.action.uid === undefined) {
    const { spot, label } = await spotInShot(step, at);
    await step.deliver(() => input.move(spot).then(() => input.click(spot, button, count)));
    return `${done} ${label}.`;
  }
  const target = await step.target();
  await clickOn(step, target, { at }, button, count);
  return `${done} ${target.label}.`;
}

export async function hover(step: Step): Promise<string> {
  const at = pointOf(step);
  if (at && step.action.uid === undefined) {
    const { spot, label } = await spotInShot(step, at);
    await step.deliver(() => step.tab.input.move(spot));
    return `Hovered over ${label}.`;
  }
  const target = await step.target();
  await pointAt(step, target, { at, passive: true });
  const css = step.tab.input.real ? undefined : await step.outcome(() => target.frame.call('cssHover', target.uid));
  if (css === 'needed') throw new PagehandError('unsupported', `what it shows depends on CSS :hover. ${REAL_POINTER}`);
  return `Hovered over ${target.label}.${css === 'unknown' ? ` CSS :hover did not apply. ${REAL_POINTER}` : ''}`;
}

export async function check(step: Step): Promise<string> {
  const wanted = step.action.do === 'check';
  const state = wanted ? 'checked' : 'unchecked';
  const target = await step.target();
  const { frame, label } = target;
  const field = await frame.call('field', target.uid);
  if (field.checked === undefined) refuse('it does not say whether it is checked. Click it, and read what changes.');
  if (field.checked === wanted) return `${label} was already ${state}.`;
  if (!wanted && field.type === 'radio') refuse('a radio button is unchecked by checking another.');
  const toggle = async (): Promise<boolean | 'mixed' | undefined> => {
    await clickOn(step, target);
    return step.outcome(async () => (await frame.call('field', await step.follow(target))).checked);
  };
  let now = await toggle();
  // A box that is partly checked goes to one state first, and it may be the wrong one.
  if (field.checked === 'mixed' && now === !wanted) now = await toggle();
  if (now === undefined) return `Clicked ${label}; its state could not be read back.`;
  if (now !== wanted) refuse(`the page did not let it be ${state}.`);
  return `${wanted ? 'Checked' : 'Unchecked'} ${label}.`;
}

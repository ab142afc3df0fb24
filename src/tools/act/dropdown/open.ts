// Opens and closes a dropdown that is not the browser's own.
import type { ResolvedElement } from '../../../session/session';
import { ignoring } from '../../../utils/errors';
import { pressKey } from '../keyboard';
import { clickOn, pointAt, pointAway } from '../pointer';
import { refuse, type Step } from '../step';

export interface Menu {
  target: ResolvedElement;
  wasOpen: boolean;
  /** It opened under the pointer, with no click. */
  hovered: boolean;
}

/** `ofCell` is for the editor of a cell, whose list may have opened with it. */
export async function openMenu(step: Step, target: ResolvedElement, ofCell = false): Promise<Menu> {
  const { frame } = target;
  const count = async (): Promise<number> => (await frame.call('options')).length;
  const { isLink, isHovered } = await frame.call('watchDropdown', target.handle, ofCell);
  const opensOnHover = async (): Promise<boolean> => {
    // The pointer may hold it open already, and only what appears is known for an option.
    if (isHovered) await pointAway(step).then(() => step.settle());
    await frame.call('openingDropdown');
    await pointAt(step, target, {}).catch(ignoring('refused'));
    await step.settle();
    // Plain texts are a card or a tooltip.
    return (await frame.call('options')).filter(({ command, inviting }) => command || inviting).length > 1;
  };
  // One text that has appeared is a hint or a tooltip.
  if ((await count()) > Number(ofCell)) return { target, wasOpen: true, hovered: false };
  if (isLink && (await opensOnHover())) return { target, wasOpen: false, hovered: true };
  // A list with no roles may have been open, and the first click closed it.
  for (let clicks = 0; !clicks || (clicks < 2 && (await frame.call('dropdownFolded'))); clicks++) {
    await frame.call('openingDropdown');
    await clickOn(step, target);
    await step.settle();
  }
  const isBare = isHovered && !isLink && !(await count()) && !(await frame.call('dropdownFilter'));
  return { target, wasOpen: false, hovered: isBare && (await opensOnHover()) };
}

/** Closes it with no key and no click, which might undo what its command has done. */
export async function releaseMenu(step: Step, { target, wasOpen }: Menu): Promise<void> {
  if (wasOpen) return;
  await step.afterwards(() => target.frame.call('foldDropdown'));
  await pointAway(step);
}

/** Some menus save only as they close. Escape comes second, as to others it means "cancel". Says whether it was open. */
export async function closeMenu(step: Step, { target, wasOpen, hovered }: Menu): Promise<boolean> {
  const { frame } = target;
  const isOpen = async (): Promise<boolean> => {
    const state = await step.afterwards(() => frame.call('dropdownState'));
    return state === 'expanded' || (state === 'shown' && !wasOpen);
  };
  if (!(await isOpen())) return false;
  const { handle: focus } = await frame.call('focused');
  const ways = [
    () => frame.call('leaveDropdown'),
    () => frame.call('focus', focus).then(() => pressKey(step, frame, 'Escape')),
    () => pointAway(step),
    ...(hovered ? [] : [() => clickOn(step, target).catch(ignoring('refused'))]),
  ];
  for (const way of ways) {
    await step.deliver(way);
    await step.settle();
    if (!(await isOpen())) return true;
  }
  return refuse(
    'no-effect',
    'the option was clicked, but its list stays open, so the choice may not be saved. Look for a button that confirms it.',
  );
}

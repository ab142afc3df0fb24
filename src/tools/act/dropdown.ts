import type { Frame } from '../../drivers/types';
import type { Option } from '../../page/act/methods';
import type { ResolvedElement } from '../../session/session';
import { squeeze, unescapeText } from '../../snapshot/format';
import { ignoring } from '../../utils/errors';
import { deliverKey, pressKey, typeText } from './keyboard';
import { findOption, labelIn, type Named, requireOption, unknownOption } from './options';
import { clickOn, explain, pointAt } from './pointer';
import type { Field } from './special-fields';
import { checkEnabled, refuse, type Step } from './step';

const LONGEST_SCROLL = 15_000;

export async function selectOption(step: Step, target: ResolvedElement, field: Field, value: string): Promise<string> {
  const { frame } = target;
  checkEnabled(field);
  await frame.call('touch', target.handle, true);
  const wanted = squeeze(value);
  const chosen =
    field.kind === 'select'
      ? await selectNative(step, frame, field.handle, wanted)
      : await selectCustom(step, target, wanted);
  const name = chosen.group && wanted.includes(' > ') ? `${chosen.group} > ${chosen.label}` : chosen.label;
  return `Selected ${step.quote(name)} in ${target.label}.`;
}

async function selectNative(step: Step, frame: Frame, handle: number, wanted: string): Promise<Named> {
  const options = await frame.call('nativeOptions', handle);
  const option = requireOption(options, wanted);
  if (option.disabled) refuse('disabled', `the option ${step.quote(option.label)} is disabled.`);
  // A select that a widget has replaced is out of sight, and still takes the value; one behind a dialog must not.
  const found = await frame.call('findClickPoint', handle);
  if (found.obstacle === 'replaced' || (found.cover && (await frame.call('box', handle)).width > 4))
    await explain(step, frame, found);
  await step.deliver(() => frame.call('chooseNative', handle, options.indexOf(option)));
  const now = await step.outcome(async () => (await frame.call('field', await step.follow({ frame, handle }))).value);
  if (now !== undefined && !`, ${now}, `.includes(`, ${option.label}, `))
    refuse('rejected', `the page set it back to ${step.quote(now)}.`, { holds: now });
  return option;
}

async function selectCustom(step: Step, target: ResolvedElement, wanted: string): Promise<Named> {
  const { frame } = target;
  const seen = new Set<string>();
  const look = async (): Promise<Option | undefined> => {
    const options = await frame.call('options');
    for (const { label } of options) seen.add(label);
    return findOption(options, wanted);
  };
  await frame.call('watchDropdown', target.handle);
  const wasOpen = (await frame.call('options')).length > 0;
  // A list with no roles may have been open, and the first click closed it.
  for (let clicks = 0; !wasOpen && (!clicks || (clicks < 2 && (await frame.call('dropdownFolded')))); clicks++) {
    await frame.call('openingDropdown');
    await clickOn(step, target);
    await step.settle();
  }
  const filterHandle = await frame.call('dropdownFilter');
  const filter = filterHandle ? await frame.call('field', filterHandle) : undefined;
  if (!filter && !(await frame.call('options')).length) {
    await deliverKey(step, frame, 'ArrowDown');
    await step.settle();
  }
  const retype = async (text: string): Promise<void> => {
    if (!filter) return;
    await step.deliver(async () => {
      await frame.call('focus', filter.handle);
      await frame.call('selectIn', filter.handle, 'all');
      if (text) await typeText(step, frame, text);
      else if ((await frame.call('field', filter.handle)).value) await pressKey(step, frame, 'Backspace');
    });
    await step.settle();
  };

  let option = await look();
  // The filter may go by something other than the label, so less of it is tried, and then none.
  const typed = unescapeText(wanted);
  for (const text of filter ? new Set([typed, labelIn(typed), labelIn(typed).slice(0, 3), '']) : ['']) {
    if (option) break;
    await retype(text);
    option = (await look()) ?? (await scrollFor(step, frame, look));
  }
  if (!option || option.disabled) {
    if (filter) await retype(filter.value);
    if (!wasOpen && (await frame.call('options')).length) await deliverKey(step, frame, 'Escape');
    return option
      ? refuse('disabled', `the option ${step.quote(option.label)} is disabled.`)
      : unknownOption(wanted, [...seen]);
  }
  await choose(step, target, option, wasOpen);
  return option;
}

/** A virtual list draws only the options in view, so it is read a screen at a time from its top. */
async function scrollFor(
  step: Step,
  frame: Frame,
  look: () => Promise<Option | undefined>,
): Promise<Option | undefined> {
  const deadline = Date.now() + LONGEST_SCROLL;
  let option = (await frame.call('scrollOptions', -1e6)) ? await look() : undefined;
  while (!option) {
    step.signal.throwIfAborted();
    if (Date.now() > deadline)
      refuse(
        'no-option',
        `its list is too long to search in ${LONGEST_SCROLL / 1000} s. Scroll it, then click the option.`,
      );
    if (!(await frame.call('scrollOptions', 0.95))) {
      // The end of the list may fetch more of it.
      await step.settle();
      if (!(await frame.call('scrollOptions', 0.95))) return look();
    }
    option = await look();
  }
  return option;
}

async function choose(step: Step, target: ResolvedElement, option: Option, wasOpen: boolean): Promise<void> {
  const { frame } = target;
  const shows = (text: string): boolean =>
    [option.label, ...option.aliases].some((name) => text.toLowerCase().includes(name.toLowerCase()));
  const isIt = ({ label, group }: Option): boolean => label === option.label && group === option.group;
  const before = await frame.call('dropdownText');
  // In a list that takes several, a second click would take the option out again. Some lists call the option
  // under the cursor selected, so that alone is not enough.
  const chosen = option.selected && (option.several || shows((await frame.call('dropdownText', false)) ?? ''));
  const row = { frame, handle: option.handle };
  const read = () =>
    step.outcome(async () => ({
      text: await frame.call('dropdownText'),
      still: (await frame.call('options')).find(isIt),
    }));
  let hovered = option;
  if (!chosen) {
    // The pointer alone may change how it looks.
    await pointAt(step, row, {});
    hovered = (await frame.call('options')).find(isIt) ?? option;
    await clickOn(step, row);
  }
  let after = await read();
  // Where only a tick says what is chosen, it shows afterwards that the click took the option out.
  if (after?.still && !chosen) {
    const [showed, showsNow] = [before, after.text].map((text) => shows(text ?? ''));
    if (showed === showsNow ? after.still.ticks < hovered.ticks : showed) {
      hovered = after.still;
      await clickOn(step, { frame, handle: hovered.handle });
      after = await read();
    }
  }
  if (!after || after.text === null) return;
  const { still } = after;
  const marked = still && (still.selected || still.look !== hovered.look || still.ticks > hovered.ticks);
  const taken = marked || after.text !== before || (shows(after.text) && (!still || option.selected));
  // A menu's button keeps its caption, and the menu closing is all the answer there is.
  if (!taken && (still || !option.command))
    refuse('no-effect', `the option was clicked, but it still shows ${step.quote(after.text)}.`);
  if (!(await close(step, target, wasOpen)) || !shows(after.text)) return;
  const kept = await step.afterwards(() => frame.call('dropdownText'));
  if (typeof kept === 'string' && !shows(kept))
    refuse('rejected', `it went back to ${step.quote(kept)} as it closed. Open it, click the option, and confirm.`, {
      holds: kept,
    });
}

/** Some menus save only as they close. Escape comes second, as to others it means "cancel". Says whether it was open. */
async function close(step: Step, target: ResolvedElement, wasOpen: boolean): Promise<boolean> {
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
    () => clickOn(step, target).catch(ignoring('refused')),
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

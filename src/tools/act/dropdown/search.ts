// Finds an option in an open dropdown, by its search box and by scrolling.
import type { Frame } from '../../../drivers/types';
import type { Option } from '../../../page/act/dropdown-methods';
import { unescapeText } from '../../../snapshot/format';
import { hasCode } from '../../../utils/errors';
import { deliverKey, pressKey, typeText } from '../keyboard';
import { findOption, isLabelOf, labelIn, unknownOption } from '../options';
import { refuse, type Step } from '../step';
import { followPath } from './levels';
import { type Menu, releaseMenu } from './open';

export interface Found {
  /** As it is drawn now. */
  option: Option;
  /** Its heading, which may be drawn no more. */
  group: string;
  /** A part of the list was not searched for its namesakes. */
  partial: boolean;
}

const LONGEST_SCROLL = 15_000;
/** How long the rest of a list is searched for a second option with the label. */
const LONGEST_CHECK = 3000;
/** So many screens are read however slow the machine is. */
const LEAST_SCREENS = 10;
/** A row may shift by some pixels when its list measures it. */
const SAME_PLACE = 10;

export function isSameOption(one: Option, other: Option): boolean {
  return one.label === other.label && Math.abs(one.top - other.top) < SAME_PLACE;
}

export async function searchMenu(step: Step, menu: Menu, wanted: string): Promise<Found> {
  const { frame } = menu.target;
  const seen = new Set<string>();
  const look = async (): Promise<Option[]> => {
    const options = await frame.call('options');
    for (const { label } of options) seen.add(label);
    return options;
  };
  const inDrawn = async (): Promise<Found | undefined> => {
    const option = (await frame.call('dropdownIsVirtual')) ? undefined : findOption(await look(), wanted);
    return option && { option, group: option.group, partial: false };
  };
  const filterHandle = await frame.call('dropdownFilter');
  const filter = filterHandle ? await frame.call('field', filterHandle) : undefined;
  if (!filter && !(await look()).length) {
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

  try {
    let found = await inDrawn();
    // The filter may go by something other than the label, so less of it is tried, and then none.
    const typed = unescapeText(wanted);
    for (const text of filter ? new Set([typed, labelIn(typed), labelIn(typed).slice(0, 3), '']) : ['']) {
      if (found) break;
      await retype(text);
      found = (await inDrawn()) ?? (await scrollFor(step, frame, wanted, look));
    }
    const path = wanted.split(' > ');
    const last = found || path.length < 2 ? undefined : await followPath(step, menu, path);
    if (last) found = { option: last, group: path.slice(0, -1).join(' > '), partial: false };
    if (found?.option.disabled) refuse('disabled', `the option ${step.quote(found.option.label)} is disabled.`);
    return found ?? unknownOption(wanted, [...seen]);
  } catch (error) {
    // The refusal for a list that is too long has the model scroll it.
    if (!hasCode(error, 'refused') || error.reason?.kind === 'unreachable') throw error;
    if (filter) await retype(filter.value);
    await releaseMenu(step, menu);
    if (!menu.wasOpen && (await look()).length) await deliverKey(step, frame, 'Escape');
    throw error;
  } finally {
    step.passed.push(...seen);
  }
}

/** A virtual list draws only the options in view, so it is read a screen at a time from its top. */
async function scrollFor(
  step: Step,
  frame: Frame,
  wanted: string,
  look: () => Promise<Option[]>,
): Promise<Found | undefined> {
  const all: Option[] = [];
  const read = async (): Promise<void> => {
    for (const option of await look()) {
      if (all.findLast((known) => isSameOption(known, option))) continue;
      all.push({ ...option, group: option.group || (all.at(-1)?.group ?? '') });
    }
  };
  const next = async (): Promise<boolean> => {
    if (await frame.call('scrollOptions', 0.95)) return true;
    // The end of the list may fetch more of it.
    await step.settle();
    return frame.call('scrollOptions', 0.95);
  };
  await frame.call('scrollOptions', -1e6);
  let [deadline, isSeen, partial] = [Date.now() + LONGEST_SCROLL, false, false];
  for (let goesOn = true, screens = 1; ; goesOn = await next(), screens++) {
    step.signal.throwIfAborted();
    await read();
    if (!isSeen && all.some((option) => isLabelOf(option, wanted)))
      [deadline, isSeen] = [Date.now() + LONGEST_CHECK, true];
    // A name with its group or its number is one option's alone.
    if (!goesOn || (!isSeen && findOption(all, wanted))) break;
    partial = screens > LEAST_SCREENS && Date.now() > deadline;
    if (partial) break;
  }
  const known = findOption(all, wanted);
  const tooLong = `its list is too long to search in ${LONGEST_SCROLL / 1000} s. Scroll it, then click the option.`;
  if (!known) return partial ? refuse('unreachable', tooLong) : undefined;
  await frame.call('scrollOptionsTo', known.top);
  const drawn = await look();
  const alike = drawn.filter(({ label }) => label === known.label);
  const option = alike.find((each) => isSameOption(each, known)) ?? (alike.length === 1 ? alike[0] : undefined);
  if (!option) refuse('unreachable', 'its list changed while it was scrolled. Scroll it, then click the option.');
  return { option, group: known.group, partial };
}

// Clicks an option, and looks for evidence that it was taken.
import type { Option } from '../../../page/act/dropdown-methods';
import { clickOn, pointAt } from '../pointer';
import { refuse, type Step } from '../step';
import { closeMenu, type Menu, releaseMenu } from './open';
import { isSameOption } from './search';

/** Gives false if it is a command that did something, in a menu that gives no sign of a choice. */
export async function choose(step: Step, menu: Menu, option: Option): Promise<boolean> {
  const { frame } = menu.target;
  const shows = (text: string): boolean =>
    [option.label, ...option.aliases].some((name) => text.toLowerCase().includes(name.toLowerCase()));
  const find = async (): Promise<Option | undefined> => {
    const alike = (await frame.call('options')).filter(({ label }) => label === option.label);
    return alike.find((each) => isSameOption(each, option)) ?? alike.find(({ group }) => group === option.group);
  };
  const before = await frame.call('dropdownText');
  // In a list that takes several, a second click would take the option out again. Some lists call the option
  // under the cursor selected, so that alone is not enough.
  const chosen = option.selected && (option.several || shows((await frame.call('dropdownText', false)) ?? ''));
  const row = { frame, handle: option.handle };
  const read = () => step.outcome(async () => ({ text: await frame.call('dropdownText'), still: await find() }));
  let hovered = option;
  let words: number | undefined;
  const isThere = async (): Promise<boolean> => (await frame.call('location')).url === option.address;
  const leadsOn = option.address && !(await isThere());
  if (!chosen) {
    // The pointer alone may change how it looks.
    await pointAt(step, row, {});
    hovered = (await find()) ?? option;
    if (option.command) words = await frame.call('wordsSum');
    await clickOn(step, row);
  }
  let after = await read();
  // A link is chosen once the page is at its address.
  if (after && leadsOn && (await isThere())) {
    await releaseMenu(step, menu);
    return true;
  }
  // Where only a tick says what is chosen, it shows afterwards that the click took the option out.
  if (after?.still && !chosen) {
    const [showed, showsNow] = [before, after.text].map((text) => shows(text ?? ''));
    if (showed === showsNow ? after.still.ticks < hovered.ticks : showed) {
      hovered = after.still;
      await clickOn(step, { frame, handle: hovered.handle });
      after = await read();
    }
  }
  if (!after || after.text === null) return true;
  const { still } = after;
  const marked = still && (still.selected || still.look !== hovered.look || still.ticks > hovered.ticks);
  const taken = marked || after.text !== before || (shows(after.text) && (!still || option.selected));
  if (!taken && still && option.command && (option.address || words !== (await frame.call('wordsSum')))) {
    await releaseMenu(step, menu);
    return false;
  }
  // A menu's button keeps its caption, and the menu closing is all the answer there is.
  if (!taken && (still || !option.command))
    refuse('no-effect', `the option was clicked, but it still shows ${step.quote(after.text)}.`);
  if (!(await closeMenu(step, menu)) || !shows(after.text)) return true;
  const kept = await step.afterwards(() => frame.call('dropdownText'));
  if (typeof kept === 'string' && !shows(kept))
    refuse('rejected', `it went back to ${step.quote(kept)} as it closed. Open it, click the option, and confirm.`, {
      holds: kept,
    });
  return true;
}

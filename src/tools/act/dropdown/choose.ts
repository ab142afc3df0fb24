// Clicks an option, and looks for evidence that it was taken.
import type { Option } from '../../../page/act/dropdown-methods';
import { ignoring } from '../../../utils/errors';
import { clickOn, pointAt } from '../pointer';
import { refuse, type Step } from '../step';
import { levelBeside } from './levels';
import { closeMenu, type Menu, openMenu, releaseMenu } from './open';
import { isSameOption } from './search';

/**
 * `clicked` is a command that did something, in a menu that gives no sign of a choice. `ticked` shows only in its list,
 * which has a button that may have to confirm it.
 */
export type Evidence = 'chosen' | 'clicked' | 'ticked';

export async function choose(step: Step, menu: Menu, option: Option): Promise<Evidence> {
  const { frame } = menu.target;
  const shows = (text: string): boolean =>
    [option.label, ...option.aliases].some((name) => text.toLowerCase().includes(name.toLowerCase()));
  const find = async (): Promise<Option | undefined> => {
    const alike = (await frame.call('options')).filter(({ label }) => label === option.label);
    return alike.find((each) => isSameOption(each, option)) ?? alike.find(({ group }) => group === option.group);
  };
  const before = await frame.call('dropdownText');
  const listed = await frame.call('options');
  // In a list that takes several, a second click would take the option out again. Some lists call the option
  // under the cursor selected, so that alone is not enough.
  const chosen = option.selected && (option.several || shows((await frame.call('dropdownText', false)) ?? ''));
  const row = { frame, handle: option.handle };
  const read = () => step.outcome(async () => ({ text: await frame.call('dropdownText'), still: await find() }));
  const hasButton = await frame.call('dropdownHasButton');
  let hovered = option;
  let words: number | undefined;
  const isThere = async (): Promise<boolean> => (await frame.call('location')).url === option.address;
  const leadsOn = option.address && !(await isThere());
  if (!chosen) {
    // The pointer alone may change how it looks.
    await pointAt(step, row, {});
    hovered = (await find()) ?? option;
    if (option.command || hasButton) words = await frame.call('wordsSum');
    await clickOn(step, row);
  }
  let after = await read();
  // A link is chosen once the page is at its address.
  if (after && leadsOn && (await isThere())) {
    await releaseMenu(step, menu);
    return 'chosen';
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
  if (!after || after.text === null) return 'chosen';
  const { still, text } = after;
  if ((still ?? option).branches && !shows(text)) await refuseBranch(step, menu, option, listed);
  const marked = still && (still.selected || still.look !== hovered.look || still.ticks > hovered.ticks);
  // Its text may also change to another option that the page chose instead.
  const showsOther =
    !option.command && !shows(text) && listed.some((each) => names(text, each, option) && !names(before, each, option));
  const taken = marked || (text !== before && !showsOther) || (shows(text) && (!still || option.selected));
  if (!taken && still && option.command && (option.address || words !== (await frame.call('wordsSum')))) {
    await releaseMenu(step, menu);
    return 'clicked';
  }
  // A menu's button keeps its caption, and the menu closing is all the answer there is.
  if (!taken && (still || !option.command))
    refuse('no-effect', `the option was clicked, but it ${text === before ? 'still ' : ''}shows ${step.quote(text)}.`);
  if (!(await closeMenu(step, menu))) return 'chosen';
  const kept = await step.afterwards(() => frame.call('dropdownText'));
  if (!shows(text))
    return marked && !chosen && hasButton && kept === before ? checkTick(step, menu, still, find, words) : 'chosen';
  if (typeof kept === 'string' && !shows(kept))
    refuse('rejected', `it went back to ${step.quote(kept)} as it closed. Open it, click the option, and confirm.`, {
      holds: kept,
    });
  return 'chosen';
}

/** Whether a text names another option. A short form of the `wanted` one may hold that one's words, or a number. */
function names(text: string | null, { label }: Option, wanted: Option): boolean {
  return (
    text === label || (/\p{L}/u.test(label) && !wanted.label.includes(label) && ` ${text} `.includes(` ${label} `))
  );
}

/** A list may forget a tick as it closes, which shows only when it is opened again. `words` are from before the tick. */
async function checkTick(
  step: Step,
  { target }: Menu,
  ticked: Option,
  find: () => Promise<Option | undefined>,
  words: number | undefined,
): Promise<Evidence> {
  const { frame } = target;
  const menu = await openMenu(step, target);
  const now = await find();
  const isLost = now && (now.ticks < ticked.ticks || (ticked.selected && !now.selected));
  const hadEffect = words !== (await frame.call('wordsSum'));
  // One that acts at once may open with no ticks, and a second click would act again.
  if (isLost && !hadEffect) {
    await clickOn(step, { frame, handle: now.handle });
    refuse('rejected', 'it is ticked, but is lost when the list closes. That is open: click its button that confirms.');
  }
  await closeMenu(step, menu);
  return isLost ? 'clicked' : hadEffect ? 'chosen' : 'ticked';
}

/** An option that has only opened the next level looks chosen too. */
async function refuseBranch(step: Step, menu: Menu, option: Option, listed: Option[]): Promise<void> {
  const place = listed.findIndex((each) => isSameOption(each, option) && each.left === option.left);
  const earlier = listed.slice(0, Math.max(0, place));
  const level = levelBeside(option, await menu.target.frame.call('options'), earlier).map(({ label }) => label);
  if (!level.length) return;
  step.passed.push(...level);
  await closeMenu(step, menu).catch(ignoring('refused'));
  refuse('no-option', `${step.quote(option.label)} only opens more options. Give the whole path.`, {
    options: level.slice(0, 20).map((label) => `${option.label} > ${label}`),
  });
}

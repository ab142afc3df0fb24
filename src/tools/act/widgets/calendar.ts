// Picks a day in the calendar that a field opens. What each of its arrows does is learnt by pressing it.
import type { Frame } from '../../../drivers/types';
import type { Calendar } from '../../../page/act/calendar';
import type { ResolvedElement } from '../../../session/session';
import { formatName } from '../../../snapshot/format';
import { type DateStyle, datesIn } from '../../../utils/dates';
import { PagehandError } from '../../../utils/errors';
import { NOT_READ_BACK } from '../arrival';
import { clickOn } from '../pointer';
import type { Field } from '../special-fields';
import { refuse, type Step } from '../step';

const LONGEST_SEARCH = 30_000;
/** How many frames a calendar has to answer an arrow. */
const PATIENCE = 20;
/** An ISO date, or two with anything short between them. */
export const DAY_OR_RANGE = /^(\d{4}-\d\d-\d\d)(?:\D{1,7}(\d{4}-\d\d-\d\d))?$/;
const AWAITED = 'a button that confirms it, or for a second day: a range is filled as "2031-11-23 to 2031-11-30"';

export async function pickDate(step: Step, target: ResolvedElement, field: Field, value: string): Promise<string> {
  const { frame } = target;
  const dates = datesOf(value);
  const isRange = dates.length > 1;
  const read = (): Promise<string | undefined> =>
    step.outcome(async () => frame.call('shownValue', await step.follow({ frame, handle: field.handle }), isRange));
  const isOpen = async (): Promise<boolean> =>
    Boolean(await step.afterwards(() => frame.call('calendar', field.handle, 0, 0)));
  const leave = async (): Promise<void> => {
    await step.deliver(() => frame.call('watchDropdown', field.handle).then(() => frame.call('leaveDropdown')));
    await step.settle();
  };
  await frame.call('touch', target.handle, true);
  // An open calendar may have a first day already.
  if (isRange && (await frame.call('ignoreCalendars', field.handle)) && (await isOpen())) await leave();
  const { language } = await clickDays(step, target, field, dates);
  const holds = (text: string): boolean => showsDates(text, dates, { hint: field.hint, language });
  let now = await read();
  if (now !== undefined && !holds(now)) {
    const takesOne = isRange && showsDates(now, dates.slice(1), { hint: field.hint, language });
    const why = takesOne
      ? 'Its calendar takes one day. Fill each end by itself.'
      : `The day may be closed, or the calendar may wait for ${isRange ? 'a button' : AWAITED}.`;
    refuse('rejected', `the day was clicked, and it holds ${now ? step.quote(now) : 'nothing'}. ${why}`, {
      holds: now,
    });
  }
  // While its calendar is open, a field may show a day that it has not taken.
  if (now !== undefined && (await isOpen())) {
    const next = await frame.call('field', (await frame.call('focused')).handle);
    if (!isRange && next.kind === 'text' && next.readOnly && !(await frame.call('hasFocus', field.handle)))
      return `; it now holds ${step.quote(now)}, and its calendar waits for the other end`;
    now = await leave().then(read);
    if (now !== undefined && !holds(now)) {
      await clickDays(step, target, field, dates);
      const what = isRange ? 'a button that confirms them' : AWAITED;
      refuse('rejected', `it is picked, but is lost when the calendar closes. That is open, and waits for ${what}.`);
    }
  }
  if (now === undefined) return NOT_READ_BACK;
  return now === value ? '' : `; it now holds ${step.quote(now)}`;
}

/** A calendar with no field has only the look of its day to show that it took it, which cannot prove a range. */
export async function pickInCalendar(
  step: Step,
  target: ResolvedElement,
  field: Field,
  value: string,
): Promise<string> {
  await target.frame.call('touch', target.handle, true);
  const { before, look } = await clickDays(step, target, field, datesOf(value), true);
  const now = (await step.outcome(look))?.day;
  if (!now) return NOT_READ_BACK;
  if (now.look === before)
    refuse('no-effect', 'the day was clicked, and looks as before. It may be closed, or have been chosen already.');
  return '';
}

function datesOf(value: string): string[] {
  const dates = (DAY_OR_RANGE.exec(value) ?? []).slice(1).filter(Boolean);
  for (const date of dates)
    if (!datesIn(date).length) throw new PagehandError('input', `there is no such day as ${date}.`);
  if (String(dates) !== String(dates.toSorted()))
    throw new PagehandError('input', 'a range begins with its earlier day.');
  return dates;
}

/** One day may also be an end of a range, or be added to another. */
function showsDates(text: string, [first = '', last]: string[], style: DateStyle): boolean {
  // Some leave the year out.
  const shows = (part: string, date: string): boolean =>
    [part, `${part} ${date.slice(0, 4)}`].some((each) => datesIn(each, style).includes(date));
  const pairs = [...text.matchAll(/\D/g)].map(({ index }) => [text.slice(0, index), text.slice(index)] as const);
  if (last && last !== first) return pairs.some(([start, end]) => shows(start, first) && shows(end, last));
  const days = pairs.map((pair) => pair.map((part) => datesIn(part, style)));
  return shows(text, first) || days.some((pair) => pair.every(({ length }) => length) && pair.flat().includes(first));
}

/** The last day that was clicked. */
interface Clicked {
  language: string;
  /** Its look before the click, and the way to read its calendar again. */
  before: string;
  look: () => Promise<Calendar | null>;
}

async function clickDays(
  step: Step,
  target: ResolvedElement,
  field: Field,
  dates: string[],
  isOpen = false,
): Promise<Clicked> {
  const { frame } = target;
  let clicked: Clicked | undefined;
  for (const date of dates) {
    const [year = 0, month = 0, day = 0] = date.split('-').map(Number);
    const wanted = year * 12 + month - 1;
    const look = async (): Promise<Calendar | null> => {
      const shown = await frame.call('calendar', field.handle, wanted, day);
      step.passed.push(...(shown?.texts ?? []));
      return shown;
    };
    let calendar = clicked || isOpen ? await step.outcome(look) : await open(step, target, field, look);
    if (!calendar && !clicked) refuse('read-only', 'its month and year could not be read. Click the day.');
    if (!calendar)
      refuse(
        'rejected',
        `its calendar closed on ${dates[0]}, so it takes one day, and may now hold that. Fill each end by itself.`,
      );
    if (Math.abs(wanted - calendar.month) > 12 && (await frame.call('setCalendarYear', year)))
      calendar = (await step.outcome(look)) ?? calendar;
    const cell = await turnTo(step, frame, calendar, wanted, look);
    if (cell.disabled) refuse('disabled', `${date} is disabled in its calendar.`);
    await clickOn(step, { frame, handle: cell.handle });
    clicked = { language: calendar.language, before: cell.look, look };
  }
  return clicked as Clicked;
}

/** By a click on the field, or else on the button beside it. */
async function open(
  step: Step,
  target: ResolvedElement,
  field: Field,
  look: () => Promise<Calendar | null>,
): Promise<Calendar> {
  const { frame } = target;
  const wasShown = await frame.call('ignoreCalendars', field.handle);
  const opener = await frame.call('calendarOpener', field.handle);
  const button = opener && { frame, handle: opener.handle };
  const isSafe = opener?.marked || (opener?.used && wasShown);
  // The first click closes one that was open. A button might do something else, and is not pressed twice on a guess.
  const presses = button && isSafe ? (wasShown ? [button, button] : [button]) : [];
  for (const each of [target, target, ...presses]) {
    await clickOn(step, each);
    const calendar = await step.outcome(look);
    if (calendar) return calendar;
  }
  const name = button && (await step.afterwards(() => step.session.describe(button)));
  const beside = name ? formatName(name) : 'The button beside it';
  const pressed = presses.length ? ` ${beside} was pressed too${wasShown ? ', twice,' : ''} and showed none.` : '';
  const next =
    name && !isSafe
      ? `If ${beside} opens one, click that, and fill this again.`
      : 'If one opens in another way, click through it.';
  return refuse(
    'read-only',
    `it is read-only, and a click on it showed no calendar that could be read.${pressed} ${next}`,
  );
}

async function turnTo(
  step: Step,
  frame: Frame,
  first: Calendar,
  wanted: number,
  look: () => Promise<Calendar | null>,
): Promise<NonNullable<Calendar['day']>> {
  /** By how many months the arrow in each place moves it. */
  const moves = new Map<string, number>();
  let calendar = first;
  for (const deadline = Date.now() + LONGEST_SEARCH; !calendar.day; ) {
    const { month, arrows } = calendar;
    const left = wanted - month;
    const missBy = ({ place }: { place: string }): number => Math.abs(left - (moves.get(place) ?? 0));
    const [best] = arrows.filter((arrow) => missBy(arrow) < Math.abs(left)).sort((a, b) => missBy(a) - missBy(b));
    const untried = arrows.filter(({ place }) => !moves.has(place)).sort((a, b) => (b.forward - a.forward) * left);
    const promising = untried.find(({ forward }) => forward * left > 0);
    const arrow = best ? (missBy(best) > 12 && promising) || best : untried[0];
    if (!arrow || Date.now() > deadline) {
      const reached = `${Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, '0')}`;
      const why = arrow ? `in ${LONGEST_SEARCH / 1000} s. Fill it again to go on` : 'and goes no further';
      refuse('rejected', `its calendar got to ${reached} ${why}.`);
    }
    await clickOn(step, { frame, handle: arrow.handle });
    let next = await look();
    for (let frames = 0; frames < PATIENCE && (next?.month ?? month) === month; frames++)
      next = await frame.call('pause').then(look);
    // It was no arrow, but the switch to a list of years.
    next ??= await clickOn(step, { frame, handle: arrow.handle }).then(() =>
      step.outcome(look).then((again) => again ?? null),
    );
    if (!next) refuse('no-effect', 'its calendar closed on the way to that month. Open it, and click through it.');
    moves.set(arrow.place, next.month - month);
    calendar = next;
  }
  return calendar.day;
}

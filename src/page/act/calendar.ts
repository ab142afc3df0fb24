// Reads a calendar by what all have: the numbers from 1 to 28 or more, with a month, a year and arrows above them.

import { squeeze } from '../../snapshot/format';
import { datesIn } from '../../utils/dates';
import { languageOfCalendar, monthIn } from '../../utils/months';
import type { PageContext } from '../api';
import { boxOf, centre } from '../dom/geometry';
import { dom } from '../dom/native';
import {
  ancestry,
  descendants,
  elementOf,
  findAll,
  isDisabled,
  isField,
  isRendered,
  isTag,
  isText,
  isWithin,
  styleOf,
} from '../dom/tree';
import { withoutPassing } from '../read/styling';
import { openerOf } from './calendar-opener';
import { chooseNative, languageOf, setValue } from './fields';

/** A month is counted from January of the year 0. */
export interface Calendar {
  texts: string[];
  month: number;
  language: string;
  /** If the month that was asked for is shown. */
  day?: { handle: number; disabled: boolean; look: string } | undefined;
  /** `forward` is a guess, positive if it seems to lead on. */
  arrows: { handle: number; place: string; forward: number }[];
}

interface Month {
  days: HTMLElement[];
  month: number;
  language: string;
  /** Holds the days and their heading. */
  root: HTMLElement;
}

const YEAR = /(?<!\d)[12]\d{3}(?!\d)/;
const LARGEST_ARROW = 90;
/** Enough for three months with their headings. */
const MOST_TEXTS = 180;

function shownTexts(root: HTMLElement): Text[] {
  return [...descendants(root)].filter(
    (node): node is Text => isText(node) && /\S/.test(node.data) && isShown(elementOf(node)),
  );
}

function isShown(element: HTMLElement): boolean {
  return isRendered(element) && boxOf(element).width > 1;
}

/** The days of the months before and after, and the numbers of weeks, are no part of a run. */
function runsOfDays(root: HTMLElement): HTMLElement[][] {
  const runs: HTMLElement[][] = [];
  const open = new Map<number, HTMLElement[]>();
  for (const node of descendants(root)) {
    if (!isText(node) || !/^\s*\d\d?\s*$/.test(node.data) || !isShown(elementOf(node))) continue;
    const depth = ancestry(node).length;
    const run = open.get(depth);
    if (Number(node.data) === 1) open.set(depth, runs[runs.push([elementOf(node)]) - 1] as HTMLElement[]);
    else if (run && Number(node.data) === run.length + 1) run.push(elementOf(node));
  }
  return runs.filter((days) => days.length >= 28 && days.length <= 31);
}

/** What is written above the days, with what its lists and fields are set to. */
function headingOf(root: HTMLElement, days: HTMLElement[]): string[] {
  const top = boxOf(days[0] as HTMLElement).y;
  const fields = findAll(root, 'select, input').filter(isShown) as (HTMLSelectElement | HTMLInputElement)[];
  return [...shownTexts(root), ...fields]
    .filter((each) => centre(boxOf(each)).y < top)
    .map((each) =>
      isText(each) ? each.data : isTag(each, 'select') ? (each.selectedOptions[0]?.label ?? '') : each.value,
    );
}

function monthOf(days: HTMLElement[], field: HTMLElement): Month | undefined {
  // The 20th cannot be taken for a month.
  const labels = ancestry(days[19] as HTMLElement)
    .slice(0, 3)
    .flatMap(({ attributes }) => [...attributes]);
  const around = ancestry(days[0] as HTMLElement).filter((each) => isWithin(days.at(-1) as HTMLElement, each));
  for (const root of around.slice(0, 8)) {
    const texts = headingOf(root, days);
    const at = texts.findIndex((text) => YEAR.test(text));
    if (at < 0) continue;
    // Further off are the weekdays, which may look like months.
    const near = [at, at - 1, at + 1, at - 2, at + 2].map((index) => texts[index]?.replace(YEAR, ' ') ?? '');
    const language = languageOfCalendar(near.slice(0, 3).join(' '), texts.join(' '), languageOf(field));
    const dated = labels
      .flatMap(({ value }) => (YEAR.test(value) ? datesIn(value, { language }) : []))
      .find((date) => date.endsWith('-20'));
    const [year, month] = dated?.split('-').map(Number) ?? [
      Number(YEAR.exec(texts[at] as string)),
      near.map((text) => monthIn(text, language) || Number(/\d+/.exec(text))).find((each) => each > 0 && each < 13),
    ];
    if (year && month) return { days, root, language, month: year * 12 + month - 1 };
  }
  return undefined;
}

/** Changes when the day is chosen, and not with the pointer or the focus. */
function lookOf(day: HTMLElement): string {
  const own = ancestry(day).filter(
    (each, level) => level < 3 && dom(each).textContent.trim() === day.textContent.trim(),
  );
  const marks = ['aria-selected', 'aria-pressed', 'aria-checked', 'aria-label', 'data-selected'];
  return own
    .map((each) => [
      withoutPassing(dom(each).getAttribute('class') ?? ''),
      marks.map((name) => dom(each).getAttribute(name)),
    ])
    .join();
}

/** The small controls above the days that name no month or year. */
function arrowsOf({ root, days, language }: Month, field: HTMLElement): HTMLElement[] {
  const top = boxOf(days[0] as HTMLElement).y;
  const isControl = (each: HTMLElement): boolean =>
    dom(each).matches('a, button, [role=button]') || styleOf(each).cursor === 'pointer';
  const isArrow = (each: HTMLElement): boolean => {
    const { y, width, height } = boxOf(each);
    const text = dom(each).textContent ?? '';
    const namesDate = /\d/.test(text) || monthIn(text, language) > 0 || dom(each).matches('select, input');
    return (
      y + height <= top + 2 &&
      Math.max(width, height) < LARGEST_ARROW &&
      !namesDate &&
      isShown(each) &&
      isControl(each) &&
      !isDisabled(each)
    );
  };
  // With several months side by side, the arrows belong to what holds them all.
  const found = ancestry(root)
    .slice(0, 3)
    .filter((each) => each === root || !isWithin(field, each))
    .map((each) => findAll(each, '*').filter(isArrow))
    .map((all) => all.filter((each) => !all.some((outer) => outer !== each && outer.contains(each))));
  return found.find(({ length }) => length > 1 && length % 2 === 0) ?? found.at(-1) ?? [];
}

export function calendarMethods({ win, registry, node }: PageContext) {
  let others = new Set<HTMLElement>();
  /** The days that showed before the field was clicked, until its calendar is found. */
  let earlier: HTMLElement[] = [];
  let latest: Month | undefined;
  const runs = (): HTMLElement[][] => runsOfDays(dom(win.document).documentElement);
  const distance = (field: HTMLElement, days: HTMLElement[]): number => {
    const [from, to] = [centre(boxOf(field)), centre(boxOf(days[14] as HTMLElement))];
    return Math.hypot(from.x - to.x, from.y - to.y);
  };
  return {
    /** Notes the calendars that show already and are too far off to be this field's. Says whether any shows. */
    ignoreCalendars(handle: number): boolean {
      const shown = runs();
      others = new Set(shown.flatMap((days) => (distance(elementOf(node(handle)), days) > 320 ? days : [])));
      earlier = shown.flat();
      return shown.length > 0;
    },
    /** Whether the element is itself a calendar. Any other is then ignored. */
    isCalendar(handle: number): boolean {
      const element = elementOf(node(handle));
      if (shownTexts(element).length > MOST_TEXTS || !runsOfDays(element).length) return false;
      others = new Set(runs().flatMap((days) => days.filter((day) => !isWithin(day, element))));
      earlier = [];
      return true;
    },
    /** The button beside the field. `marked` says that it is a calendar's, and `used` that an action has pressed it. */
    calendarOpener(handle: number): { handle: number; marked: boolean; used: boolean } | null {
      const opener = openerOf(elementOf(node(handle)));
      if (!opener) return null;
      const { button, marked } = opener;
      return { handle: registry.hold(button), marked, used: Boolean(registry.entryOf(button)?.touched) };
    },
    calendar(handle: number, wanted: number, day: number): Calendar | null {
      const field = elementOf(node(handle));
      const shown = runs();
      // One that the click has opened is the field's, however near another is.
      if (shown.some(([first]) => !earlier.includes(first as HTMLElement)))
        for (const each of earlier) others.add(each);
      const months = shown
        .filter(([first]) => !others.has(first as HTMLElement))
        .sort((a, b) => distance(field, a) - distance(field, b))
        .flatMap((days) => monthOf(days, field) ?? []);
      [latest] = months;
      if (!latest) return null;
      earlier = [];
      const cell = months.find(({ month }) => month === wanted)?.days[day - 1];
      const closed =
        cell && (isDisabled(cell) || styleOf(cell).cursor === 'not-allowed' || styleOf(cell).pointerEvents === 'none');
      const middle = centre(boxOf(latest.root)).x;
      const arrows = [...new Set(months.flatMap((month) => arrowsOf(month, field)))].map((arrow) => {
        const words = `${arrow.ariaLabel} ${arrow.title} ${arrow.getAttribute('class')}`;
        const side = Math.sign(centre(boxOf(arrow)).x - middle) * (styleOf(arrow).direction === 'rtl' ? -1 : 1);
        // Arrows are drawn anew with each month.
        const place = `${side} ${Math.round((centre(boxOf(arrow)).x - middle) / 12)} ${Math.round((boxOf(arrow).y - boxOf((latest as Month).root).y) / 8)}`;
        return {
          handle: registry.hold(arrow),
          place,
          forward: /next/i.test(words) ? 2 : /prev/i.test(words) ? -2 : side,
        };
      });
      return {
        texts: months
          .flatMap(({ root }) => [...shownTexts(root), ...findAll(root, 'option')])
          .map(({ textContent }) => squeeze(textContent ?? '')),
        month: latest.month,
        language: latest.language,
        day: cell && { handle: registry.hold(cell), disabled: Boolean(closed), look: lookOf(cell) },
        arrows,
      };
    },
    /** Where the year is a list or a field. False if it is not. */
    setCalendarYear(year: number): boolean {
      const fields = latest ? (findAll(latest.root, 'select, input') as (HTMLSelectElement | HTMLInputElement)[]) : [];
      const field = fields.find((each) => isShown(each) && /^\d{4}$/.test(each.value));
      if (!field) return false;
      if (!isTag(field, 'select')) {
        const isSet = !field.readOnly && setValue(field, String(year));
        return (
          isSet && dom(field).dispatchEvent(new win.KeyboardEvent('keyup', { key: String(year % 10), bubbles: true }))
        );
      }
      const gaps = [...field.options].map(({ label }) => Math.abs(Number.parseInt(label, 10) - year) || 0);
      chooseNative(field, gaps.indexOf(Math.min(...gaps)));
      return true;
    },
    /** A range may have a field for each end. */
    shownValue(handle: number, ofRange: boolean): string {
      const field = elementOf(node(handle));
      if (isField(field)) {
        const around =
          ofRange && datesIn(field.value, { language: latest?.language }).length ? ancestry(field).slice(1, 3) : [];
        const ends = around.map((each) => findAll(each, 'input').filter(isShown)).find(({ length }) => length === 2);
        return (ends ?? [field]).flatMap((each) => (isField(each) ? each.value : [])).join(' – ');
      }
      const texts = shownTexts(field).map(({ data }) => data);
      return squeeze(texts.join(' '));
    },
  };
}

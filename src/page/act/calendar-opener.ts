import { boxOf, intersection } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, findAll, isDisabled, isRendered, isTag, isWithin, styleOf } from '../dom/tree';
import { POPUP } from './fields';

const FARTHEST = 48;
/** Sought in its attributes, where classes, icons and handlers have English names in any language. */
const CALENDAR = /[ck]alend|picker|\b(date|cal)\b|[📅📆🗓]/iu;
/** Also the name of an icon, which a font draws. */
const CALENDAR_ALONE = /^([ck]alend\p{L}*(_today|_month)?|date_range)$/iu;
const CLEARS = /clear|remove|delete|reset|close(?!d)|trash/i;
const COMMAND = /\b(add|update|save|submit|export|download|sync|subscribe)\b/i;

/** "Update date" and "Add to calendar" speak of one, and open none. */
function opensCalendar(button: HTMLElement): boolean {
  const parts = [button, ...findAll(button, '*')];
  const text = (isTag(button, 'input') ? button.value : (dom(button).textContent ?? '')).trim();
  const names = parts.flatMap((part) => ['aria-label', 'title', 'alt'].map((name) => dom(part).getAttribute(name)));
  const attributes = parts
    .flatMap((part) => [...dom(part).attributes])
    .map(({ name, value }) => (name === 'd' ? '' : `${name} ${value.slice(0, 200)}`));
  const markup = [text, ...attributes].join(' ');
  if (CLEARS.test(markup)) return false;
  if (/picker.?(trigger|toggle)/i.test(dom(button).getAttribute('class') ?? '')) return true;
  if (COMMAND.test([text, ...names].join(' '))) return false;
  if (parts.some((part) => dom(part).matches(POPUP))) return true;
  return /\p{L}/u.test(text) ? CALENDAR_ALONE.test(text) : CALENDAR.test(markup);
}

/** The control that adjoins a date field. Pressing one to find out could delete a row, so it must be `marked` too. */
export function openerOf(field: HTMLElement): { button: HTMLElement; marked: boolean } | undefined {
  const box = boxOf(field);
  const reach = { ...box, x: box.x - FARTHEST, width: box.width + 2 * FARTHEST };
  const isControl = (each: HTMLElement): boolean =>
    dom(each).matches('button, a, img, [role=button], [onclick], [type=button], [type=image]') ||
    styleOf(each).cursor === 'pointer';
  const all = findAll(ancestry(field).slice(0, 4).at(-1) as HTMLElement, '*').filter(
    (each) =>
      intersection(boxOf(each), reach) &&
      !isWithin(field, each) &&
      isControl(each) &&
      isRendered(each) &&
      !isDisabled(each),
  );
  // One before the field may belong to the field before that.
  const isAfter = (each: HTMLElement): number => Number(Boolean(dom(field).compareDocumentPosition(each) & 4));
  const kinship = (each: HTMLElement): number => ancestry(field).findIndex((around) => isWithin(each, around));
  const buttons = all
    .filter((each) => !all.some((outer) => outer !== each && isWithin(each, outer)))
    .sort((a, b) => kinship(a) - kinship(b) || isAfter(b) - isAfter(a));
  const marked = buttons.find(opensCalendar);
  const button = marked ?? buttons[0];
  return button && { button, marked: Boolean(marked) };
}

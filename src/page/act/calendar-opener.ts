import { boxOf, intersection } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, findAll, isDisabled, isRendered, isWithin, styleOf } from '../dom/tree';

const FARTHEST = 48;
/** Sought in its markup, where classes, icons and handlers have English names in any language. */
const CALENDAR = /[ck]alend|picker|\b(date|cal)\b|[📅📆🗓]|aria-haspopup="(dialog|grid|true)/iu;
const CLEARS = /clear|remove|delete|reset|close|trash/i;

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
  const marked = buttons.find((each) => {
    const markup = dom(each)
      .outerHTML.replace(/ d="[^"]*"/g, '')
      .slice(0, 2000);
    return CALENDAR.test(markup) && !CLEARS.test(markup.replace(/="closed"/g, ''));
  });
  const button = marked ?? buttons[0];
  return button && { button, marked: Boolean(marked) };
}

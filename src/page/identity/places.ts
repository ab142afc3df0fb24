// Controls that are known by their place: a calendar draws its arrows anew at each turn, and a toolbar its buttons.
import { dom } from '../dom/native';

const DIRECTION = /(?<![a-z])(prev(ious)?|next)(?![a-z])/i;
const ARROW = /^[‹›«»<>◀▶◄►❮❯]+$/;

function isArrow(element: Element, name: string): boolean {
  const own = dom(element);
  const marks = `${own.getAttribute('class')} ${own.getAttribute('rel')}`;
  return name.length < 30 && (ARROW.test(name) || DIRECTION.test(name) || DIRECTION.test(marks));
}

/** For a control that only turns pages, a selector of its place in the tree, which stands in for an id. */
export function stepperPlace(element: Element, role: string, name: string): string {
  if (!/^(link|button|clickable)$/.test(role) || !isArrow(element, name)) return '';
  // A lone "Next" sends a step of a form, and "Approve and next" does more than turn a page.
  if (name.split(' ').length > 2 || dom(element).matches('form [type=submit], form button:not([type=button])'))
    return '';
  return placeOf(element);
}

const toolbars = new WeakMap<Element, number>();
let counted = 0;

/** The same for a button of a toolbar. One that is itself drawn anew may be another thing's, so each has a number. */
export function toolbarPlace(element: Element, role: string): string {
  const toolbar = role === 'button' && dom(element).closest('[role=toolbar]');
  if (!toolbar) return '';
  if (!toolbars.has(toolbar)) toolbars.set(toolbar, ++counted);
  return `${placeOf(element)}/*${toolbars.get(toolbar)}*/`;
}

function placeOf(element: Element): string {
  let place = '';
  let each = element;
  for (let parent = dom(each).parentElement; parent && !dom(each).id; parent = dom(each).parentElement) {
    place = `>:nth-child(${[...dom(parent).children].indexOf(each) + 1})${place}`;
    each = parent;
  }
  return (dom(each).id ? `#${CSS.escape(dom(each).id)}` : ':root') + place;
}

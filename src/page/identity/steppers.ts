// A calendar draws itself anew at each turn of the page, and its arrows with it.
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
  let place = '';
  let each = element;
  for (let parent = dom(each).parentElement; parent && !dom(each).id; parent = dom(each).parentElement) {
    place = `>:nth-child(${[...dom(parent).children].indexOf(each) + 1})${place}`;
    each = parent;
  }
  return (dom(each).id ? `#${CSS.escape(dom(each).id)}` : ':root') + place;
}

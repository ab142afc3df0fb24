// The classes and attributes that may stand for an element's state.
import { STATE_DATA } from '../../utils/state-marks';
import { dom } from '../dom/native';

const PASSING = /:|hover|focus|ripple|=false|(?<![a-z])(?:odd|even|alt|first|last|strip(?:ed?)?)(?![a-z])/;
/** A word or two, such as `unread`, and no framework's mark of scope. */
const FLAG = /^(?!class)(data-)?[a-z]{2,}(-[a-z]+)?$/;

/** What may set an element's style apart from its like: its classes, its own colours, a state in an attribute. */
export function stylingOf(element: Element, tag: string, classes: string, attributes: string[]): string {
  let styling = classes;
  const isCustom = tag.includes('-');
  for (const name of attributes) {
    if (name === 'style') {
      const paints = dom(element)
        .getAttribute(name)
        ?.match(/(?:color|background|weight|opacity|border|fill)[^;]*/g);
      if (paints) styling += ` ${paints.join().replace(/[\s:]/g, '')}`;
    } else if (name === 'fill' || (name[0] === 'd' && STATE_DATA.test(name)))
      styling += ` ${name}=${dom(element).getAttribute(name)}`;
    else if ((isCustom || name.startsWith('data-')) && FLAG.test(name) && isSet(dom(element).getAttribute(name)))
      styling += ` ${name}`;
  }
  return styling;
}

/** A tag that makes all of a cell bold does what a class would. Elsewhere it is typography. */
export function stylingOfTag(element: Element, tag: string): string {
  const isBold = (tag === 'b' || tag === 'strong') && element.matches('td > *, td > a > *');
  return isBold && element.closest('td')?.textContent.trim() === element.textContent.trim() ? 'bold' : '';
}

function isSet(value: string | null): boolean {
  return value === '' || value === 'true';
}

const steadied = new Map<string, string>();

/** Classes without those that come and go with the pointer, or only count places. */
export function withoutPassing(classes: string): string {
  let steady = steadied.get(classes);
  if (steady === undefined) {
    const names = classes
      .replace(/([a-z])([A-Z])/g, '$1-$2')
      .toLowerCase()
      .split(/\s+/);
    steady = names.filter((name) => name && !PASSING.test(name)).join(' ');
    if (steadied.size > 5000) steadied.clear();
    steadied.set(classes, steady);
  }
  return steady;
}

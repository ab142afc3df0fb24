// The classes and attributes that may stand for an element's state.
import { dom } from '../dom/native';

const PASSING = /:|hover|focus|ripple|=false|(?<![a-z])(?:odd|even|alt|first|last|strip(?:ed?)?)(?![a-z])/;
const STATE_DATA = /^data-(state|status|active|selected|checked|current|on)$/;

/** What may set an element's style apart from its like: its classes, its own colours, a state in a data attribute. */
export function stylingOf(element: Element, classes: string, attributes: string[]): string {
  let styling = classes;
  for (const name of attributes) {
    if (name === 'style') {
      const paints = dom(element)
        .getAttribute(name)
        ?.match(/(?:color|background|weight|opacity|border|fill)[^;]*/g);
      if (paints) styling += ` ${paints.join().replace(/[\s:]/g, '')}`;
    } else if (name[0] === 'd' && STATE_DATA.test(name)) styling += ` ${name}=${dom(element).getAttribute(name)}`;
  }
  return styling;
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

// The items that a field makes of its text, and shows beside itself.
import { squeeze } from '../../snapshot/format';
import { ancestry, closest, descendants, elementOf, isRendered, isText, styleOf } from '../dom/tree';
import { isPainted } from '../read/colours';

/** How many levels above the field its tags may begin. */
const REACH = 5;

const bare = (text: string): string => squeeze(text).replace(/^[#@]|\s*[×✕✖⨯]$/g, '');

/** How many tags near the field have each of these texts. */
export function countTags(field: HTMLElement, texts: string[]): number[] {
  const around = ancestry(field).slice(0, REACH + 1);
  const shown = textsIn(around.at(-1) as HTMLElement);
  return texts.map((text) => shown.filter((node) => bare(node.data) === bare(text) && hasOwnBox(node)).length);
}

function textsIn(root: HTMLElement): Text[] {
  return [...descendants(root)].filter(isText);
}

function isButton(text: Text): boolean {
  return Boolean(closest(text, 'button, [role=button], a, svg, i')) || styleOf(elementOf(text)).cursor === 'pointer';
}

/** A tag has a box to itself and its button. A complaint that quotes the text has other words in it. */
function hasOwnBox(text: Text): boolean {
  if (!isRendered(elementOf(text)) || closest(text, '[role=alert]')) return false;
  const box = ancestry(text).find((each) => {
    const { display, backgroundColor } = styleOf(each);
    return display !== 'inline' || isPainted(backgroundColor);
  });
  const isOtherWord = (node: Text): boolean => node !== text && /\p{L}{2}/u.test(node.data) && !isButton(node);
  return box !== undefined && !textsIn(box).some(isOtherWord);
}

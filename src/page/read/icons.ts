// Names for what shows no words: an icon, a swatch, a status light.
import { dom } from '../dom/native';
import { isTag, styleOf } from '../dom/tree';
import { iconInClasses, isName } from './class-names';
import { colourName, isPainted } from './colours';
import { pseudoStylesOf } from './generated';
import { rulesNaming } from './rules';

const FILE = /\/([a-zA-Z][a-zA-Z_-]{2,24}?(?:[_-][a-z]+)*)(?:[_.@-][\w.@-]*\d[\w.@-]*|\d*)\.\w{3,4}(?:$|[?#"])/;

/** What an element's own picture shows, as far as its symbol, its classes or its file tell. */
export function iconName(element: Element): string {
  const own = dom(element);
  const symbol = own.localName === 'use' && (element as SVGUseElement).href.baseVal.split('#')[1];
  if (symbol) return symbol.replace(/^(svg|icon|i)[_-]/, '').slice(0, 30);
  const given =
    own.getAttribute('data-icon') ||
    /^(\w+)Icon$/.exec(own.getAttribute('data-testid') ?? '')?.[1] ||
    (own.localName.endsWith('-icon') && (own.getAttribute('name') || own.getAttribute('icon')));
  // The name may begin with its set.
  if (given) return given.replace(/.*:/, '').slice(0, 30);
  if (isTag(element, 'input') && element.type === 'image') return fileOf(element.src);
  const inSet = iconInClasses(element);
  // A larger picture is listed with its file.
  if (isTag(element, 'img')) return (Math.min(element.width, element.height) < 47 && fileOf(element.src)) || inSet;
  if (inSet) return inSet;

  const drawing = drawingOf(element);
  if (!drawing) return '';
  // A sheet of many icons is shifted to show one, and its name is that of none.
  const file = /-\d/.test(drawing.backgroundPosition) ? '' : fileOf(pictureOf(drawing));
  const words = [...own.classList].filter((name) => /^[a-z_-]{3,30}$/i.test(name) && isName(name));
  // Where no style sheet can be read, only a class that stands alone is sure to be the one that draws.
  return file || (words.findLast((name) => draws(element, name) ?? (words.length === 1 && !name.includes('-'))) ?? '');
}

/** The style that draws an element's picture or glyph: its own, or a pseudo-element's. */
export function drawingOf(element: Element): CSSStyleDeclaration | undefined {
  if (pictureOf(styleOf(element))) return styleOf(element);
  for (const style of pseudoStylesOf(element)) {
    // Each read of a pseudo-element that is not there works out its style anew.
    const { content } = style;
    if (content !== 'none' && (/^"[^"\s]{1,2}"$/.test(content) || pictureOf(style))) return style;
  }
  return undefined;
}

function fileOf(address: string): string {
  const name = address.includes('data:') ? undefined : FILE.exec(address.slice(-160))?.[1];
  return name && isName(name) && !/sprite/i.test(name) ? name : '';
}

export function pictureOf({ backgroundImage, maskImage, content }: CSSStyleDeclaration): string {
  return [backgroundImage, maskImage, content].find((value) => value?.includes('url(')) ?? '';
}

/** Whether a class chooses a picture or a glyph, as a utility class does not. */
function draws(element: Element, name: string): boolean | undefined {
  return rulesNaming(element, name)?.some(({ style }) =>
    /url\(|background-position[^;]*-\d|(content|--[\w-]+): "[^"]/.test(style.cssText),
  );
}

/** The colour of a small, plain box. */
export function swatchColour(element: Element): string {
  const { width, height } = dom(element).getBoundingClientRect();
  if (Math.min(width, height) < 5 || Math.max(width, height) > Math.min(100, 4 * Math.min(width, height))) return '';
  const style = styleOf(element);
  if (/^(circle|rect)$/.test(dom(element).localName)) return colourName(style.fill);
  return pictureOf(style) ? '' : colourName(style.backgroundColor);
}

/** An element and the first few in it. */
export function familyOf(element: Element): Element[] {
  const inner = dom(element).getElementsByTagName('*');
  const family = [element];
  for (let index = 0; index < 6 && inner[index]; index++) family.push(inner[index] as Element);
  return family;
}

export function firstOf(elements: Element[], read: (element: Element) => string): string {
  for (const element of elements) {
    const text = read(element);
    if (text) return text;
  }
  return '';
}

/** A wordless control's colour, where that is what tells it from its neighbours. */
export function swatchName(control: Element): string {
  const colourOf = (element: Element): string => firstOf(familyOf(element).reverse(), swatchColour);
  let holder = control;
  for (let level = 0; level < 2; level++) {
    const parent = dom(holder).parentElement;
    if (parent && !dom(parent).querySelector(':scope > :not(input) ~ :not(input)')) holder = parent;
  }
  const { localName, classList, parentElement } = dom(holder);
  const own = colourOf(control);
  const others = own && parentElement ? [...dom(parentElement).children].slice(0, 12) : [];
  // The parts of a diagram differ in colour too, but are no choice among like things.
  const isAlike = (other: Element): boolean =>
    dom(other).localName === localName && (!('ownerSVGElement' in other) || dom(other).classList[0] === classList[0]);
  const differs = (other: Element): boolean =>
    isAlike(other) && !dom(other).textContent.trim() && ![own, ''].includes(colourOf(other));
  return others.some(differs) ? own : '';
}

/** The colour that an icon is drawn in, or that of a plain box. Empty for a picture, whose colours are not known. */
export function inkOf(icon: Element): string {
  if (isTag(icon, 'img')) return '';
  const shape = dom(icon).querySelector('use, path, polygon, circle');
  const { fill, stroke, color, backgroundColor } = styleOf(shape ?? icon);
  return (shape ? [fill, stroke] : [backgroundColor, color]).find(isPainted) ?? '';
}

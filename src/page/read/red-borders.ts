// Fields that only a red border or fill marks as wrong.
import type { Part } from '../../snapshot/tree';
import { boxOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { parentOf, styleOf } from '../dom/tree';
import { isPainted, isReddish, parseColour } from './colours';
import { shadowColours } from './edges';
import { isDrawn, pseudoStylesOf } from './generated';

const MOST_FIELDS = 500;
const DEEPEST_WRAPPER = 5;

export function markRedBorders(fields: Part<Node>[]): void {
  const compared = fields.length > 1 ? fields.slice(0, MOST_FIELDS) : [];
  const red = compared.filter(hasRedBorder);
  // Where every field is red, so is the site.
  if (red.length < fields.length) for (const { widget } of red) widget?.states.push('red-border');
  const others = compared.filter((field) => !red.includes(field));
  const tinted = others.filter(hasRedFill);
  if (tinted.length < others.length) for (const { widget } of tinted) widget?.states.push('red');
}

function hasRedFill({ source, widget }: Part<Node>): boolean {
  return !widget?.states.includes('invalid') && isReddish(styleOf(source as Element).backgroundColor, 0.05);
}

/** A field with no border of its own is drawn by a wrapper, or by something that the wrapper lays over it. */
function hasRedBorder({ source, widget }: Part<Node>): boolean {
  if (widget?.states.includes('invalid')) return false;
  let element: Element | null = source as Element;
  for (let level = 0; element && level < DEEPEST_WRAPPER; level++, element = parentOf(element)) {
    let colours = borderColours(styleOf(element));
    if (!colours.length && level && level < 3) colours = overlaysOf(element).flatMap(borderColours);
    // A box that is much taller holds more than the field.
    if (colours.length) return colours.some(isRed) && boxOf(element).height < boxOf(source).height + 60;
  }
  return false;
}

function borderColours(style: CSSStyleDeclaration): string[] {
  return [style.borderBottomWidth === '0px' ? '' : style.borderBottomColor, ...shadowColours(style)].filter(
    (colour) => colour && isPainted(colour),
  );
}

function overlaysOf(wrapper: Element): CSSStyleDeclaration[] {
  const { children, clientWidth } = dom(wrapper);
  const styles =
    children.length > 6 ? [] : [...[...children].map((child) => styleOf(child)), ...pseudoStylesOf(wrapper)];
  return styles.filter(
    (style) => style.position === 'absolute' && Number.parseFloat(style.width) > 0.7 * clientWidth && isDrawn(style),
  );
}

function isRed(colour: string): boolean {
  const { alpha } = parseColour(colour);
  return alpha > 0.3 && isReddish(colour, 0.3 * alpha);
}

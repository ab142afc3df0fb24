// Fields that only a red border marks as wrong.
import type { Part } from '../../snapshot/tree';
import { parentOf, styleOf } from '../dom/tree';
import { parseColour } from './colours';

const MOST_FIELDS = 500;

export function markRedBorders(fields: Part<Node>[]): void {
  const red = fields.length > 1 ? fields.slice(0, MOST_FIELDS).filter(hasRedBorder) : [];
  // Where every field is red, so is the site.
  if (red.length < fields.length) for (const { widget } of red) widget?.states.push('red-border');
}

/** A field with no border of its own is drawn by a wrapper. */
function hasRedBorder({ source, widget }: Part<Node>): boolean {
  if (widget?.states.includes('invalid')) return false;
  let element: Element | null = source as Element;
  for (let level = 0; element && level < 3; level++, element = parentOf(element)) {
    const { borderBottomWidth, borderBottomColor, boxShadow } = styleOf(element);
    const ring = /[a-z]+\([^)]*\)(?=.*[1-9])/.exec(boxShadow)?.[0];
    if (borderBottomWidth === '0px' && !ring) continue;
    return [borderBottomWidth === '0px' ? '' : borderBottomColor, ring ?? ''].some((css) => {
      const { hue, chroma, alpha } = parseColour(css);
      return alpha > 0.3 && chroma > 0.3 && (hue < 14 || hue > 335);
    });
  }
  return false;
}

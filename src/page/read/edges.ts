// The lines that set a control off: a border, a ring, an underline, or a bar that something else draws.
import { dom } from '../dom/native';
import { styleOf } from '../dom/tree';
import { distance } from './colours';
import { isDrawn, pseudoStylesOf } from './generated';

const MOST_INNER = 12;

/** How far the plainest of them is from the backdrop, from 0 to 1. `layers` go from the control down to its words. */
export function edgeOf(layers: Element[], styles: CSSStyleDeclaration[], backdrop: () => string): number {
  const control = dom(layers[0] as Element);
  const empty = [...control.querySelectorAll(':empty')].slice(0, MOST_INNER).map((each) => styleOf(each));
  const generated = layers.slice(0, 2).flatMap(pseudoStylesOf);
  const outlines = styles.filter(({ outlineStyle }) => outlineStyle !== 'none');
  const isFocusRing = outlines.length && control.matches(':focus-visible, :has(:focus-visible)');
  const colours = [
    ...styles.flatMap(lineColours),
    ...(isFocusRing ? [] : outlines.map(({ outlineColor }) => outlineColor)),
    ...[...generated, ...empty].filter(isBar).map(({ backgroundColor }) => backgroundColor),
  ];
  return Math.max(0, ...colours.filter(Boolean).map((colour) => distance(colour, backdrop())));
}

/** A thin line at the side only parts neighbours. */
function lineColours(style: CSSStyleDeclaration): string[] {
  return [
    style.borderBottomWidth === '0px' ? '' : style.borderBottomColor,
    Number.parseFloat(style.borderLeftWidth) < 2 ? '' : style.borderLeftColor,
    style.textDecorationLine === 'underline' ? style.color : '',
    ...shadowColours(style),
  ];
}

/** Those of the shadows that have a size. */
export function shadowColours({ boxShadow }: CSSStyleDeclaration): string[] {
  return boxShadow.match(/[a-z]+\([^)]*\)(?=[^,]*[1-9])/g) ?? [];
}

function isBar(style: CSSStyleDeclaration): boolean {
  // Each read of a pseudo-element that is not there works out its style anew.
  if (style.content === 'none') return false;
  const [width, height] = [Number.parseFloat(style.width), Number.parseFloat(style.height)];
  const lies = height > 0 && height <= 5 && width >= 16;
  return (lies || (width >= 2 && width <= 5 && height >= 12)) && isDrawn(style);
}

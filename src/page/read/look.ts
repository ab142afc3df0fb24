import { dom } from '../dom/native';
import { parentOf, styleOf } from '../dom/tree';
import { colourName, distance, isPainted, parseColour, vividness } from './colours';
import { edgeOf } from './edges';
import { isDrawn, pseudoStylesOf } from './generated';
import { pictureOf } from './icons';

/** What a person notices of an element's style. */
export interface Look {
  bold: boolean;
  /** The colours of its text or icon, and behind that. No paper is seen where it has the backdrop's colour. */
  ink: string;
  paper: string;
  opacity: number;
  /** Its borders, shadows and underline; its pictures and glyphs. These are slow to read, and seldom needed. */
  lines(): string;
  pictures(): string;
  /** The colour that it stands on. */
  backdrop(): string;
  /** How plain to see its strongest border, ring or bar is, from 0 to 1. */
  edge(): number;
}

/** `inner` is the element in it that holds its first words. */
export function lookOf(element: Element, inner?: Element | null): Look {
  const family = [element];
  for (let next = dom(element).firstElementChild; next && family.length < 4; next = dom(next).firstElementChild)
    family.push(next);
  const last = inner ?? (family.at(-1) as Element);
  // An icon or a badge beside the words is not what they are written on.
  const layers = inner ? layersOf(element, inner) : family;
  const styles = layers.map(finalStyleOf);
  const style = styles.at(-1) as CSSStyleDeclaration;
  const all = (): CSSStyleDeclaration[] => [...new Set([...family, ...layers])].map(finalStyleOf);
  const generated = once(() => family.flatMap(pseudoStylesOf).filter(({ content }) => content !== 'none'));
  const ink = dom(last).namespaceURI?.endsWith('svg') ? style.fill : style.color;
  const papers = styles.map(({ backgroundColor }) => backgroundColor).filter(isPainted);
  // A switch's colour is its track's, and not its knob's.
  const paper = (inner ? papers.at(-1) : (papers.findLast((each) => vividness(each) > 0.15) ?? papers[0])) ?? '';
  const backdrop = once(() => backdropOf(element, paper ? '' : ink));
  return {
    bold: Number(style.fontWeight) >= 600,
    ink,
    paper: paper && distance(paper, backdrop()) ? paper : '',
    opacity: styles.reduce((product, { opacity }) => product * Number(opacity), 1),
    backdrop,
    edge: once(() => edgeOf(layers, styles, backdrop)),
    lines: () => [...all().map(linesOf), ...generated().map(barOf)].join(''),
    pictures: () =>
      [...all(), ...generated()]
        .map((each) => each.content + (pictureOf(each) && pictureOf(each) + each.backgroundPosition))
        .join() + family.map((each) => dom(each).getAttribute('src') ?? dom(each).getAttribute('d')).join(),
  };
}

function once<T>(read: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= read();
    return value;
  };
}

/** The elements from `outer` down to `inner`. */
function layersOf(outer: Element, inner: Element): Element[] {
  const layers = [inner];
  for (let each: Element | null = inner; each && each !== outer; ) {
    each = parentOf(each);
    if (each) layers.unshift(each);
  }
  return layers;
}

/** A picture's colour is not known, nor the window's, so the ink tells whether it is dark. */
function backdropOf(element: Element, ink: string): string {
  for (let around = parentOf(element); around; around = parentOf(around)) {
    const { backgroundColor } = styleOf(around);
    if (isPainted(backgroundColor) && parseColour(backgroundColor).alpha > 0.5) return backgroundColor;
    if (styleOf(around).backgroundImage !== 'none') break;
  }
  return parseColour(ink).lightness > 0.75 ? 'rgb(0, 0, 0)' : 'rgb(255, 255, 255)';
}

function linesOf(style: CSSStyleDeclaration): string {
  const borders = (['Top', 'Bottom', 'Left'] as const).map((side) => {
    const colour = style[`border${side}Width`] === '0px' ? '' : style[`border${side}Color`];
    return isPainted(colour) ? side + colour : '';
  });
  const outline = /none|auto/.test(style.outlineStyle) ? '' : style.outlineColor;
  return (borders.join('') + outline + style.boxShadow + style.textDecorationLine).replaceAll('none', '');
}

/** A pseudo-element often draws the bar under a tab. */
function barOf({ backgroundColor, opacity }: CSSStyleDeclaration): string {
  return isPainted(backgroundColor) && opacity !== '0' ? backgroundColor : '';
}

/** The dot that a pseudo-element draws on it, such as "blue dot". Empty if there is none. */
export function dotOf(element: Element): string {
  return (
    pseudoStylesOf(element)
      .map((style) => style.content === '""' && dotIn(style))
      .find(Boolean) || ''
  );
}

/** The same for a box with this style. */
export function dotIn(style: CSSStyleDeclaration): string {
  const { backgroundColor } = style;
  if (!isPainted(backgroundColor) || vividness(backgroundColor) <= 0.3) return '';
  const isDot = /^1?\d(\.\d+)?px/.test(style.width) && style.width === style.height && style.width !== '0px';
  // An icon may be a mask over a colour.
  return isDot && isDrawn(style) && !pictureOf(style) ? `${colourName(backgroundColor)} dot` : '';
}

/** A style as it will be once its transitions have ended. */
function finalStyleOf(element: Element): CSSStyleDeclaration {
  const style = styleOf(element);
  const transitions = style.transitionDuration === '0s' ? [] : dom(element).getAnimations();
  if (!transitions.length) return style;
  const end = Object.assign({}, ...transitions.map(({ effect }) => (effect as KeyframeEffect).getKeyframes().at(-1)));
  return new Proxy(style, { get: (_, property) => end[property] ?? Reflect.get(style, property) });
}

export function isSameLook(a: Look, b: Look): boolean {
  const same = a.bold === b.bold && a.ink === b.ink && a.paper === b.paper && a.opacity === b.opacity;
  return same && a.lines() === b.lines() && a.pictures() === b.pictures();
}

/** The colour that it has and `other` has not. */
export function newColour(look: Look, other: Look): string {
  const names = (['paper', 'ink'] as const).map((key) => [colourName(look[key]), colourName(other[key])]);
  return names.find(([now, before]) => now && now !== before)?.[0] ?? '';
}

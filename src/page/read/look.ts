import { dom } from '../dom/native';
import { styleOf } from '../dom/tree';
import { colourName, parseColour, vividness } from './colours';
import { pseudoStylesOf } from './generated';
import { pictureOf } from './icons';

/** What a person notices of an element's style. */
export interface Look {
  bold: boolean;
  /** The colours of its text or icon, and behind that. */
  ink: string;
  paper: string;
  opacity: number;
  /** Its borders, shadows and underline; its pictures and glyphs. These are slow to read, and seldom needed. */
  lines(): string;
  pictures(): string;
}

/** `inner` is the element in it that holds its first words. */
export function lookOf(element: Element, inner?: Element | null): Look {
  const family = [element];
  for (let next = dom(element).firstElementChild; next && family.length < 4; next = dom(next).firstElementChild)
    family.push(next);
  const last = inner ?? (family.at(-1) as Element);
  const styles = [...family.filter((each) => each !== last), last].map(finalStyleOf);
  const style = styles.at(-1) as CSSStyleDeclaration;
  let drawn: CSSStyleDeclaration[] | undefined;
  const generated = (): CSSStyleDeclaration[] => {
    drawn ??= family.flatMap(pseudoStylesOf).filter(({ content }) => content !== 'none');
    return drawn;
  };
  return {
    bold: Number(style.fontWeight) >= 600,
    ink: dom(last).namespaceURI?.endsWith('svg') ? style.fill : style.color,
    paper: styles.map(({ backgroundColor }) => backgroundColor).findLast(isPainted) ?? '',
    opacity: styles.reduce((product, { opacity }) => product * Number(opacity), 1),
    lines: () => [...styles.map(linesOf), ...generated().map(barOf)].join(''),
    pictures: () =>
      [...styles, ...generated()]
        .map((each) => each.content + (pictureOf(each) && pictureOf(each) + each.backgroundPosition))
        .join() + family.map((each) => dom(each).getAttribute('src') ?? dom(each).getAttribute('d')).join(),
  };
}

function isPainted(colour: string): boolean {
  return colour !== 'rgba(0, 0, 0, 0)' && parseColour(colour).alpha > 0;
}

function linesOf(style: CSSStyleDeclaration): string {
  const borders = (['Top', 'Bottom', 'Left'] as const).map((side) => {
    const colour = style[`border${side}Width`] === '0px' ? '' : style[`border${side}Color`];
    return isPainted(colour) ? side + colour : '';
  });
  return (borders.join('') + style.boxShadow + style.textDecorationLine).replaceAll('none', '');
}

/** A pseudo-element often draws the bar under a tab. */
function barOf({ backgroundColor, opacity }: CSSStyleDeclaration): string {
  return isPainted(backgroundColor) && opacity !== '0' ? backgroundColor : '';
}

/** The dot that a pseudo-element draws on it, such as "blue dot". Empty if there is none. */
export function dotOf(element: Element): string {
  for (const style of pseudoStylesOf(element)) {
    const isDot = style.content === '""' && /^1?\d(\.\d+)?px/.test(style.width) && style.width === style.height;
    if (isDot && vividness(style.backgroundColor) > 0.3) return `${colourName(style.backgroundColor)} dot`;
  }
  return '';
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

/** How much it draws the eye, to tell which of two looks is "on". */
export function emphasisOf({ bold, ink, paper, lines, opacity }: Look): number {
  const drawn = Number(bold) + parseColour(ink).alpha + Number(Boolean(paper)) / 4 + Number(Boolean(lines())) / 8;
  return (drawn + vividness(ink) + vividness(paper)) * opacity;
}

/** Whether it is paler than the usual look, and no more than that. */
export function isDimmed(look: Look, usual: Look): boolean {
  if (look.opacity < usual.opacity - 0.2) return true;
  const isPale = ({ ink }: Look): boolean => {
    const { chroma, lightness, alpha } = parseColour(ink);
    return alpha < 0.6 || (chroma < 0.15 && lightness > 0.45 && lightness < 0.88);
  };
  return look.paper === usual.paper && look.bold === usual.bold && isPale(look) && !isPale(usual);
}

/** The colour that it has and `other` has not. */
export function newColour(look: Look, other: Look): string {
  const names = (['paper', 'ink'] as const).map((key) => [colourName(look[key]), colourName(other[key])]);
  return names.find(([now, before]) => now && now !== before)?.[0] ?? '';
}

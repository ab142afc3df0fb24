import { dom } from '../dom/native';
import { isRendered, windowOf } from '../dom/tree';

/**
 * Whether a real pointer on `target` would show something that is hidden now, by a `:hover` rule, which no script can
 * set off. It is `unknown` when a style sheet from another origin cannot be read. With `sought`, any rule
 * for that or for what holds it inside `target` counts.
 */
export function cssHover(target: Element, sought?: Element): 'needed' | 'unknown' | undefined {
  const root = dom(target).getRootNode() as Document | ShadowRoot;
  const hovered = `:is(${pathsTo(target)})`;
  const win = windowOf(target);
  const counts = (each: Element): boolean =>
    sought ? dom(each).contains(sought) && !dom(each).contains(target) : !isRendered(each);
  let unknown = false;
  const rulesOf = (sheet: CSSStyleSheet | null): CSSRule[] => {
    try {
      return sheet && !sheet.disabled ? [...sheet.cssRules] : [];
    } catch {
      unknown = true;
      return [];
    }
  };
  const reveals = (rule: CSSRule, outer: string): boolean => {
    const { selectorText, style, cssRules, styleSheet, media } = rule as Partial<CSSStyleRule & CSSImportRule>;
    if (media?.length && !win.matchMedia(media.mediaText).matches) return false;
    const selector = selectorText?.replaceAll('&', () => `:is(${outer})`) ?? outer;
    const shows = style && ((style.display && style.display !== 'none') || style.visibility === 'visible');
    if (style && (shows || sought) && HOVER.test(selector)) {
      // `:is` forgives what cannot be queried, such as a pseudo-element.
      if ([...dom(root).querySelectorAll(`:is(${selector.split(HOVER).join(hovered)})`)].some(counts)) return true;
    }
    return (styleSheet ? rulesOf(styleSheet) : [...(cssRules ?? [])]).some((inner) => reveals(inner, selector));
  };
  const rules = [...dom(root).styleSheets, ...dom(root).adoptedStyleSheets].flatMap(rulesOf);
  if (rules.some((rule) => reveals(rule, ':root'))) return 'needed';
  return unknown ? 'unknown' : undefined;
}

/** Not the escaped colon of a class name such as `md\:hover\:block`. */
const HOVER = /(?<!\\):hover\b/;

/** A selector for the element, and one for each ancestor in its tree. */
function pathsTo(element: Element): string[] {
  const parent = dom(element).parentElement;
  const nth = `:nth-child(${[...(dom(dom(element).parentNode)?.children ?? [])].indexOf(element) + 1})`;
  const above = parent ? pathsTo(parent) : [];
  return [parent ? `${above[0]} > ${nth}` : `${nth}:not(* *)`, ...above];
}

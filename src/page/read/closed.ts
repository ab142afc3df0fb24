// Sections that are in the page but folded away, and the controls that open them.
import { type Box, boxOf, intersection } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, isRendered, isTag, parentOf, referenced, styleOf, windowOf } from '../dom/tree';

/** Drawers sit near the top of the tree, so deeper boxes in the flow are not measured. */
const DEEPEST_DRAWER = 5;

/** In words, how a box that is rendered is nevertheless shut. Empty if it is not. With no `depth`, it is no drawer. */
export function howClosed(element: HTMLElement, style: CSSStyleDeclaration, depth?: number): string {
  const own = dom(element);
  if (style.overflowY !== 'visible' && (own.clientHeight ? !own.clientWidth && own.scrollWidth : own.scrollHeight))
    return 'closed';
  if (depth === undefined) return '';
  const { position } = style;
  const floats = position === 'fixed' || position === 'absolute';
  if (floats && style.opacity === '0' && (style.pointerEvents === 'none' || isSlidOut(element))) return 'closed';
  if (!floats && depth > DEEPEST_DRAWER) return '';
  const box = own.getBoundingClientRect();
  const { left, top, right, bottom, width, height } = box;
  const { innerWidth, innerHeight, scrollX, scrollY } = windowOf(element);
  const onScreen = left < innerWidth && right > 1 && top < innerHeight && bottom > 1;
  // Further down the flow, such a box only waits to be revealed by scrolling.
  if (floats || onScreen) {
    if (width * height ? width > 9 && isClippedAway(style.clipPath, box) : own.offsetWidth * own.offsetHeight > 99)
      return 'closed';
  }
  // Text for screen readers is small.
  if (width < 100 || height < 40) return '';
  if (!floats && isPulledOut(element, style, box)) return 'closed';
  // The track of a carousel shows what overflows it.
  if (onScreen || own.scrollWidth > width + 4) return '';
  const isFixed = ancestry(element).some((each) => styleOf(each).position === 'fixed');
  const page = dom(own.ownerDocument).documentElement;
  const aside = right + Math.abs(scrollX) <= 1 || left - Math.abs(scrollX) >= innerWidth - 1;
  const away =
    isFixed || (aside && height >= innerHeight / 2 && page.scrollWidth <= innerWidth && top + scrollY < innerHeight);
  return away && !ancestry(element).slice(1, -2).some(scrollsToMore) ? 'closed, off screen' : '';
}

/** Whether a clip path leaves nothing of a box. */
function isClippedAway(path: string, { width, height }: Box): boolean {
  if (path === 'none' || path.includes('calc')) return false;
  const lengths = path.split('round')[0]?.match(/-?[\d.]+%?/g) ?? [];
  const share = (index: number, size: number): number => {
    const length = lengths[index] ?? lengths[index - 2] ?? lengths[0] ?? '';
    return Number.parseFloat(length) / (length.endsWith('%') ? 100 : size);
  };
  if (path.startsWith('inset'))
    return share(0, height) + share(2, height) >= 1 || share(1, width) + share(3, width) >= 1;
  const isFlat = (axis: number): boolean => lengths.every((_, n) => n % 2 !== axis || share(n, 1) === share(axis, 1));
  return path.startsWith('polygon') ? isFlat(0) || isFlat(1) : /^(circle|ellipse)\(0[p%]/.test(path);
}

function isSlidOut(element: HTMLElement): boolean {
  const parent = parentOf(element) as HTMLElement;
  return /hidden|clip/.test(styleOf(parent).overflowX) && !intersection(boxOf(element), boxOf(parent));
}

/** Whether a negative margin has drawn a box out of its parent, to where it is cut off. */
function isPulledOut(element: HTMLElement, style: CSSStyleDeclaration, box: Box): boolean {
  if (![style.marginLeft, style.marginRight].some((margin) => Number.parseFloat(margin) <= 1 - box.width)) return false;
  const parent = parentOf(element) as HTMLElement;
  const isCut = /hidden|clip/.test(styleOf(parent).overflowX) || box.x + box.width <= 1;
  return isCut && dom(element).scrollWidth < box.width + 4 && !intersection(box, boxOf(parent));
}

function scrollsToMore(pane: HTMLElement): boolean {
  const { scrollHeight, clientHeight, scrollWidth, clientWidth } = dom(pane);
  const { overflowX, overflowY } = styleOf(pane);
  return (
    (/auto|scroll/.test(overflowY) && scrollHeight > clientHeight) ||
    (/auto|scroll/.test(overflowX) && scrollWidth > clientWidth)
  );
}

/** The outermost section around a node that is closed or not rendered. */
export function closedAround(node: Node): HTMLElement | undefined {
  const chain = ancestry(node).slice(0, -2).reverse();
  return chain.find((element, index) => {
    if (isTag(element, 'details') && !element.open)
      return !chain[index + 1] || !isTag(chain[index + 1] as Node, 'summary');
    const style = styleOf(element);
    if (style.display === 'contents' || style.display === 'inline') return false;
    const hidden = style.display === 'none' || style.contentVisibility === 'hidden';
    const unseen = style.visibility !== 'visible' && styleOf(chain.at(-1) as Element).visibility !== 'visible';
    return hidden || unseen || howClosed(element, style, index + 2);
  });
}

const CONTROL = 'a, button, summary, [role=button], [role=tab], [aria-expanded], [onclick]';

/** The control that opens a closed section: the one that the page ties to it, or else the one just before it. */
export function openerOf(section: HTMLElement, isControl: (element: Element) => boolean): HTMLElement | undefined {
  const own = dom(section);
  const id = CSS.escape(own.id);
  const ties = `[aria-controls~="${id}"], [popovertarget="${id}"], [commandfor="${id}"], [href="#${id}"], [data-target="#${id}"], [data-bs-target="#${id}"]`;
  const tied = [
    ...(isTag(section, 'details') ? section.querySelectorAll(':scope > summary') : []),
    ...(id ? dom(own.getRootNode() as Document).querySelectorAll(ties) : []),
    ...referenced(section, 'aria-labelledby'),
  ];
  const opens = (each: Element): boolean => isRendered(each) && (dom(each).matches(CONTROL) || isControl(each));
  return (tied.find(opens) ?? controlBefore(section, opens)) as HTMLElement | undefined;
}

/** Among several controls, or in something that is closed too, none can be taken for the opener. */
function controlBefore(section: HTMLElement, opens: (element: Element) => boolean): Element | undefined {
  const before = dom(section).previousElementSibling;
  if (!before || dom(before).textContent.length >= 200) return undefined;
  const controls = [before, ...dom(before).querySelectorAll('*')].filter(
    (each) => !dom(each).matches('a[href]:not([href^="#"], [aria-expanded])') && opens(each),
  );
  const folded = controls.filter((each) => dom(each).ariaExpanded === 'false');
  const [first, ...others] = folded.length ? folded : controls;
  if (!first || !others.every((each) => dom(first).contains(each))) return undefined;
  return closedAround(first) ? undefined : first;
}

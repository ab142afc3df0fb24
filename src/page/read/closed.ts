// Sections that are in the page but folded away, and the controls that open them.
import { dom } from '../dom/native';
import { ancestry, isRendered, isTag, referenced, styleOf, windowOf } from '../dom/tree';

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
  if (floats && style.opacity === '0' && style.pointerEvents === 'none') return 'closed';
  if (!floats && depth > DEEPEST_DRAWER) return '';
  const { left, top, right, bottom, width, height } = own.getBoundingClientRect();
  const { innerWidth, innerHeight, scrollX, scrollY } = windowOf(element);
  if (left < innerWidth && right > 1 && top < innerHeight && bottom > 1) return '';
  // Text for screen readers is small, and the track of a carousel shows what overflows it.
  if (width < 100 || height < 40 || own.scrollWidth > width + 4) return '';
  const isFixed = ancestry(element).some((each) => styleOf(each).position === 'fixed');
  const page = dom(own.ownerDocument).documentElement;
  const aside = right + Math.abs(scrollX) <= 1 || left - Math.abs(scrollX) >= innerWidth - 1;
  const away =
    isFixed || (aside && height >= innerHeight / 2 && page.scrollWidth <= innerWidth && top + scrollY < innerHeight);
  return away && !ancestry(element).slice(1, -2).some(scrollsToMore) ? 'closed, off screen' : '';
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
  const before = dom(own.previousElementSibling);
  const beside =
    before && before.textContent.length < 200 ? [own.previousElementSibling, ...before.querySelectorAll('*')] : [];
  const candidates = [
    ...(isTag(section, 'details') ? section.querySelectorAll(':scope > summary') : []),
    ...(id ? dom(own.getRootNode() as Document).querySelectorAll(ties) : []),
    ...referenced(section, 'aria-labelledby'),
    ...beside.filter((each) => !dom(each)?.matches('a[href]:not([href^="#"], [aria-expanded])')),
  ] as HTMLElement[];
  return candidates.find((each) => isRendered(each) && (dom(each).matches(CONTROL) || isControl(each)));
}

import { dom } from '../../page/dom/native';
import { shadowOf, styleOf, windowOf } from '../../page/dom/tree';

const PLAIN_HOST = /^(article|aside|div|footer|header|main|nav|p|section|span)$/;

/** By element, or for a custom element by its class. */
const answers = new WeakMap<object, boolean>();

/** Whether an element draws a closed shadow root that was made before we could note it. */
export function isSealed(element: HTMLElement): boolean {
  const tag = dom(element).localName;
  const kind = tag.includes('-') ? windowOf(element).customElements.get(tag) : undefined;
  if ((!kind && !drawsFromNothing(element)) || shadowOf(element)) return false;
  const key = kind ?? element;
  if (!answers.has(key)) answers.set(key, hidesChildren(element));
  return answers.get(key) === true;
}

/** Whether it has a height that neither children nor a style give it. */
function drawsFromNothing(element: HTMLElement): boolean {
  if (!PLAIN_HOST.test(dom(element).localName) || element.firstElementChild || element.textContent?.trim())
    return false;
  if (element.offsetHeight < 14 || element.offsetWidth < 30 || /absolute|fixed/.test(styleOf(element).position)) {
    return false;
  }
  return String(element.computedStyleMap?.().get('height') ?? 'auto') === 'auto';
}

/** No property tells of a closed root, but a child of its host that no slot takes has no style at all. */
function hidesChildren(element: HTMLElement): boolean {
  const probe = Object.assign(dom(element.ownerDocument).createElement('template'), { slot: 'pagehand-probe' });
  element.append(probe);
  const hidden = styleOf(probe).display === '';
  probe.remove();
  return hidden;
}

import { dom } from '../dom/native';
import { windowOf } from '../dom/tree';
import { type Rule, selectorOf, sheetsOf } from './rules';

/** Characters that only an icon font draws, and those that nothing draws. A zero-width space parts words in Thai. */
export const GLYPHS = /[\p{Co}\u00ad\ufeff]|^\u200b+$/gu;

export function withoutGlyphs(text: string): string {
  // This test is far quicker than a search by Unicode property.
  return /[\u00ad\u200b\ud800-\uffff]/.test(text) ? text.replace(GLYPHS, '') : text;
}

const STRING = /"((?:\\.|[^"\\])*)"/g;

/** The text that CSS draws before or after an element. */
export function generatedText(element: Element, pseudo: '::before' | '::after'): string {
  const style = windowOf(element).getComputedStyle(element, pseudo);
  const text = textIn(style.content);
  if (!text.trim() || style.display === 'none' || style.visibility !== 'visible') return '';
  return style.display === 'inline' ? text : ` ${text} `;
}

export function pseudoStylesOf(element: Element): CSSStyleDeclaration[] {
  const win = windowOf(element);
  return [win.getComputedStyle(element, '::before'), win.getComputedStyle(element, '::after')];
}

/** Whether a box with this style shows at all. One that waits for the pointer is often scaled to nothing. */
export function isDrawn({ content, display, visibility, opacity, transform, scale }: CSSStyleDeclaration): boolean {
  const isFlat = transform.startsWith('matrix(0, 0,') || /^0( |$)/.test(scale);
  return content !== 'none' && display !== 'none' && visibility === 'visible' && opacity !== '0' && !isFlat;
}

function textIn(content: string): string {
  if (!content.includes('"')) return '';
  const strings = content.replace(/url\("(?:\\.|[^"\\])*"\)|" \/ ".*$/g, (match) => (match[0] === '"' ? '"' : ''));
  const text = [...strings.matchAll(STRING)].map(([, inner]) => inner).join('');
  const unescaped = text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, hex, char) =>
    hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : char,
  );
  return unescaped.replace(GLYPHS, '');
}

const selectors = new WeakMap<Rule[], string[]>();

/**
 * The elements under `root` that may have generated text, or undefined when a style sheet cannot be read.
 * Asking every element for its two pseudo-elements would double the time of a walk.
 */
export function mayHaveGeneratedText(root: Document | ShadowRoot): Set<Element> | undefined {
  const sheets = sheetsOf(root);
  if (sheets.includes(undefined)) return undefined;
  const list = (sheets as Rule[][]).flatMap(selectorsOf);
  try {
    return new Set(list.length ? dom(root).querySelectorAll(`:is(${list.join(',')})`) : []);
  } catch {
    return undefined;
  }
}

function selectorsOf(rules: Rule[]): string[] {
  const generates = ({ style: { content } }: Rule): unknown =>
    content && (/attr\(|var\(/.test(content) || textIn(content).trim());
  const ofPseudo = (selector: string): string | [] => (selector.includes('::') ? withoutPseudo(selector) : []);
  const list = selectors.get(rules) ?? [...new Set(rules.filter(generates).map(selectorOf).flatMap(ofPseudo))];
  selectors.set(rules, list);
  return list;
}

function withoutPseudo(selector: string): string {
  return selector.replace(/(^|[\s>+~,])?::(?:before|after)/g, (_, combinator) =>
    combinator === undefined ? '' : `${combinator}*`,
  );
}

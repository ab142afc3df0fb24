import { windowOf } from '../dom/tree';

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

function textIn(content: string): string {
  if (!content.includes('"')) return '';
  const strings = content.replace(/url\("(?:\\.|[^"\\])*"\)|" \/ ".*$/g, (match) => (match[0] === '"' ? '"' : ''));
  const text = [...strings.matchAll(STRING)].map(([, inner]) => inner).join('');
  const unescaped = text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, hex, char) =>
    hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : char,
  );
  return unescaped.replace(GLYPHS, '');
}

const selectors = new WeakMap<CSSStyleSheet, { rules: number; list: string[] }>();

/**
 * The elements under `root` that may have generated text, or undefined when a style sheet cannot be read.
 * Asking every element for its two pseudo-elements would double the time of a walk.
 */
export function mayHaveGeneratedText(root: Document | ShadowRoot): Set<Element> | undefined {
  try {
    const list = [...root.styleSheets, ...(root.adoptedStyleSheets ?? [])].flatMap(selectorsOf);
    return new Set(list.length ? root.querySelectorAll(`:is(${list.join(',')})`) : []);
  } catch {
    return undefined;
  }
}

function selectorsOf(sheet: CSSStyleSheet): string[] {
  const known = selectors.get(sheet);
  if (known?.rules === sheet.cssRules.length) return known.list;
  const list = new Set<string>();
  const scan = (rules: CSSRuleList, parent: string): void => {
    for (const rule of rules as Iterable<CSSStyleRule & CSSImportRule>) {
      const selector = rule.selectorText?.replaceAll('&', `:is(${parent})`) ?? parent;
      if (selector.includes('::') && rule.style) {
        const { content } = rule.style;
        if (/attr\(|var\(/.test(content) || textIn(content).trim()) list.add(withoutPseudo(selector));
      }
      const inner = rule.styleSheet?.cssRules ?? rule.cssRules;
      if (inner?.length) scan(inner, selector);
    }
  };
  scan(sheet.cssRules, '*');
  selectors.set(sheet, { rules: sheet.cssRules.length, list: [...list] });
  return [...list];
}

function withoutPseudo(selector: string): string {
  return selector.replace(/(^|[\s>+~,])?::(?:before|after)/g, (_, combinator) =>
    combinator === undefined ? '' : `${combinator}*`,
  );
}

import { squeeze } from '../../snapshot/format';
import { dom } from '../dom/native';
import { isRendered } from '../dom/tree';

/** A MathML formula on one line, with the signs that only its layout shows: `(a+b)/2`, `10^5`, `√49`. */
export function mathText(element: Element): string {
  const tag = element.localName;
  if (/^(annotation|mphantom)/.test(tag)) return '';
  if (!element.firstElementChild) return squeeze(element.textContent);
  const parts = [...element.children].map(mathText);
  const [a = '', b = '', c = ''] = parts.map(grouped);
  switch (tag) {
    case 'mfrac':
      return /^0\D*$/.test(element.getAttribute('linethickness') ?? '') ? `${a} over ${b}` : `${a}/${b}`;
    case 'msup':
    case 'mover':
      return `${a}^${b}`;
    case 'msub':
    case 'munder':
      return `${a}_${b}`;
    case 'msubsup':
    case 'munderover':
      return `${a}_${b}^${c}`;
    case 'mmultiscripts':
      return withScripts(element, parts.map(grouped));
    case 'msqrt':
      return `√${grouped(row(element, parts))}`;
    case 'mroot':
      return `${a}^(1/${b})`;
    case 'mfenced':
      return `(${parts.join(', ')})`;
    case 'mtable':
      return parts.join('; ');
    case 'mtr':
      return parts.join(', ');
    case 'semantics':
    case 'maction':
      return parts[0] ?? '';
    default:
      return row(element, parts);
  }
}

/** Lower and upper scripts come in pairs, and those after `mprescripts` stand before the base: `_6^14 C`. */
function withScripts({ children }: Element, parts: string[]): string {
  const divide = [...children].findIndex(({ localName }) => localName === 'mprescripts');
  const write = (scripts: string[]): string => scripts.map((text, n) => text && (n % 2 ? '^' : '_') + text).join('');
  const before = divide < 0 ? '' : `${write(parts.slice(divide + 1))} `;
  return before + parts[0] + write(parts.slice(1, divide < 0 ? undefined : divide));
}

/** A space keeps 2 3/7 from reading as 23/7, and x^2 y from reading as x^2y. */
function row({ children }: Element, parts: string[]): string {
  const isBuilt = (index: number): boolean => Boolean(children[index]?.firstElementChild);
  const isSign = (index: number): boolean => children[index]?.localName === 'mo';
  const apart = (n: number): boolean => n > 0 && !isSign(n) && !isSign(n - 1) && (isBuilt(n) || isBuilt(n - 1));
  // The operators that say "times" or "applied to" are not drawn.
  return parts.map((part, n) => (apart(n) ? ' ' : '') + part.replace(/[\u2061-\u2064]/g, '')).join('');
}

function grouped(text: string): string {
  return /^(?:[\d.,]+|\p{L}+|.?|\([^()]*\))$/u.test(text) ? text : `(${text})`;
}

/** Typesetters draw a formula out of loose characters, and put its MathML beside that for screen readers. */
export function isDrawnFormula(element: Element): boolean {
  const { ariaHidden, previousElementSibling, nextElementSibling } = dom(element);
  if (ariaHidden !== 'true') return false;
  return [previousElementSibling, nextElementSibling].some((beside) => {
    const only = dom(beside)?.childNodes.length === 1 && dom(beside)?.firstElementChild;
    return only && dom(only).localName === 'math' && isRendered(only);
  });
}

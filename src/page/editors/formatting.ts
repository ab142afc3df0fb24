// What an editor shows beside its words. It is said after them, so that its text can be copied and searched as it is.
import { squeeze } from '../../snapshot/format';
import { dom } from '../dom/native';
import {
  activeElement,
  closest,
  descendants,
  type Field,
  IGNORED,
  isRendered,
  isText,
  parentOf,
  styleOf,
} from '../dom/tree';

const MOST_RUNS = 12;
const MOST_TEXTS = 3000;
const FORMATS: [name: string, holds: (style: CSSStyleDeclaration, element: Element) => unknown][] = [
  ['bold', ({ fontWeight }, element) => Number(fontWeight) >= 600 && !closest(element, 'h1, h2, h3, h4, h5, h6, th')],
  ['italic', ({ fontStyle }) => fontStyle !== 'normal'],
  [
    'underlined',
    ({ textDecorationLine }, element) => textDecorationLine.includes('underline') && !closest(element, 'a'),
  ],
  ['struck', ({ textDecorationLine }) => textDecorationLine.includes('line-through')],
];

/** A long text is cut between words, as half of a secret would not be masked. */
function quoted(text: string): string {
  const words = squeeze(text).split(' ');
  return `"${(words.length > 14 ? [...words.slice(0, 8), '…', ...words.slice(-4)] : words).join(' ')}"`;
}

/** Such as `(bold: "May"; selected: "on Friday")`. */
export function formattingNote(host: HTMLElement): string | undefined {
  const runs = FORMATS.map((): string[] => ['']);
  const texts = [...descendants(host)].filter(isText).slice(0, MOST_TEXTS);
  let block: Element | undefined;
  for (const node of texts) {
    const element = parentOf(node) as HTMLElement;
    if (!isRendered(element) || dom(element).closest(IGNORED)) continue;
    const own = dom(element).closest('p, li, div, td') ?? undefined;
    for (const [index, [, holds]] of FORMATS.entries()) {
      const list = runs[index] as string[];
      // A format of the editor itself is its design.
      const formatted = holds(styleOf(element), element) && !holds(styleOf(host), host);
      if (list.at(-1) && (!formatted || own !== block)) list.push('');
      if (formatted) list[list.length - 1] += node.data;
    }
    block = own;
  }
  const notes = FORMATS.flatMap(([name], index) => {
    const found = (runs[index] as string[]).filter((run) => run.trim());
    const more = found.length > MOST_RUNS ? ` and ${found.length - MOST_RUNS} more` : '';
    return found.length ? `${name}: ${found.slice(0, MOST_RUNS).map(quoted).join(', ')}${more}` : [];
  });
  const root = dom(host).getRootNode() as Document;
  const selection = dom(root).getSelection?.() ?? dom(dom(host).ownerDocument).getSelection();
  const inside = selection && dom(host).contains(selection.anchorNode) && !dom(host).querySelector(IGNORED);
  if (inside && String(selection).trim()) notes.push(`selected: ${quoted(String(selection))}`);
  return notes.length ? `(${notes.join('; ')})` : undefined;
}

/** What is selected in the field that has the focus. Tabbing into a one-line field selects all of it, which is no news. */
export function selectionNote(field: Field): string | undefined {
  const { selectionStart: start, selectionEnd: end, value, localName } = field;
  if (start === end || activeElement(field.ownerDocument) !== field) return undefined;
  const selected = value.slice(start ?? 0, end ?? 0);
  return selected === value && localName === 'input' ? undefined : `(selected: ${quoted(selected)})`;
}

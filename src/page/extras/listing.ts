import { isTag, styleOf } from '../dom/tree';

/** The source text in a table of numbered lines, as code hosts show a file. Undefined for any other element. */
export function listingText(element: Element | undefined): string | undefined {
  if (!element || !isTag(element, 'table') || element.rows.length < 2) return undefined;
  const lines: string[] = [];
  for (const row of element.rows) {
    const margin = [...row.cells];
    const code = margin.pop();
    if (!code || !margin.length || margin.some((cell) => !/^\s*\d*\s*$/.test(cell.textContent))) return undefined;
    if (!lines.length && !isCode(code.querySelector('code, pre') ?? code)) return undefined;
    lines.push(code.textContent.replace(/\r?\n$/, ''));
  }
  return lines.join('\n');
}

function isCode(element: Element): boolean {
  const { whiteSpace, fontFamily } = styleOf(element);
  return /^(pre|break)/.test(whiteSpace) && fontFamily.includes('mono');
}

import { diffArrays } from 'diff';
import { shortenLine } from './excerpt';

const REMOVED_SHOWN = 4;
const MOST_EDITS = 2000;

/** The lines that changed, as `+` and `-` lines. Undefined when so much did that the page is better read anew. */
export function changedLines(before: readonly string[], after: readonly string[]): string[] | undefined {
  let head = 0;
  while (head < before.length && before[head] === after[head]) head++;
  let tail = 0;
  const room = Math.min(before.length, after.length) - head;
  while (tail < room && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const middle = (lines: readonly string[]): string[] => lines.slice(head, lines.length - tail);
  // A card's mark comes and goes with its neighbours, which is no news.
  const comparator = (a: string, b: string): boolean => a === b || isMarked(a, b) || isMarked(b, a);
  const edits = diffArrays(middle(before), middle(after), { comparator, maxEditLength: MOST_EDITS });
  return edits?.flatMap(({ added, removed, value }) => {
    const lines = value.filter((line) => line.trim());
    if (added) return lines.map((line) => `+ ${line}`.replaceAll('\n', '\n+ '));
    if (!removed) return [];
    // What is gone needs only to be recognised.
    const shown = lines.length > REMOVED_SHOWN + 1 ? lines.slice(0, REMOVED_SHOWN) : lines;
    const gone = shown.map((line) => `- ${shortenLine(line, 160).replaceAll('\n', ' ')}`);
    return shown === lines ? gone : [...gone, `- … and ${lines.length - shown.length} more lines`];
  });
}

/** Of the changed lines, those that are on the page now. */
export function withoutRemoved(changes: readonly string[]): string[] {
  return changes.filter((line) => !line.startsWith('- '));
}

function isMarked(line: string, bare: string): boolean {
  return line.length === bare.length + 2 && line.startsWith('* ') && line.endsWith(bare);
}

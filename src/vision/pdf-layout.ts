// Puts a PDF page's pieces of text into lines. A PDF has no cells, so only a wide gap tells "1|250" from "1 250".
import type { PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';

interface Piece {
  text: string;
  left: number;
  isRightToLeft?: boolean;
}

interface Cell {
  pieces: Piece[];
  left: number;
  right: number;
}

interface Line {
  cells: Cell[];
  baseline: number;
}

/** What is used of the library's annotations, which it leaves untyped. */
interface Annotation {
  subtype: string;
  rect: [left: number, bottom: number, right: number, top: number];
  hidden?: boolean;
  password?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  buttonValue?: string;
  fieldValue?: string | string[] | null;
  options?: { exportValue: string; displayValue: string }[];
  contentsObj?: { str: string };
}

/** In heights of the type. The spaces of justified text are narrower. */
const CELL_GAP = 1.5;

/** The page's own text, in the order of the file. */
export async function printedLines(page: PDFPageProxy): Promise<Line[]> {
  const lines: Line[] = [];
  let line: Line | undefined;
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue;
    const [, skew, , , left, baseline] = item.transform as [number, number, number, number, number, number];
    const [last, right] = [line?.cells.at(-1), left + item.width];
    const isBlank = !item.str.trim();
    const gap = last && !skew ? Math.max(left - last.right, last.left - right) : 0;
    const piece = { text: item.str, left, isRightToLeft: item.dir === 'rtl' };
    if (last && isBlank) last.pieces.push(piece);
    else if (last && gap <= CELL_GAP * item.height) {
      last.pieces.push(piece);
      last.left = Math.min(last.left, left);
      last.right = Math.max(last.right, right);
    } else if (!isBlank) {
      if (!line) {
        line = { cells: [], baseline };
        lines.push(line);
      }
      line.cells.push({ pieces: [piece], left, right });
    }
    if (item.hasEOL) line = undefined;
  }
  return lines;
}

/** What was typed into a form or onto the page is kept apart from its text. It joins the line that it stands on. */
export async function addEntries(page: PDFPageProxy, lines: Line[]): Promise<void> {
  for (const annotation of (await page.getAnnotations()) as Annotation[]) {
    const text = annotation.hidden ? '' : entryOf(annotation);
    if (!text.trim()) continue;
    const [left, bottom, right, top] = annotation.rect;
    const cell = { pieces: [{ text, left }], left, right };
    const beside = lines.find(({ baseline }) => baseline >= bottom - 2 && baseline <= top);
    if (beside) beside.cells.splice(beside.cells.findLastIndex((each) => each.left < left) + 1, 0, cell);
    else
      lines.splice(lines.findLastIndex(({ baseline }) => baseline > top) + 1, 0, { cells: [cell], baseline: bottom });
  }
}

function entryOf({ subtype, fieldValue, options, contentsObj, ...field }: Annotation): string {
  if (subtype === 'FreeText') return contentsObj?.str ?? '';
  if (field.radioButton) return fieldValue && fieldValue === field.buttonValue ? '☑' : '☐';
  if (field.checkBox) return fieldValue && fieldValue !== 'Off' ? '☑' : '☐';
  if (field.password) return fieldValue ? '••••' : '';
  const shown = (value: string): string => options?.find((each) => each.exportValue === value)?.displayValue ?? value;
  return [fieldValue ?? []].flat().map(shown).join(', ');
}

export function writeLines(lines: Line[]): string {
  let columns: Cell[] = [];
  const rows = lines.map(({ cells }) => {
    // A line with one cell may be a heading inside the table.
    if (cells.length > 1 && cells.length >= columns.length) columns = cells;
    return inColumns(cells, cells.length > 1 ? columns : cells).join('|');
  });
  return rows.join('\n');
}

/** A row with fewer cells than one above it has empty ones, if each of its own stands under a column. */
function inColumns(cells: Cell[], columns: Cell[]): string[] {
  const texts = cells.map(({ pieces }) => inReadingOrder(pieces).trim());
  const places = cells.map((cell) => columns.findIndex(({ left, right }) => cell.left < right && cell.right > left));
  if (places.includes(-1) || new Set(places).size < places.length) return texts;
  return columns.map((_, place) => texts[places.indexOf(place)] ?? '');
}

/** A browser prints Arabic and Hebrew a letter at a time from the left, and Arabic in the shapes that its letters take. */
function inReadingOrder(pieces: Piece[]): string {
  const texts = pieces.map(({ text }) =>
    text.replace(/[\ufb50-\ufdff\ufe70-\ufefc]/g, (shape) => shape.normalize('NFKC')),
  );
  const [backward, forward] = [
    pieces.filter(({ isRightToLeft }) => isRightToLeft),
    pieces.filter(({ isRightToLeft, text }) => !isRightToLeft && /[\p{L}\d]/u.test(text)),
  ];
  if ((backward[0]?.left ?? 0) >= (backward.at(-1)?.left ?? 0)) return texts.join('');
  const lengthOf = (some: Piece[]): number => some.reduce((sum, { text }) => sum + text.length, 0);
  const isBackward = lengthOf(backward) > lengthOf(forward);
  // A run in the other direction is turned by itself, with the spaces and signs inside it.
  const kinds = pieces.map((piece) => (piece.isRightToLeft ? 'R' : forward.includes(piece) ? 'L' : '-')).join('');
  for (const { index, 0: run } of kinds.matchAll(isBackward ? /L(-*L)*/g : /R(-*R)*/g))
    texts.splice(index, run.length, ...texts.slice(index, index + run.length).reverse());
  return (isBackward ? texts.reverse() : texts).join('');
}

// Text with a line through it.
import type { Part } from '../../snapshot/tree';
import { rangeOf } from '../dom/geometry';
import { dom } from '../dom/native';
import { elementOf, styleOf } from '../dom/tree';
import { isPainted } from './colours';
import { isDrawn, pseudoStylesOf } from './generated';

/** Whether a box is out of reach of the line that its parent's text has. */
export function escapesLine(style: CSSStyleDeclaration): boolean {
  return style.display.startsWith('inline-') || /absolute|fixed/.test(style.position) || style.float !== 'none';
}

export function isStruck(element: Element): boolean {
  return styleOf(element).textDecorationLine.includes('line-through');
}

/** A text that is struck as a whole. */
export function struck(text: string): string {
  return text.replaceAll('~~', '').replace(/\S(?:.*\S)?/s, '~~$&~~');
}

/** Marks the struck text of one walk. */
export class Strikes {
  private readonly settled = new Set<Part<Node>>();
  /** Classes whose elements are not positioned, and so hold no line. */
  private readonly plain = new Set<string>();

  /** Keeps these parts as they are when something around them is struck. */
  spare(parts: Part<Node>[]): void {
    for (const part of parts) this.settled.add(part);
  }

  /** Puts `~~` round the words, of which each line and each control has its own. */
  strike(parts: Part<Node>[]): void {
    let run: Part<Node>[] = [];
    const close = (): void => {
      const [first, last] = [run[0], run.at(-1)];
      if (first) first.text = first.text.replace(/\S/, '~~$&');
      if (last) last.text = `${last.text.trimEnd()}~~${last.text.slice(last.text.trimEnd().length)}`;
      run = [];
    };
    for (const part of parts) {
      if (this.settled.has(part)) close();
      else if (part.kind === 'text' || part.kind === 'verbatim') {
        if (part.text.trim()) run.push(part);
      } else {
        close();
        this.strike(part.children);
      }
    }
    close();
    this.spare(parts);
  }

  /** Whether a pseudo-element draws a line through an old price. It is slow, so ask only of a short number. */
  isCrossedOut(element: HTMLElement, classes: string, style: CSSStyleDeclaration, text: Node): boolean {
    if (this.plain.has(classes)) return false;
    // A carousel's bar may lie over a number that is not drawn.
    if (style.position !== 'static')
      return (
        pseudoStylesOf(element).some((line) => crosses(line, element)) && isPainted(styleOf(elementOf(text)).color)
      );
    this.plain.add(classes);
    return false;
  }
}

function crosses(line: CSSStyleDeclaration, element: HTMLElement): boolean {
  if (line.content !== '""' || line.position !== 'absolute' || !isDrawn(line)) return false;
  const px = Number.parseFloat;
  const border = px(line.borderTopWidth) + px(line.borderBottomWidth);
  const thickness = Math.max(px(line.height), border);
  const colour = border ? line[px(line.borderTopWidth) ? 'borderTopColor' : 'borderBottomColor'] : line.backgroundColor;
  if (!(thickness > 0 && thickness <= 4 && isPainted(colour))) return false;
  const [box, text] = [dom(element).getBoundingClientRect(), rangeOf(element).getBoundingClientRect()];
  const height = (box.top + px(line.top) + px(line.marginTop) + thickness / 2 - text.top) / text.height;
  const left = box.left + px(line.left);
  // A rule behind a heading or between two steps reaches far past the words.
  const slack = text.width / 4 + 4;
  const spans = Math.abs(left - text.left) < slack && Math.abs(left + px(line.width) - text.right) < slack;
  return spans && height > 0.3 && height < 0.7;
}

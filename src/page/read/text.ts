// What a text node reads as. Snapshots and extraction both decide it here.
import { dom } from '../dom/native';
import { parentOf, styleOf } from '../dom/tree';
import { withoutGlyphs } from './generated';
import type { Limits } from './limits';
import type { Privacy } from './privacy';

const NUMBER = /^\s*[-−]?\d/;

/** Reads the text nodes of one walk, in order. */
export class TextReader {
  /** What the last text has between it and the one before, which no character says: `^` in $19⁹⁹. Often empty. */
  joint = '';
  private last: Text | undefined;
  private lastText = '';

  constructor(
    private readonly limits: Limits,
    private readonly privacy: Privacy,
  ) {}

  /** `style` is that of the element around it. */
  read(node: Text, style: CSSStyleDeclaration): string {
    const text = this.privacy.screen(withoutGlyphs(this.limits.take(node.data)));
    this.joint = this.last && NUMBER.test(text) ? jointOf(this.last, this.lastText, node, style) : '';
    if (text.trim()) {
      this.last = node;
      this.lastText = text;
    }
    return this.joint ? text.trimStart() : text;
  }

  /** What follows is not on the line of what came before, or not in its control. */
  separate(): void {
    this.last = undefined;
  }
}

function jointOf(last: Text, lastText: string, node: Text, style: CSSStyleDeclaration): string {
  const [before, parent] = [parentOf(last), parentOf(node)];
  if (!before || !parent || before === parent) return '';
  if (style.verticalAlign === 'super' || dom(parent).localName === 'sup')
    return !/\S$/.test(lastText) ? '' : isNumerator(parent) ? ' ' : '^';
  if (!/\d$/.test(lastText.trimEnd())) return '';
  // Measuring text is slow, and blocks of one font size are the cells of a grid.
  const resized = style.fontSize !== styleOf(before).fontSize;
  if (!resized && style.display === 'block' && style.position === 'static' && style.transform === 'none') return '';
  const base = characterBox(last, last.data.trimEnd().length - 1);
  const next = characterBox(node, node.data.search(/\S/));
  const touches =
    Math.abs(next.left - base.right) < base.height / 2 && next.bottom > base.top && next.top < base.bottom;
  if (!touches) return '';
  // A font's baseline lies about a fifth of its height above the bottom of its box.
  const rise = base.bottom - base.height / 5 - (next.bottom - next.height / 5);
  if (Math.abs(rise) > base.height / 8) return rise > 0 ? '^' : '_';
  return resized ? ' ' : '';
}

/** Whether a stroke and a lowered number follow it, as in 1¹⁄₂. */
function isNumerator(raised: Element): boolean {
  const { nextSibling, nextElementSibling } = dom(raised);
  const hasStroke = /^[/⁄]$/.test(dom(nextSibling)?.textContent ?? '');
  return hasStroke && nextElementSibling !== null && styleOf(nextElementSibling).verticalAlign === 'sub';
}

function characterBox(node: Text, offset: number): DOMRect {
  const range = dom(node.ownerDocument).createRange();
  range.setStart(node, offset);
  range.setEnd(node, offset + 1);
  return range.getBoundingClientRect();
}

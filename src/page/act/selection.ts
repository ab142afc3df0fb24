// Finds a passage among an element's texts, and selects it.

import escapeStringRegexp from 'escape-string-regexp';
import type { Point } from '../dom/geometry';
import { dom } from '../dom/native';
import { ancestry, descendants, elementOf, type Field, isField, isText, styleOf, windowOf } from '../dom/tree';
import { codeEditorOf, inputOf } from '../editors/code-editors';
import { clipboard } from '../editors/editors';

/** A snapshot has line breaks between blocks, where their texts have none. Soft hyphens and direction marks are not seen. */
function patternOf(passage: string): RegExp {
  const parts = (passage.match(/\s+|\S/gu) ?? []).map((part) =>
    part.trim() ? escapeStringRegexp(part) : part.includes('\n') ? '\\s*' : '\\s+',
  );
  return new RegExp(parts.join('\\p{Cf}*'), 'gu');
}

/** The start and end of `passage` in each occurrence of `around`. */
function offsetsIn(text: string, passage: string, around: string): [number, number][] {
  return [...text.matchAll(patternOf(around))].flatMap(({ index, 0: whole }) => {
    const inner = patternOf(passage).exec(whole);
    return inner ? [[index + inner.index, index + inner.index + inner[0].length]] : [];
  });
}

export function rangesOf(root: HTMLElement, passage: string, around = passage): Range[] {
  // A find box keeps a copy of its text.
  const editor = codeEditorOf(root);
  const texts = [...descendants(root)].filter(
    (node): node is Text =>
      isText(node) &&
      (!editor || codeEditorOf(node) === editor) &&
      (dom(elementOf(node)).checkVisibility() || styleOf(elementOf(node)).display === 'contents'),
  );
  const position = (offset: number, atEnd: boolean): [Text, number] => {
    let left = offset;
    let index = 0;
    for (; left >= (texts[index] as Text).length + Number(atEnd); index++) left -= (texts[index] as Text).length;
    return [texts[index] as Text, left];
  };
  return offsetsIn(texts.map(({ data }) => data).join(''), passage, around)
    .slice(0, 100)
    .map(([start, end]) => {
      const range = dom(windowOf(root).document).createRange();
      range.setStart(...position(start, false));
      range.setEnd(...position(end, true));
      return range;
    });
}

export function selectRange({ startContainer, startOffset, endContainer, endOffset }: Range): void {
  windowOf(startContainer).getSelection()?.setBaseAndExtent(startContainer, startOffset, endContainer, endOffset);
}

/** Selects the passage if it occurs once, and gives how often it does. */
export function selectInField(field: Field, passage: string, around: string): number {
  const found = offsetsIn(field.value, passage, around);
  if (found[0] && !found[1]) {
    if (field.selectionStart === null) stepOver(field, ...found[0]);
    else field.setSelectionRange(...found[0]);
  }
  return found.length;
}

/** An email or number field has no selection range, but the document's selection moves in it as the arrow keys do. */
function stepOver(field: Field, start: number, end: number): void {
  const selection = windowOf(field).getSelection();
  field.select();
  selection?.modify('move', 'backward', 'lineboundary');
  for (let at = 0; at < end; at++) selection?.modify(at < start ? 'move' : 'extend', 'forward', 'character');
}

/** The element to search: a text's is its whole block, as a passage may run on into a link. */
export function scopeOf(node: Node): HTMLElement {
  const block = isText(node) && ancestry(node).find((each) => !/^(inline|contents)/.test(styleOf(each).display));
  return codeEditorOf(node) ?? (block || elementOf(node));
}

/** Selects as the mouse does: toolbars for a selection come up when its button does. */
export function selectAsMouse(range: Range): void {
  const last = elementOf(range.endContainer);
  dom(last).scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  selectRange(range);
  const { x: clientX, y: clientY } = edgeOf(range, true);
  for (const type of ['pointerup', 'mouseup'])
    dom(last).dispatchEvent(
      new (windowOf(last).PointerEvent)(type, { bubbles: true, composed: true, clientX, clientY }),
    );
}

export function edgeOf(range: Range, end: boolean): Point {
  const boxes = [...range.getClientRects()].filter(({ width }) => width);
  const { left = 0, right = 0, top = 0, height = 0 } = boxes.at(end ? -1 : 0) ?? {};
  return { x: end ? right - 1 : left + 1, y: top + height / 2 };
}

export function selectedText(field: HTMLElement): string {
  if (isField(field) && field.selectionStart !== null)
    return field.value.slice(field.selectionStart, field.selectionEnd ?? 0);
  if (!codeEditorOf(field)) return String(windowOf(field).getSelection());
  const input = inputOf(field);
  return clipboard(input, 'copy').text || (isField(input) ? selectedText(input) : '');
}

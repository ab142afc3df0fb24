// Finds code editors, and their parts.
import { ACE } from '../adapters/ace';
import type { CodeEditorKind } from '../adapters/code-editor';
import { CODEMIRROR_5, CODEMIRROR_6 } from '../adapters/codemirror';
import { MONACO } from '../adapters/monaco';
import { dom } from '../dom/native';
import { ancestry, closest, isRendered, isWithin } from '../dom/tree';

const KINDS = [MONACO, CODEMIRROR_5, CODEMIRROR_6, ACE];
const CODE_EDITOR = KINDS.map(({ root }) => `.${root}`).join();
const CODE_CLASS = new RegExp(`(^| )(${KINDS.map(({ root }) => root).join('|')})( |$)`);

export function kindOf(editor: Element): CodeEditorKind {
  return KINDS.find(({ root }) => dom(editor).classList.contains(root)) as CodeEditorKind;
}

export function isCodeEditor(element: Element, classes = dom(element).getAttribute('class') ?? ''): boolean {
  return CODE_CLASS.test(classes) && dom(element).querySelector(kindOf(element).line) !== null;
}

/** The editor whose text a node is a part of. Its own find or rename box is not. */
export function codeEditorOf(node: Node): HTMLElement | undefined {
  const editor = closest(node, CODE_EDITOR);
  return editor && !fieldsIn(editor).some((field) => isWithin(node, panelOf(field, editor))) ? editor : undefined;
}

/** The element that takes a code editor's keys. */
export function inputOf(editor: HTMLElement): HTMLElement {
  return (
    kindOf(editor)
      .inputs.map((input) => editor.querySelector<HTMLElement>(input))
      .find(Boolean) ?? editor
  );
}

/** The boxes that an editor has opened over its text, such as one to find or to rename. */
export function openPanelsOf(editor: HTMLElement): Set<HTMLElement> {
  const isOpen = (field: HTMLElement): boolean =>
    isRendered(field) && field.offsetWidth > 11 && !field.closest('[aria-hidden=true]');
  return new Set(
    fieldsIn(editor)
      .filter(isOpen)
      .map((field) => panelOf(field, editor)),
  );
}

function fieldsIn(editor: HTMLElement): HTMLElement[] {
  const input = inputOf(editor);
  return [...editor.querySelectorAll<HTMLElement>('input, textarea, select')].filter((field) => field !== input);
}

/** All that is around a field, short of the editor's text. */
function panelOf(field: HTMLElement, editor: HTMLElement): HTMLElement {
  const [input, { line }] = [inputOf(editor), kindOf(editor)];
  const chain = ancestry(field);
  const holdsText = (each: HTMLElement): unknown =>
    dom(each).contains(input) || dom(each).matches(line) || dom(each).querySelector(line);
  return chain[chain.findIndex(holdsText) - 1] ?? field;
}

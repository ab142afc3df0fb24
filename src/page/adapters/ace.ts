import type { CodeEditorKind, InstanceFinder } from './code-editor';

export const ACE: CodeEditorKind = { root: 'ace_editor', line: '.ace_line', inputs: ['textarea'] };

interface Editor {
  getValue(): string;
  setValue(text: string, cursor: number): void;
}

/** Where `setValue` leaves the caret. Without it, all the text stays selected. */
const AT_END = 1;

export const aceInstance: InstanceFinder = (root) => {
  const editor = (root as { env?: { editor?: Editor } }).env?.editor;
  return editor && { read: () => editor.getValue(), write: (text) => editor.setValue(text, AT_END) };
};

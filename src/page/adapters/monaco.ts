import type { CodeEditorKind, InstanceFinder } from './code-editor';

export const MONACO: CodeEditorKind = {
  root: 'monaco-editor',
  line: '.view-line',
  inputs: ['textarea.inputarea', '.native-edit-context', 'textarea'],
  content: '.view-lines',
  undoSelection: 'u',
};

interface Editor {
  getDomNode(): HTMLElement | null;
  getModel(): { getFullModelRange(): { getEndPosition(): unknown } } | null;
  getValue(): string;
  setPosition(position: unknown): void;
  executeEdits(source: string, edits: { range: unknown; text: string }[]): void;
}

export const monacoInstance: InstanceFinder = (root, win) => {
  const { monaco } = win as { monaco?: { editor?: { getEditors?(): Editor[] } } };
  const editor = monaco?.editor?.getEditors?.().find((each) => each.getDomNode() === root);
  return (
    editor && {
      read: () => editor.getValue(),
      write(text) {
        const all = () => editor.getModel()?.getFullModelRange();
        editor.executeEdits('paste', [{ range: all(), text }]);
        editor.setPosition(all()?.getEndPosition());
      },
    }
  );
};

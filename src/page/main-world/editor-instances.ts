// Runs in the main world. Where an editor's object can be reached from its element, it is the surest way in.
import type { Win } from '../dom/tree';

interface Instance {
  read(): string;
  write(text: string): void;
}

interface Valued {
  getValue(): string;
  setValue(text: string, cursor?: number): void;
}

interface CodeMirror6 {
  state: { doc: { length: number; toString(): string } };
  dispatch(change: { changes: { from: number; to: number; insert: string }; userEvent: string }): void;
}

interface Monaco {
  getDomNode(): HTMLElement | null;
  getModel(): { getFullModelRange(): unknown } | null;
  getValue(): string;
  executeEdits(source: string, edits: { range: unknown; text: string }[]): void;
}

interface Hooks {
  CodeMirror?: Valued;
  env?: { editor?: Valued };
  cmView?: { view?: CodeMirror6 };
  cmTile?: { view?: CodeMirror6 };
  monaco?: { editor?: { getEditors?(): Monaco[] } };
}

export function editorInstance(root: HTMLElement, win: Win): Instance | undefined {
  const valued = (root as Hooks).CodeMirror ?? (root as Hooks).env?.editor;
  if (valued) return { read: () => valued.getValue(), write: (text) => valued.setValue(text, 1) };

  const content = root.querySelector('.cm-content') as Hooks | null;
  const view = (content?.cmTile ?? content?.cmView)?.view;
  if (view) {
    return {
      read: () => view.state.doc.toString(),
      write: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, userEvent: 'input' }),
    };
  }

  const monaco = (win as Hooks).monaco?.editor?.getEditors?.().find((editor) => editor.getDomNode() === root);
  return (
    monaco && {
      read: () => monaco.getValue(),
      write: (text) => monaco.executeEdits('paste', [{ range: monaco.getModel()?.getFullModelRange(), text }]),
    }
  );
}

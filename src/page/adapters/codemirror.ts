import type { CodeEditorKind, InstanceFinder } from './code-editor';

export const CODEMIRROR_5: CodeEditorKind = {
  root: 'CodeMirror',
  line: '.CodeMirror-line',
  inputs: ['textarea', '[contenteditable=true]'],
};

export const CODEMIRROR_6: CodeEditorKind = { root: 'cm-editor', line: '.cm-line', inputs: ['.cm-content'] };

interface Editor {
  getValue(): string;
  setValue(text: string): void;
  lineCount(): number;
  setCursor(line: number, column: number, options: { scroll: boolean }): void;
}

interface View {
  state: { doc: { length: number; toString(): string } };
  dispatch(transaction: object): void;
}

export const codeMirror5Instance: InstanceFinder = (root) => {
  const editor = (root as { CodeMirror?: Editor }).CodeMirror;
  return (
    editor && {
      read: () => editor.getValue(),
      write(text) {
        editor.setValue(text);
        editor.setCursor(editor.lineCount(), 0, { scroll: false });
      },
    }
  );
};

export const codeMirror6Instance: InstanceFinder = (root) => {
  const content = root.querySelector('.cm-content') as { cmView?: { view?: View }; cmTile?: { view?: View } } | null;
  const view = (content?.cmTile ?? content?.cmView)?.view;
  return (
    view && {
      read: () => view.state.doc.toString(),
      write(insert) {
        view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, userEvent: 'input' });
        view.dispatch({ selection: { anchor: view.state.doc.length } });
      },
    }
  );
};

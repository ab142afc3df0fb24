// Runs in the main world. Where an editor's object can be reached from its element, it is the surest way in.
import { aceInstance } from '../adapters/ace';
import type { InstanceFinder } from '../adapters/code-editor';
import { codeMirror5Instance, codeMirror6Instance } from '../adapters/codemirror';
import { monacoInstance } from '../adapters/monaco';

export const editorInstance: InstanceFinder = (root, win) =>
  codeMirror5Instance(root, win) ??
  aceInstance(root, win) ??
  codeMirror6Instance(root, win) ??
  monacoInstance(root, win);

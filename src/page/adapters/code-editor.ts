import type { Win } from '../dom/tree';

/** How one library's code editor is built. */
export interface CodeEditorKind {
  /** The class of its outermost element. */
  root: string;
  /** Selectors of a drawn line, and of the elements that may take its keys, the best first. */
  line: string;
  inputs: string[];
  /** Selects what is as high as the whole text, if anything is. */
  content?: string;
  /** The letter that, with Control, puts the selection back as it was. */
  undoSelection?: string;
}

/** An editor's own object, which only the main world can reach. */
export interface EditorInstance {
  read(): string;
  /** Replaces all the text, and leaves the caret at its end, as typing would. */
  write(text: string): void;
}

export type InstanceFinder = (root: HTMLElement, win: Win) => EditorInstance | undefined;

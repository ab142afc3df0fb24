import { COPIED, INPUT } from '../dom/input-events';
import { dom } from '../dom/native';
import { isTextField, type Win } from '../dom/tree';
import { clipboardEvent, LIKE_REAL } from './events';
import type { Focus } from './focus';

/** The editing command that carries out each `inputType`. */
const COMMANDS = {
  insertText: 'insertText',
  insertFromPaste: 'insertText',
  insertParagraph: 'insertParagraph',
  insertLineBreak: 'insertLineBreak',
  deleteContentBackward: 'delete',
  deleteContentForward: 'forwardDelete',
  deleteByCut: 'delete',
  historyUndo: 'undo',
  historyRedo: 'redo',
  formatBold: 'bold',
  formatItalic: 'italic',
  formatUnderline: 'underline',
};

export type InputType = keyof typeof COMMANDS;

export function isEditable(element: HTMLElement): boolean {
  return isTextField(element) || dom(element).isContentEditable;
}

/** Changes text at the caret through the browser's own editing commands, which keep undo, `maxlength` and `input`. */
export class Editing {
  /** Stands in for the system's clipboard, which stays the user's. */
  private clipboard: DataTransfer | undefined;

  constructor(
    private readonly view: Win,
    private readonly focus: Focus,
  ) {
    view.addEventListener(INPUT, (event) => {
      const { detail } = event as CustomEvent<string | null>;
      if (!detail || detail === this.clipboard?.getData('text/plain')) return;
      this.clipboard = new view.DataTransfer();
      this.clipboard.setData('text/plain', detail);
    });
  }

  edit(inputType: InputType, data?: string): void {
    const target = this.focus.element;
    if (!isEditable(target) || (target as HTMLInputElement).readOnly) return;
    const selection = this.view.getSelection();
    const range = !isTextField(target) && selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    const targetRanges = range ? [new this.view.StaticRange(range)] : [];
    // Editing commands skip this event, and many rich editors do their work in it.
    const before = new this.view.InputEvent('beforeinput', { ...LIKE_REAL, inputType, data, targetRanges });
    if (!dom(target).dispatchEvent(before)) return;
    if (isTextField(target)) this.focus.willEdit(target);
    dom(this.view.document).execCommand(COMMANDS[inputType], false, data);
  }

  selectAll(): void {
    const target = this.focus.element;
    if (isTextField(target)) target.select();
    else dom(this.view.document).execCommand('selectAll');
    // The browser's own comes a task later, after the next key has gone to an editor that tracks the selection.
    dom(this.view.document).dispatchEvent(new this.view.Event('selectionchange'));
  }

  moveCaret(direction: string, unit: string, extend: boolean): void {
    this.view.getSelection()?.modify(extend ? 'extend' : 'move', direction, unit);
  }

  copy(type: 'copy' | 'cut'): void {
    const target = this.focus.element;
    const { event, data } = clipboardEvent(this.view, type);
    const handled = !dom(target).dispatchEvent(event);
    if (!handled) {
      if ((target as HTMLInputElement).type === 'password') return;
      const selected = isTextField(target)
        ? target.value.slice(target.selectionStart ?? 0, target.selectionEnd ?? undefined)
        : String(this.view.getSelection());
      if (!selected) return;
      data.setData('text/plain', selected);
      if (type === 'cut') this.edit('deleteByCut');
    }
    this.clipboard = data;
    const detail = data.getData('text/plain');
    if (detail) this.view.dispatchEvent(new this.view.CustomEvent(COPIED, { detail }));
  }

  paste(): void {
    if (!this.clipboard) return;
    const { event, data } = clipboardEvent(this.view, 'paste');
    for (const type of this.clipboard.types) data.setData(type, this.clipboard.getData(type));
    if (this.focus.element.dispatchEvent(event)) this.edit('insertFromPaste', data.getData('text/plain'));
  }
}

import { flagsOf, type KeyStroke, keyChanges, type Modifier } from '../act/keys';
import { dom } from '../dom/native';
import { isTextField, type Win } from '../dom/tree';
import { type Editing, type InputType, isEditable } from './editing';
import { announce, LIKE_REAL } from './events';
import { type Focus, radiosWith } from './focus';
import { scrollFrom } from './scroll';

const BUTTON = 'button, summary, input:is([type=button], [type=submit], [type=reset], [type=image])';
const SHORTCUTS: Record<string, InputType> = {
  z: 'historyUndo',
  y: 'historyRedo',
  b: 'formatBold',
  i: 'formatItalic',
  u: 'formatUnderline',
};
/** For each key that moves: which way, by what in text, and by how much of a pane. */
const MOVES: Record<string, [sign: 1 | -1, unit: string, screens: number]> = {
  ArrowLeft: [-1, 'character', 0],
  ArrowRight: [1, 'character', 0],
  ArrowUp: [-1, 'line', 0.05],
  ArrowDown: [1, 'line', 0.05],
  Home: [-1, 'lineboundary', 1e4],
  End: [1, 'lineboundary', 1e4],
  PageUp: [-1, 'documentboundary', 0.875],
  PageDown: [1, 'documentboundary', 0.875],
};

const WIDER: Record<string, string> = { character: 'word', lineboundary: 'documentboundary' };

/** Sends key events, and then does what the browser does for a real key but not for one made by script. */
export class Keyboard {
  constructor(
    private readonly view: Win,
    private readonly focus: Focus,
    private readonly editing: Editing,
  ) {}

  press(stroke: KeyStroke): void {
    const { key, modifiers } = stroke;
    const shortcut = modifiers.includes('Control') || modifiers.includes('Meta');
    const text = shortcut ? undefined : key === 'Enter' ? '\r' : stroke.text;
    const charCode = text?.codePointAt(0);
    const wanted =
      this.send('keydown', stroke) && (!charCode || this.send('keypress', stroke, { keyCode: charCode, charCode }));
    if (wanted) this.act(stroke, shortcut);
    const target = this.focus.element;
    const released = this.send('keyup', stroke);
    if (wanted && released && key === ' ' && dom(target).matches(`${BUTTON}, [type=checkbox], [type=radio]`))
      dom(target).click();
  }

  hold(before: Modifier[], after: Modifier[]): void {
    for (const { down, stroke } of keyChanges(before, after)) this.send(down ? 'keydown' : 'keyup', stroke);
  }

  private send(type: string, { key, code, keyCode, modifiers }: KeyStroke, more?: KeyboardEventInit): boolean {
    return dom(this.focus.element).dispatchEvent(
      new this.view.KeyboardEvent(type, {
        ...LIKE_REAL,
        view: this.view,
        key,
        code,
        keyCode,
        which: more?.keyCode ?? keyCode,
        ...flagsOf(modifiers),
        ...more,
      }),
    );
  }

  private act({ key, text, modifiers, command = '' }: KeyStroke, shortcut: boolean): void {
    const shift = modifiers.includes('Shift');
    const move = MOVES[key];
    // On macOS, the command says how far.
    const far = { Word: 'word', Line: 'lineboundary', Document: 'documentboundary' }[
      /Word|Line|Document/.exec(command)?.[0] ?? ''
    ];
    if (move) this.move(move, far ?? (shortcut ? WIDER[move[1]] : undefined), shift);
    else if (key === 'Backspace' || key === 'Delete')
      this.erase(key === 'Delete', far ?? (shortcut ? 'word' : undefined));
    else if (shortcut) this.shortcut(key.toLowerCase(), shift);
    else if (key === 'Tab') this.focus.tab(shift);
    else if (key === 'Enter') this.enter(shift);
    else if (key === 'Escape') this.escape();
    else if (text) this.editing.edit('insertText', text);
  }

  private erase(forward: boolean, unit: string | undefined): void {
    if (unit && !String(this.view.getSelection())) this.editing.moveCaret(forward ? 'forward' : 'backward', unit, true);
    this.editing.edit(forward ? 'deleteContentForward' : 'deleteContentBackward');
  }

  private shortcut(letter: string, shift: boolean): void {
    const edit = SHORTCUTS[letter === 'z' && shift ? 'y' : letter];
    if (edit) this.editing.edit(edit);
    else if (letter === 'a') this.editing.selectAll();
    else if (letter === 'c' || letter === 'x') this.editing.copy(letter === 'c' ? 'copy' : 'cut');
    else if (letter === 'v') this.editing.paste();
  }

  private enter(shift: boolean): void {
    const target = this.focus.element;
    if (dom(target).localName === 'textarea') this.editing.edit('insertLineBreak');
    else if (dom(target).isContentEditable) this.editing.edit(shift ? 'insertLineBreak' : 'insertParagraph');
    else if (dom(target).matches(`${BUTTON}, :any-link`)) dom(target).click();
    else if (dom(target).localName === 'input') {
      this.focus.commit();
      const { form } = target as HTMLInputElement;
      if (form) submitImplicitly(form);
    }
  }

  private escape(): void {
    const { document } = this.view;
    const popover = [...dom(document).querySelectorAll<HTMLElement>(':popover-open:not([popover=manual])')].at(-1);
    const dialog =
      dom(this.focus.element).closest<HTMLDialogElement>('dialog:modal') ?? dom(document).querySelector('dialog:modal');
    if (popover) popover.hidePopover();
    else if (dialog?.dispatchEvent(new this.view.Event('cancel', { cancelable: true }))) dialog.close();
  }

  private move([sign, unit, screens]: [1 | -1, string, number], far: string | undefined, extend: boolean): void {
    const target = this.focus.element;
    const input = target as HTMLInputElement;
    const arrow = unit === 'character' || unit === 'line';
    if (dom(target).localName === 'select') {
      this.moveOption(target as HTMLSelectElement, sign, arrow);
    } else if (input.type === 'radio' && arrow) {
      const group = radiosWith(input);
      const next = group.at((group.indexOf(input) + sign) % group.length);
      this.focus.moveTo(next);
      dom(next)?.click();
    } else if (input.type === 'range' || (input.type === 'number' && unit === 'line' && !input.readOnly)) {
      const before = input.value;
      const steps = unit === 'lineboundary' ? 1e9 * sign : unit === 'character' ? sign : -sign * (arrow ? 1 : 10);
      if (input.step === 'any') input.valueAsNumber = (input.valueAsNumber || 0) + steps;
      else input.stepUp(steps);
      if (input.value !== before) announce(input, 'input', 'change');
    } else if (isEditable(target)) {
      this.editing.moveCaret(sign > 0 ? 'forward' : 'backward', far ?? unit, extend);
    } else {
      scrollFrom(target, (height) => sign * screens * height);
    }
  }

  private moveOption(select: HTMLSelectElement, sign: 1 | -1, byOne: boolean): void {
    const ahead = [...select.options].filter(
      (option) => !option.disabled && (option.index - select.selectedIndex) * sign > 0,
    );
    const next = ahead.at(byOne === sign > 0 ? 0 : -1);
    if (!next) return;
    select.selectedIndex = next.index;
    announce(select, 'input', 'change');
  }
}

/** https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#implicit-submission */
function submitImplicitly(form: HTMLFormElement): void {
  const controls = [
    ...dom(dom(form).getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>('button, input'),
  ].filter((control) => control.form === form);
  const button = controls.find(({ type }) => type === 'submit' || type === 'image');
  if (button) button.click();
  else if (controls.filter(isTextField).length < 2) dom(form).requestSubmit();
}

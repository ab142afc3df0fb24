import type { Widget } from '../../snapshot/tree';
import { ask } from '../dom/channel';
import { INPUT } from '../dom/input-events';
import { dom } from '../dom/native';
import { activeElement, isElement, isIgnored, isTag, isText, styleOf, windowOf } from '../dom/tree';
import { ariaName } from '../read/names';
import { statesOf } from '../read/widgets';
import { clipboardEvent, isMac, LIKE_REAL } from '../synthetic/events';
import { codeEditorOf, inputOf, kindOf } from './code-editors';
import { formattingNote } from './formatting';

export function isEditingHost(element: HTMLElement, tag: string): boolean {
  const marked = dom(element).hasAttribute('contenteditable') || tag === 'body';
  return (
    marked && dom(element).isContentEditable && (tag === 'body' || !dom(dom(element).parentElement)?.isContentEditable)
  );
}

/** A rich editor's text, a line for each paragraph. `innerText` would put two between them. */
export function richText(host: HTMLElement): string {
  let text = '';
  let open = false;
  const endLine = (): void => {
    if (open) text += '\n';
    open = false;
  };
  const visit = (parent: HTMLElement): void => {
    const keeps = styleOf(parent).whiteSpace.match(/^(pre|break)/);
    for (const node of dom(parent).childNodes) {
      if (isText(node)) {
        const data = keeps ? node.data : node.data.replace(/[ \t\n]+/g, ' ').replace(open ? /^$/ : /^ /, '');
        text += data;
        open ||= data !== '';
      } else if (isTag(node, 'br')) {
        text += '\n';
        open = false;
      } else if (isElement(node) && styleOf(node).display !== 'none' && !isIgnored(node)) {
        const block = !/^(inline|contents)/.test(styleOf(node).display);
        if (block) endLine();
        visit(node);
        if (block) endLine();
      }
    }
  };
  visit(host);
  return text
    .replace(/\n$/, '')
    .replaceAll('\u00a0', ' ')
    .replace(/[\u200b\ufeff]/g, '');
}

/** Reads and writes editors, which draw only the lines in view and rewrite what is typed into them. */
export class Editors {
  private readonly copied = new WeakMap<Element, { look: string; text: string }>();

  codeWidget(editor: HTMLElement): Widget {
    const input = inputOf(editor);
    const { text, whole } = this.read(editor);
    const states = ['code', ...statesOf(input, input.localName), ...(whole ? [] : ['partial'])];
    return {
      role: 'textbox',
      states,
      label: ariaName(input) || ariaName(editor),
      shape: 'leaf',
      value: text,
      code: true,
    };
  }

  /** Of an editor that holds a secret, no part is quoted, as a part would not be masked. */
  richWidget(host: HTMLElement, role: string, concealed: boolean): Widget {
    const widget: Widget = {
      role: role === 'combobox' || role === 'searchbox' ? role : 'textbox',
      states: statesOf(host, dom(host).localName),
      label: ariaName(host),
      note: concealed ? undefined : formattingNote(host),
      shape: 'region',
    };
    // A document with links, pictures or tables in it is read like any page.
    if (dom(host).querySelector('a[href], img[src], input, button, table, iframe')) return widget;
    return { ...widget, shape: 'leaf', value: richText(host) };
  }

  read(editor: HTMLElement, fresh = false): { text: string; whole: boolean } {
    const text = ask(editor, 'read') ?? this.copy(editor, fresh);
    if (text !== undefined) return { text: text.replaceAll('\r\n', '\n'), whole: true };
    return { text: drawnLines(editor).join('\n'), whole: false };
  }

  write(editor: HTMLElement, text: string): void {
    if (ask(editor, `write ${text}`) !== undefined) return;
    const input = inputOf(editor);
    input.focus({ preventScroll: true });
    shortcut(input, 'a');
    clipboard(input, text ? 'paste' : 'cut', text);
  }

  /** Selects all and lets the editor's own copy handler fill a clipboard of ours. The user's is not touched. */
  private copy(editor: HTMLElement, fresh: boolean): string | undefined {
    const input = inputOf(editor);
    const before = activeElement(editor.ownerDocument);
    const { content, undoSelection } = kindOf(editor);
    const look = `${content && editor.querySelector<HTMLElement>(content)?.style.height} ${drawnLines(editor).join('\n')}`;
    const known = this.copied.get(editor);
    if (!fresh && known?.look === look) return known.text;

    // The page must not hear that the focus was borrowed, or it would close its menus.
    const win = windowOf(editor);
    const borrowed = new win.AbortController();
    const hush = (event: Event): void => {
      const [target] = event.composedPath();
      if (target === win || codeEditorOf(target as Node) !== editor) event.stopImmediatePropagation();
    };
    for (const type of ['blur', 'focusout', 'focus', 'focusin']) {
      win.addEventListener(type, hush, { capture: true, signal: borrowed.signal });
    }
    input.focus({ preventScroll: true });
    const selected = shortcut(input, 'a');
    const text = selected ? clipboard(input, 'copy').text : undefined;
    if (selected && undoSelection) shortcut(input, undoSelection);
    if (before !== input) {
      input.blur();
      before?.focus({ preventScroll: true });
    }
    borrowed.abort();
    if (text === undefined) return undefined;
    // With nothing to select, editors copy the caret's empty line.
    const whole = drawnLines(editor).join('\n') === '' ? '' : text;
    this.copied.set(editor, { look, text: whole });
    return whole;
  }
}

function drawnLines(editor: HTMLElement): string[] {
  return [...editor.querySelectorAll<HTMLElement>(kindOf(editor).line)]
    .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
    .map((line) => (line.textContent ?? '').replaceAll('\u00a0', ' ').replaceAll('\u200b', ''));
}

/** Sends Control (or Command) with a letter, and says whether the editor took it. */
function shortcut(input: HTMLElement, letter: string): boolean {
  const win = windowOf(input);
  const mac = isMac(win);
  const upper = letter.toUpperCase();
  const init = { key: letter, code: `Key${upper}`, keyCode: upper.charCodeAt(0), ctrlKey: !mac, metaKey: mac };
  const send = (type: string): boolean => input.dispatchEvent(new win.KeyboardEvent(type, { ...init, ...LIKE_REAL }));
  const taken = !send('keydown');
  send('keyup');
  return taken;
}

export function clipboard(
  target: HTMLElement,
  type: 'copy' | 'cut' | 'paste',
  text = '',
): { taken: boolean; text: string } {
  const win = windowOf(target);
  const { event, data } = clipboardEvent(win, type);
  data.setData('text/plain', text);
  // An editor whose every paragraph is a field of its own may keep plain lines in one, joined by breaks.
  if (type === 'paste' && isTag(target, 'p'))
    data.setData('text/html', text.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/.+/g, '<p>$&</p>'));
  // Some handlers ask the system's clipboard too.
  if (type === 'paste') win.dispatchEvent(new win.CustomEvent(INPUT, { detail: text }));
  const taken = !target.dispatchEvent(event);
  return { taken, text: data.getData('text/plain') };
}

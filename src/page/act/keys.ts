import { quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';

const MODIFIERS = ['Alt', 'Control', 'Meta', 'Shift'] as const;
export type Modifier = (typeof MODIFIERS)[number];

export interface KeyStroke {
  key: string;
  code: string;
  keyCode: number;
  /** What the key types, if anything. */
  text?: string;
  modifiers: Modifier[];
  /** On macOS, the editing command that the system would give the page for it. */
  command?: string | undefined;
}

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`F${n + 1}`, 112 + n])),
};

const ALIASES = new Map(
  Object.entries({
    ctrl: 'Control',
    controlormeta: 'Control',
    cmd: 'Meta',
    command: 'Meta',
    win: 'Meta',
    option: 'Alt',
    esc: 'Escape',
    return: 'Enter',
    del: 'Delete',
    up: 'ArrowUp',
    down: 'ArrowDown',
    left: 'ArrowLeft',
    right: 'ArrowRight',
    space: ' ',
    plus: '+',
    ...Object.fromEntries(Object.keys(NAMED).map((name) => [name.toLowerCase(), name])),
  }),
);

/** The keys of a US keyboard that are no letters: plain and shifted character, code, key code. */
const MARKS: [string, string, number][] = [
  ...[...')!@#$%^&*('].map((shifted, n): [string, string, number] => [`${n}${shifted}`, `Digit${n}`, 48 + n]),
  [' ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];

/** The stroke that types one character. Characters that no US key has get no code. */
export function strokeFor(char: string): KeyStroke {
  const upper = char.toUpperCase();
  if (/^[a-z]$/i.test(char)) {
    const modifiers: Modifier[] = char === upper ? ['Shift'] : [];
    return { key: char, code: `Key${upper}`, keyCode: upper.charCodeAt(0), text: char, modifiers };
  }
  const [chars = '', code = '', keyCode = 0] = MARKS.find(([chars]) => chars.includes(char)) ?? [];
  return { key: char, code, keyCode, text: char, modifiers: chars[1] === char ? ['Shift'] : [] };
}

/** Reads a key such as `Enter`, `a` or `Control+Shift+K`. */
export function parseKey(combination: string): KeyStroke {
  const names = (combination.trim() || combination).split(/(?<=.)\s*\+\s*(?=.)/s);
  const [last = '', ...held] = names.map((name) => ALIASES.get(name.toLowerCase()) ?? name).reverse();
  const keyCode = Object.hasOwn(NAMED, last) ? NAMED[last] : undefined;
  if ((!keyCode && [...last].length !== 1) || !held.every(isModifier)) {
    throw new PagehandError(
      'input',
      `${quote(combination)} is not a key. Give one such as Enter, ArrowDown or Control+A, or use type for text.`,
    );
  }
  const modifiers = held.reverse();
  const shortcut = modifiers.some((modifier) => modifier !== 'Shift');
  if (keyCode) {
    const code = isModifier(last) ? `${last}Left` : last;
    return { key: last, code, keyCode, modifiers, ...(last === 'Enter' && !shortcut && { text: '\r' }) };
  }
  // "Control+A" means the A key, not a capital.
  const char = modifiers.includes('Shift') ? shifted(last) : shortcut ? last.toLowerCase() : last;
  const { text, ...stroke } = strokeFor(char);
  return { ...stroke, modifiers: [...new Set([...modifiers, ...stroke.modifiers])], ...(!shortcut && { text }) };
}

/** Reads keys to hold, such as `Control+Shift`. */
export function parseModifiers(combination: string): Modifier[] {
  const names = (combination.match(/[^\s+,]+/g) ?? []).map((name) => ALIASES.get(name.toLowerCase()) ?? name);
  if (names.every(isModifier)) return [...new Set(names)];
  throw new PagehandError(
    'input',
    `"modifiers" takes Control, Shift, Alt and Meta, joined by +, not ${quote(combination)}.`,
  );
}

/** The presses and releases that lead from one set of held keys to another. */
export function keyChanges(before: Modifier[], after: Modifier[]): { down: boolean; stroke: KeyStroke }[] {
  return [
    ...before.map((key, n) => ({ down: false, stroke: { ...parseKey(key), modifiers: before.slice(n + 1) } })),
    ...after.map((key, n) => ({ down: true, stroke: { ...parseKey(key), modifiers: after.slice(0, n + 1) } })),
  ];
}

/** As an event's fields. */
export function flagsOf(keys: Modifier[]): EventModifierInit {
  const [altKey, ctrlKey, metaKey, shiftKey] = MODIFIERS.map((key) => keys.includes(key));
  return { altKey, ctrlKey, metaKey, shiftKey };
}

/** What Control does with these keys elsewhere, macOS does with others. */
const MAC_KEYS: Record<string, string> = {
  Home: 'Meta+ArrowUp',
  End: 'Meta+ArrowDown',
  ArrowLeft: 'Alt+ArrowLeft',
  ArrowRight: 'Alt+ArrowRight',
  Backspace: 'Alt+Backspace',
  Delete: 'Alt+Delete',
  y: 'Meta+Shift+Z',
};
const MAC_COMMANDS: Record<string, string> = {
  'Meta+a': 'selectAll',
  'Meta+c': 'copy',
  'Meta+x': 'cut',
  'Meta+v': 'paste',
  'Meta+V': 'pasteAndMatchStyle',
  'Meta+z': 'undo',
  'Meta+Z': 'redo',
  'Meta+b': 'toggleBold',
  'Meta+i': 'toggleItalic',
  'Meta+u': 'toggleUnderline',
  'Meta+ArrowUp': 'moveToBeginningOfDocument',
  'Meta+ArrowDown': 'moveToEndOfDocument',
  'Meta+ArrowLeft': 'moveToBeginningOfLine',
  'Meta+ArrowRight': 'moveToEndOfLine',
  'Meta+Backspace': 'deleteToBeginningOfLine',
  'Alt+ArrowLeft': 'moveWordLeft',
  'Alt+ArrowRight': 'moveWordRight',
  'Alt+Backspace': 'deleteWordBackward',
  'Alt+Delete': 'deleteWordForward',
};

/** The stroke that means the same on macOS, for an editing shortcut that was given with Control. Else that stroke. */
export function onMac(stroke: KeyStroke): KeyStroke {
  const { key, modifiers } = stroke;
  const own = MAC_KEYS[key] ?? (/^[abcfisuvxz]$/i.test(key) && `Meta+${key}`);
  if (!own || modifiers.filter((each) => each !== 'Shift').join() !== 'Control') return stroke;
  return parseKey(modifiers.includes('Shift') ? `Shift+${own}` : own);
}

export function withCommand(stroke: KeyStroke): KeyStroke {
  const { key, modifiers } = stroke;
  const name = MAC_COMMANDS[[...modifiers.filter((each) => each !== 'Shift'), key].join('+')];
  const extending = name?.startsWith('move') && modifiers.includes('Shift');
  return { ...stroke, command: extending ? `${name}AndModifySelection` : name };
}

export function isPaste({ key, modifiers }: KeyStroke): boolean {
  return key === 'Insert' ? modifiers.includes('Shift') : /^v$/i.test(key) && /Control|Meta/.test(modifiers.join());
}

export function nameOf({ key, modifiers }: KeyStroke): string {
  return [...modifiers, key.length > 1 ? key : key.toUpperCase()].join('+');
}

function shifted(char: string): string {
  return MARKS.find(([chars]) => chars[0] === char)?.[0][1] ?? char.toUpperCase();
}

function isModifier(name: string): name is Modifier {
  return MODIFIERS.includes(name as Modifier);
}

import { quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';

export type Modifier = 'Alt' | 'Control' | 'Meta' | 'Shift';

export interface KeyStroke {
  key: string;
  code: string;
  keyCode: number;
  /** What the key types, if anything. */
  text?: string;
  modifiers: Modifier[];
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

function shifted(char: string): string {
  return MARKS.find(([chars]) => chars[0] === char)?.[0][1] ?? char.toUpperCase();
}

function isModifier(name: string): name is Modifier {
  return /^(Alt|Control|Meta|Shift)$/.test(name);
}

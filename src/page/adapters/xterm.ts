// xterm.js. It may draw on a canvas, and keeps what has scrolled away only in its buffer, so that is read where it can be.
import { ask } from '../dom/channel';
import { dom } from '../dom/native';
import { activeElement, type Win } from '../dom/tree';

export const SCREEN = 'xterm-screen';
const MOST_LINES = 1000;

export interface Screen {
  /** The element that takes its keys. */
  input: HTMLElement | null;
  /** The lines that have scrolled away, and an element that is as far out of sight. */
  earlier: string;
  offScreen: Element;
  shown: string;
}

/** Undefined if its text is only a picture. */
export function readScreen(screen: Element): Screen | undefined {
  const shown = ask(screen, 'terminal shown') ?? drawnRows(screen);
  if (shown === undefined) return undefined;
  return {
    input: screen.querySelector('textarea'),
    earlier: ask(screen, 'terminal earlier') ?? '',
    offScreen: screen.querySelector('.composition-view') ?? screen,
    shown,
  };
}

/** All its text, if this element is a terminal's screen. */
export function terminalText(element: Element | undefined): string | undefined {
  const screen = element && dom(element).classList.contains(SCREEN) ? readScreen(element) : undefined;
  return screen && [screen.earlier, screen.shown].filter(Boolean).join('\n');
}

/** Each colour is a box of its own there, which would part words. */
function drawnRows(screen: Element): string | undefined {
  const rows = screen.querySelector('.xterm-rows')?.children;
  return rows && linesOf([...rows].map((row) => row.textContent.replaceAll('\u00a0', ' ')));
}

function linesOf(rows: string[]): string {
  return rows
    .map((row) => row.trimEnd())
    .join('\n')
    .trimEnd();
}

/** Whether the terminal in focus has run a command and shown no prompt since. */
export function isRunningCommand(document: Document): boolean {
  const active = activeElement(document);
  const screen = active?.localName === 'textarea' && active.matches(':read-write') && active.closest(`.${SCREEN}`);
  return Boolean(screen && ask(screen, 'terminal running'));
}

/** Whether this is a part of a terminal whose text is read. */
export function isReadAsText(canvas: Element): boolean {
  const screen = canvas.closest('.xterm')?.querySelector(`.${SCREEN}`);
  return Boolean(screen) && ask(screen as Element, 'terminal running') !== undefined;
}

interface Buffer {
  lines: { length: number; get(row: number): { isWrapped: boolean; translateToString(trim: boolean): string } };
  /** The first row of the screen, and the cursor's place on it. */
  ybase: number;
  x: number;
  y: number;
}

interface BufferService {
  buffer: Buffer;
  buffers: { normal: Buffer };
}

const services = new WeakMap<Element, BufferService>();

/** Runs in the main world. */
export function answerForTerminal(screen: Element, part: string | undefined, win: Win): string | undefined {
  const service = services.get(screen) ?? findService(screen, win);
  if (!service) return undefined;
  services.set(screen, service);
  const { buffer, buffers } = service;
  const { lines, ybase, x, y } = buffer;
  // A program that fills the screen, such as an editor, has no prompt to come back to.
  if (part === 'running')
    return buffer === buffers.normal && y && !x && !lines.get(ybase + y).translateToString(true) ? 'yes' : '';
  const textOf = (from: number, to: number): string => {
    let text = '';
    for (let row = from; row < to; row++) {
      const line = lines.get(row);
      text += (line.isWrapped || row === from ? '' : '\n') + line.translateToString(true);
    }
    return linesOf(text.split('\n'));
  };
  let top = ybase;
  while (top && lines.get(top).isWrapped) top--;
  if (part === 'shown') return textOf(top, lines.length);
  const first = Math.max(0, top - MOST_LINES);
  return (first ? `(${first} earlier lines not read)\n` : '') + textOf(first, top);
}

/**
 * Nothing leads from a terminal's element to its objects. But as the pointer enters another cell, it goes through its
 * link providers with `entries()`, and the built-in one holds the buffer. It is given none, so no link is shown.
 */
function findService(screen: Element, win: Win): BufferService | undefined {
  const { prototype } = win.Array;
  const { entries } = prototype;
  const { left, top, bottom } = screen.getBoundingClientRect();
  let found: BufferService | undefined;
  prototype.entries = function (this: ({ _bufferService?: BufferService } | undefined)[]) {
    const service = this[0]?._bufferService;
    found ??= service;
    return entries.call(service ? [] : this);
  };
  try {
    for (const clientY of [top, bottom])
      if (!found) screen.dispatchEvent(new win.MouseEvent('mousemove', { clientX: left, clientY }));
    screen.dispatchEvent(new win.MouseEvent('mouseleave'));
  } finally {
    prototype.entries = entries;
  }
  return found;
}

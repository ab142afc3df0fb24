import type { Protocol } from 'devtools-protocol';
import { type KeyStroke, keyChanges, type Modifier } from '../../page/act/keys';
import type { Point } from '../../page/dom/geometry';
import type { Frame, Input, Spot } from '../types';
import type { CdpTab } from './tab';

type Mouse = Protocol.Input.DispatchMouseEventRequest;
type Drag = Protocol.Input.DispatchDragEventRequest;

const LONGEST_HANDLER = 10_000;
const MODIFIERS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

function bitsOf(keys: Modifier[]): number {
  return keys.reduce((bits, name) => bits | MODIFIERS[name], 0);
}

/** Input as the operating system would deliver it. */
export class CdpInput implements Input {
  readonly real = true;
  private held = false;
  private heldKeys: Modifier[] = [];
  private drag: { data: Protocol.Input.DragData; entered: boolean } | undefined;

  constructor(private readonly tab: CdpTab) {
    tab.session.on('Input.dragIntercepted', ({ data }) => {
      this.drag = { data, entered: false };
    });
  }

  async move(spot: Spot): Promise<void> {
    if (!this.drag) return this.mouse('mouseMoved', spot, this.held ? { button: 'left', buttons: 1 } : {});
    if (!this.drag.entered) await this.dragEvent('dragEnter', spot, this.drag.data);
    this.drag.entered = true;
    await this.dragEvent('dragOver', spot, this.drag.data);
  }

  async click(spot: Spot, button: 'left' | 'right', count: 1 | 2): Promise<void> {
    for (let clickCount = 1; clickCount <= count; clickCount++) {
      // Both go at once, so that nothing can move in between.
      await Promise.all([
        this.mouse('mousePressed', spot, { button, clickCount, buttons: button === 'left' ? 1 : 2 }),
        this.mouse('mouseReleased', spot, { button, clickCount }),
      ]);
    }
  }

  async hold(spot: Spot): Promise<void> {
    // A native drag would go to the operating system, and end wherever the real pointer is.
    await this.tab.session.send('Input.setInterceptDrags', { enabled: true });
    this.held = true;
    await this.mouse('mousePressed', spot, { button: 'left', clickCount: 1, buttons: 1 });
  }

  async release(spot: Spot): Promise<void> {
    const { drag } = this;
    this.held = false;
    this.drag = undefined;
    try {
      if (drag) await this.dragEvent('drop', spot, drag.data);
      else await this.mouse('mouseReleased', spot, { button: 'left', clickCount: 1 });
    } finally {
      void this.tab.session.tell('Input.setInterceptDrags', { enabled: false });
    }
  }

  wheel(spot: Spot, { x, y }: Point): Promise<void> {
    return this.mouse('mouseWheel', spot, { deltaX: x, deltaY: y });
  }

  async holdKeys(_frame: Frame, keys: Modifier[]): Promise<void> {
    const changes = keyChanges(this.heldKeys, keys);
    this.heldKeys = keys;
    for (const { down, stroke } of changes) {
      const { key, code, keyCode: windowsVirtualKeyCode, modifiers } = stroke;
      const event = { key, code, windowsVirtualKeyCode, modifiers: bitsOf(modifiers), location: 1 };
      await this.tab.deliver(() =>
        this.tab.session.send('Input.dispatchKeyEvent', { ...event, type: down ? 'rawKeyDown' : 'keyUp' }),
      );
    }
  }

  async keys(_frame: Frame, strokes: KeyStroke[], signal?: AbortSignal): Promise<void> {
    const { session } = this.tab;
    for (const { key, code, keyCode, text, modifiers, command } of strokes) {
      signal?.throwIfAborted();
      const stroke = { key, code, windowsVirtualKeyCode: keyCode, modifiers: bitsOf(modifiers) };
      // A key event holds at most a few UTF-16 units; an input method enters the rest.
      const composed = text !== undefined && text.length > 1;
      const down = text && !composed ? { type: 'keyDown' as const, text } : { type: 'rawKeyDown' as const };
      await this.tab.deliver(() =>
        Promise.all([
          session.send('Input.dispatchKeyEvent', { ...stroke, ...down, ...(command && { commands: [command] }) }),
          composed && session.send('Input.insertText', { text }),
          session.send('Input.dispatchKeyEvent', { ...stroke, type: 'keyUp' }),
        ]),
      );
    }
  }

  async insertText(_frame: Frame, text: string): Promise<void> {
    await this.tab.deliver(() => this.tab.session.send('Input.insertText', { text }));
  }

  /** Drops files from the disk on a point, as from a file manager. */
  async dropFiles(spot: Spot, files: string[]): Promise<void> {
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) await this.dragEvent(type, spot, data);
  }

  private mouse(type: Mouse['type'], { top }: Spot, more: Partial<Mouse>): Promise<void> {
    const event = { type, x: top.x, y: top.y, modifiers: bitsOf(this.heldKeys), ...more };
    return this.tab.deliver(() => this.tab.session.send('Input.dispatchMouseEvent', event), LONGEST_HANDLER);
  }

  private dragEvent(type: Drag['type'], { top }: Spot, data: Drag['data']): Promise<void> {
    const event = { type, x: top.x, y: top.y, modifiers: bitsOf(this.heldKeys), data };
    return this.tab.deliver(() => this.tab.session.send('Input.dispatchDragEvent', event));
  }
}

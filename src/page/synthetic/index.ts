import type { KeyStroke, Modifier } from '../act/keys';
import type { Point } from '../dom/geometry';
import type { Win } from '../dom/tree';
import { Editing } from './editing';
import { Focus } from './focus';
import { Keyboard } from './keyboard';
import { Mouse } from './mouse';

/** One thing that a hand does with a mouse or a keyboard. */
export type Gesture =
  | { type: 'move'; to: Point }
  | { type: 'leave' }
  | { type: 'down'; button: 0 | 2; count: number }
  | { type: 'up'; cancelled?: boolean }
  | { type: 'wheel'; delta: Point }
  | { type: 'modifiers'; keys: Modifier[] }
  | { type: 'key'; stroke: KeyStroke }
  | { type: 'text'; text: string };

/** Makes the function that plays gestures in `view` as script-made events, for drivers with no real input. */
export function createSyntheticInput(view: Win): (gesture: Gesture) => void {
  const focus = new Focus(view);
  const editing = new Editing(view, focus);
  const keyboard = new Keyboard(view, focus, editing);
  const mouse = new Mouse(view, focus);
  return (gesture) => {
    switch (gesture.type) {
      case 'move':
        return mouse.move(gesture.to);
      case 'leave':
        return mouse.leave();
      case 'down':
        return mouse.down(gesture.button, gesture.count);
      case 'up':
        return mouse.up(gesture.cancelled);
      case 'wheel':
        return mouse.wheel(gesture.delta);
      case 'modifiers': {
        const before = mouse.keys;
        mouse.keys = gesture.keys;
        return keyboard.hold(before, gesture.keys);
      }
      case 'key':
        return keyboard.press(gesture.stroke);
      case 'text':
        return editing.edit('insertText', gesture.text);
    }
  };
}

// The engine and its script in the page's main world share only the DOM, so they talk by events.
// The page can answer these too: an answer is page data, like any text on it.
import { dom } from './native';
import { windowOf } from './tree';

export type Question =
  | `work ${number}`
  | 'cause'
  | `forget ${number} ${number}`
  | 'unseen'
  | 'unseen in'
  | 'handlers'
  | `terminal ${'earlier' | 'shown' | 'running'}`
  | 'read'
  | `write ${string}`;

export const ASK = 'pagehand:ask';
export const ANSWER = 'pagehand:answer';
/** The extension's picker answers the first with the second, fired at the element that the user chose. */
export const POINT = 'pagehand:point';
export const POINTED = 'pagehand:pointed';

/** Gives undefined when nothing answers. */
export function ask(about: Node, question: Question): string | undefined {
  const win = windowOf(about);
  // A removed frame's document has no window.
  if (!win) return undefined;
  let answer: string | undefined;
  const listen = (event: Event): void => {
    const { detail } = event as CustomEvent<unknown>;
    if (typeof detail === 'string') answer = detail;
  };
  // The event's target names the element; a listener outside its shadow root sees it in the event's path.
  win.addEventListener(ANSWER, listen);
  dom(about).dispatchEvent(new win.CustomEvent(ASK, { detail: question, composed: true }));
  win.removeEventListener(ANSWER, listen);
  return answer;
}

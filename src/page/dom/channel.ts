// The engine and its script in the page's main world share only the DOM, so they talk by events.
// The page can answer these too: an answer is page data, like any text on it.
import { dom } from './native';
import { type Win, windowOf } from './tree';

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

const ASK = 'pagehand:ask';
const ANSWER = 'pagehand:answer';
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

/** In the main world. `answer` gives undefined for a question that is not its own. */
export function answerWith(win: Win, answer: (question: string, about: HTMLElement) => string | undefined): void {
  const { CustomEvent } = win;
  const listen = (event: Event): void => {
    const detail = answer(String((event as CustomEvent).detail), event.composedPath()[0] as HTMLElement);
    if (detail !== undefined) win.dispatchEvent(new CustomEvent(ANSWER, { detail }));
  };
  win.addEventListener(ASK, listen, true);
}

import { announceHandlers } from '../adapters/react';
import { answerForTerminal } from '../adapters/xterm';
import { ANSWER, ASK, ask } from '../dom/channel';
import type { Win } from '../dom/tree';
import { hookClipboard } from './clipboard';
import { editorInstance } from './editor-instances';
import { trackUnseen } from './hooks';
import { trackWork } from './work';

/**
 * Answers what the engine cannot see from an isolated world: pending work, closed roots, handlers, editors and terminals.
 * False if that is done already.
 */
export function serveMainWorld(win: Win): boolean {
  if (ask(win.document, 'cause') !== undefined) return false;
  hookClipboard(win);
  const work = trackWork(win);
  const { CustomEvent } = win;
  const unseen = trackUnseen(win);
  const answer = (question: string, about: EventTarget | undefined): string | undefined => {
    const [word, from, to] = question.split(' ', 3);
    if (word === 'work') return work.report(Number(from));
    if (word === 'cause') return work.causedAt();
    if (word === 'terminal') return answerForTerminal(about as Element, from, win);
    if (word === 'forget') work.forget(Number(from), Number(to));
    else if (question === 'handlers') announceHandlers(about as Element);
    else if (question === 'unseen') return unseen.counts();
    else if (question === 'unseen in') return unseen.mayBeIn(about as Element) ? 'yes' : '';
    else {
      const editor = editorInstance(about as HTMLElement, win);
      if (question !== 'read') editor?.write(question.slice('write '.length));
      return editor?.read();
    }
    return '';
  };
  win.addEventListener(
    ASK,
    (event) => {
      const detail = answer(String((event as CustomEvent).detail), event.composedPath()[0]);
      win.dispatchEvent(new CustomEvent(ANSWER, { detail }));
    },
    true,
  );
  return true;
}

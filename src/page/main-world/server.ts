import { announceHandlers } from '../adapters/react';
import { answerForTerminal } from '../adapters/xterm';
import { answerWith, ask } from '../dom/channel';
import type { Win } from '../dom/tree';
import { hookClipboard } from './clipboard';
import { editorInstance } from './editor-instances';
import { trackWork } from './work';

/**
 * Answers what the engine cannot see from an isolated world: pending work, handlers, editors and terminals.
 * False if that is done already.
 */
export function serveMainWorld(win: Win): boolean {
  if (ask(win.document, 'cause') !== undefined) return false;
  hookClipboard(win);
  const work = trackWork(win);
  answerWith(win, (question, about) => {
    const [word, from, to] = question.split(' ', 3);
    if (word === 'work') return work.report(Number(from));
    if (word === 'cause') return work.causedAt();
    if (word === 'terminal') return answerForTerminal(about, from, win);
    if (word === 'forget') work.forget(Number(from), Number(to));
    if (word === 'handlers') announceHandlers(about);
    const editor = word === 'read' || word === 'write' ? editorInstance(about, win) : undefined;
    if (word === 'write') editor?.write(question.slice('write '.length));
    return editor?.read();
  });
  return true;
}

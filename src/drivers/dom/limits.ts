// What an action can set off that a page script cannot follow. Each is stopped before it blocks the page or goes
// unseen, and becomes a refusal.

import { dom } from '../../page/dom/native';
import { navigationOf } from '../../page/dom/navigation';
import type { Win } from '../../page/dom/tree';
import { wrapMethod } from '../../page/main-world/wrap-method';
import { quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';
import { describeClosedAlert, fenceDialog } from '../dialogs';
import { interceptOpeningCalls, interceptOpeningEvents } from '../openings';

export interface LimitListener {
  refuse(error: PagehandError): void;
  notice(text: string): void;
  /** Whether the user's rules let the document be replaced by this one. */
  allows(url: string): boolean;
  /** The document has begun to unload. */
  leaving(): void;
}

export const USE_EXTENSION = 'The Pagehand extension can.';
const HAND_OVER = `Ask the user to do this step. ${USE_EXTENSION}`;

/** `what` completes "A page script cannot". */
export function beyondScript(what: string, more = ''): PagehandError {
  return new PagehandError('unsupported', `a page script cannot ${what}. ${HAND_OVER}${more}`);
}

export function noFiles(): PagehandError {
  return beyondScript('choose a file from disk');
}

/** Watches `win` until `signal` aborts. */
export function watchLimits(win: Win, listener: LimitListener, signal: AbortSignal): void {
  const refuse = (error: PagehandError): true => {
    listener.refuse(error);
    return true;
  };
  wrapMethod(win, 'alert', (_call, _, [message]) => listener.notice(describeClosedAlert(message)), signal);
  wrapMethod(win, 'print', () => listener.refuse(beyondScript('work the print dialog')), signal);
  for (const type of ['confirm', 'prompt'] as const) {
    const cancel = (_call: unknown, _: unknown, [message]: unknown[]): false | null => {
      refuse(
        beyondScript(`answer the native ${type} dialog that opened, so it was cancelled`, `\n${fenceDialog(message)}`),
      );
      return type === 'confirm' ? false : null;
    };
    wrapMethod(win, type, cancel, signal);
  }

  const openings = {
    popup: (url: string) =>
      refuse(
        beyondScript(
          `follow a new tab or popup, so ${quote(url)} was not opened`,
          ' An address on this site can be opened with navigate.',
        ),
      ),
    chooser: () => refuse(noFiles()),
  };
  interceptOpeningEvents(win, openings, signal);
  interceptOpeningCalls(win, openings, signal);

  let handedOff = false;
  win.addEventListener('beforeunload', (event) => event.isTrusted && !handedOff && listener.leaving(), { signal });
  navigationOf(win)?.addEventListener(
    'navigate',
    (event) => {
      const { destination, downloadRequest } = event;
      handedOff = downloadRequest !== null || !/^(https?|file|about|blob):/.test(destination.url);
      if (destination.sameDocument || !event.cancelable) return;
      if (!listener.allows(destination.url)) return event.preventDefault();
      if (downloadRequest !== null)
        listener.notice(`The page began a download of ${quote(downloadRequest || destination.url)}.`);
      if (handedOff || !wouldAskToStay(win)) return;
      event.preventDefault();
      listener.refuse(
        beyondScript('answer the dialog that asks whether to lose unsaved changes, so the page was not left'),
      );
    },
    { signal },
  );
}

/** A browser shows that dialog only after a real click, and would otherwise drop the changes without a word. */
export function wouldAskToStay(win: Win): boolean {
  const event = dom(win.document).createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  return !win.dispatchEvent(event) || Boolean(event.returnValue);
}

// What an action can set off that a page script cannot follow. Each is stopped before it blocks the page or goes
// unseen, and becomes a refusal.

import { isTag, type Win } from '../../page/dom/tree';
import { quote } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';
import { describeClosedAlert, fenceDialog } from '../dialogs';
import { unwatched } from './watch';

export interface Witness {
  refuse(error: PagehandError): void;
  notice(text: string): void;
  /** Whether the user's rules let the document be replaced by this one. */
  allows(url: string): boolean;
  /** The document has begun to unload. */
  leaving(): void;
}

/** The part of the Navigation API that is used here. Not every browser has it. */
export interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  downloadRequest: string | null;
  formData: FormData | null;
  userInitiated: boolean;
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
export function watchLimits(win: Win, witness: Witness, signal: AbortSignal): void {
  const replace = <Owner extends object>(owner: Owner, methods: Partial<Owner>): void => {
    const originals = Object.keys(methods).map((name) => [name, owner[name as keyof Owner]]);
    Object.assign(owner, methods);
    signal.addEventListener('abort', () => Object.assign(owner, Object.fromEntries(originals)));
  };

  const cancel = (type: string, message: unknown): void =>
    witness.refuse(
      beyondScript(`answer the native ${type} dialog that opened, so it was cancelled`, `\n${fenceDialog(message)}`),
    );
  const popup = (url: string): PagehandError =>
    beyondScript(
      `follow a new tab or popup, so ${quote(url)} was not opened`,
      ' An address on this site can be opened with navigate.',
    );

  const { open } = win;
  const { click } = win.HTMLElement.prototype;
  replace(win, {
    alert: (message) => witness.notice(describeClosedAlert(message)),
    confirm(message) {
      cancel('confirm', message);
      return false;
    },
    prompt(message) {
      cancel('prompt', message);
      return null;
    },
    print: () => witness.refuse(beyondScript('work the print dialog')),
    open(url, target, features) {
      if (!opensTab(win, target || '_blank')) return open.call(win, url, target, features);
      witness.refuse(popup(String(url ?? '')));
      return null;
    },
  });

  // In an inline handler, `open` is the document's, which with three arguments opens a popup too.
  const { open: rewrite } = win.Document.prototype;
  replace(win.Document.prototype, {
    open: new Proxy(rewrite, {
      apply: (original, self, args) => Reflect.apply(args.length > 2 ? win.open : original, self, args),
    }),
  });
  const { submit } = win.HTMLFormElement.prototype;
  replace(win.HTMLFormElement.prototype, {
    submit(this: HTMLFormElement) {
      if (opensTab(win, this.getAttribute('target')))
        witness.refuse(popup(this.getAttribute('action') ?? win.location.href));
      else submit.call(this);
    },
  });
  const { showPicker } = win.HTMLInputElement.prototype;
  replace(win.HTMLInputElement.prototype, {
    showPicker(this: HTMLInputElement) {
      if (this.type === 'file') witness.refuse(noFiles());
      else showPicker.call(this);
    },
  });

  const checkClick = (event: Event): void => {
    const path = event.composedPath() as Node[];
    const link = path.find((node) => isTag(node, 'a') || isTag(node, 'area'));
    const [target] = path;
    if (target && isTag(target, 'input') && target.type === 'file') unlessHandled(event, noFiles());
    else if (link?.href && !link.hasAttribute('download') && opensTab(win, link.target))
      unlessHandled(event, popup(link.href));
  };
  /** Cancels the event's default once the page's own handlers have had their turn. */
  const unlessHandled = (event: Event, error: PagehandError): void => {
    if (event.isTrusted && event.type === 'click') return;
    const path = event.composedPath();
    const last = (each: Event): void => {
      if (each !== event || event.defaultPrevented || (!event.cancelBubble && event.currentTarget !== path.at(-1)))
        return;
      event.preventDefault();
      witness.refuse(error);
    };
    unwatched(() => {
      for (const node of path) node.addEventListener(event.type, last, { signal });
    });
  };
  win.addEventListener('click', checkClick, { capture: true, signal });
  // Events of an element that is in no document never reach the window.
  replace(win.HTMLElement.prototype, {
    click(this: HTMLElement) {
      if (!this.isConnected) this.addEventListener('click', checkClick, { capture: true, once: true });
      click.call(this);
    },
  });
  win.addEventListener(
    'submit',
    (event) => {
      const form = event.target as HTMLFormElement;
      const target = event.submitter?.getAttribute('formtarget') ?? form.getAttribute('target');
      if (opensTab(win, target)) unlessHandled(event, popup(form.getAttribute('action') ?? win.location.href));
    },
    { capture: true, signal },
  );

  let handedOff = false;
  win.addEventListener('beforeunload', (event) => event.isTrusted && !handedOff && witness.leaving(), { signal });
  (win as { navigation?: EventTarget }).navigation?.addEventListener(
    'navigate',
    (event) => {
      const { destination, downloadRequest } = event as NavigateEvent;
      handedOff = downloadRequest !== null || !/^(https?|file|about|blob):/.test(destination.url);
      if (destination.sameDocument || !event.cancelable) return;
      if (!witness.allows(destination.url)) return event.preventDefault();
      if (downloadRequest !== null)
        witness.notice(`The page began a download of ${quote(downloadRequest || destination.url)}.`);
      if (handedOff || !wouldAskToStay(win)) return;
      event.preventDefault();
      witness.refuse(
        beyondScript('answer the dialog that asks whether to lose unsaved changes, so the page was not left'),
      );
    },
    { signal },
  );
}

/** Whether a link or a form with this `target` leads out of the tab. */
export function opensTab(win: Win, target: string | null): boolean {
  const name = target || win.document.querySelector('base[target]')?.getAttribute('target') || '_self';
  const isFrame = (): boolean => [win, win.parent].some((each) => hasFrame(each, name));
  return !/^_(self|top|parent)$/i.test(name) && name !== win.name && !isFrame();
}

function hasFrame(win: Window, name: string): boolean {
  try {
    return win.document.querySelector(`:is(iframe, frame)[name="${CSS.escape(name)}"]`) !== null;
  } catch {
    return false;
  }
}

/** A browser shows that dialog only after a real click, and would otherwise drop the changes without a word. */
export function wouldAskToStay(win: Win): boolean {
  const event = win.document.createEvent('BeforeUnloadEvent');
  event.initEvent('beforeunload', false, true);
  return !win.dispatchEvent(event) || Boolean(event.returnValue);
}

// Popups and file choosers, which a browser opens only for real input. The drivers whose input is made by script catch
// them here. Runs in the page.
import { dom } from '../page/dom/native';
import { isTag, type Win } from '../page/dom/tree';
import { wrapMethod } from '../page/main-world/wrap-method';
import { unwatched } from './dom/watch';

/** Each gives true if it has taken the matter over, so that the browser must do nothing. */
export interface OpeningHandlers {
  popup(url: string, by: 'link' | 'script' | 'form'): boolean;
  chooser(input: HTMLInputElement): boolean;
}

/** Catches those that are the default of a click or a submit. Works in any world. */
export function interceptOpeningEvents(win: Win, handlers: OpeningHandlers, signal: AbortSignal): void {
  win.addEventListener('click', (event) => onClick(win, event, handlers), { capture: true, signal });
  const onSubmit = (event: SubmitEvent): void => {
    const form = event.target as HTMLFormElement;
    if (opensTab(win, event.submitter?.getAttribute('formtarget') ?? dom(form).getAttribute('target')))
      unlessPrevented(event, () => handlers.popup(actionOf(win, form), 'form'));
  };
  win.addEventListener('submit', onSubmit, { capture: true, signal });
}

/** Catches those that a script asks for with no event that reaches the window. Works in the main world only. */
export function interceptOpeningCalls(win: Win, handlers: OpeningHandlers, signal?: AbortSignal): void {
  const opensPopup = ([url = '', target]: unknown[]): boolean =>
    opensTab(win, `${target || '_blank'}`) && handlers.popup(`${url}`, 'script');
  wrapMethod(win, 'open', (call, _, args) => (opensPopup(args) ? null : call()), signal);
  // In an inline handler, `open` is the document's, which with three arguments opens a popup too.
  wrapMethod(
    win.Document.prototype,
    'open',
    (call, _, args) => (args.length > 2 && opensPopup(args) ? null : call()),
    signal,
  );
  wrapMethod(
    win.HTMLFormElement.prototype,
    'submit',
    (call, form) =>
      opensTab(win, dom(form).getAttribute('target')) && handlers.popup(actionOf(win, form), 'form')
        ? undefined
        : call(),
    signal,
  );
  wrapMethod(
    win.HTMLInputElement.prototype,
    'showPicker',
    (call, input) => (input.type === 'file' && handlers.chooser(input) ? undefined : call()),
    signal,
  );
  const click = (call: () => unknown, element: HTMLElement): unknown => {
    if (dom(element).isConnected) return call();
    const listener = (event: Event): void => onClick(win, event, handlers);
    unwatched(() => dom(element).addEventListener('click', listener, true));
    try {
      return call();
    } finally {
      dom(element).removeEventListener('click', listener, true);
    }
  };
  wrapMethod(win.HTMLElement.prototype, 'click', click, signal);
}

function onClick(win: Win, event: Event, handlers: OpeningHandlers): void {
  if (event.isTrusted) return;
  const path = event.composedPath() as Node[];
  const [target] = path;
  const link = path.find((node) => isTag(node, 'a') || isTag(node, 'area'));
  if (target && isTag(target, 'input') && target.type === 'file')
    unlessPrevented(event, () => handlers.chooser(target));
  else if (link?.href && !link.hasAttribute('download') && opensTab(win, link.target))
    unlessPrevented(event, () => handlers.popup(link.href, 'link'));
}

/** Offers the event's default to `takeOver` once the page's own handlers have had their turn, wherever one stops it. */
function unlessPrevented(event: Event, takeOver: () => boolean): void {
  const path = event.composedPath();
  const last = (each: Event): void => {
    if (each !== event || event.defaultPrevented) return;
    if ((event.cancelBubble || event.currentTarget === path.at(-1)) && takeOver()) event.preventDefault();
  };
  const signal = AbortSignal.timeout(0);
  unwatched(() => {
    for (const node of path) dom(node).addEventListener(event.type, last, { signal });
  });
}

function actionOf(win: Win, form: HTMLFormElement): string {
  return dom(form).getAttribute('action') ?? win.location.href;
}

/** Whether a link or a form with this `target` leads out of the tab. */
function opensTab(win: Win, target: string | null): boolean {
  const name = target || dom(win.document).querySelector('base[target]')?.getAttribute('target') || '_self';
  const isFrame = (): boolean => [win, win.parent].some((each) => hasFrame(each, name));
  return !/^_(self|top|parent)$/i.test(name) && name !== win.name && !isFrame();
}

function hasFrame(win: Window, name: string): boolean {
  try {
    return dom(win.document).querySelector(`:is(iframe, frame)[name="${CSS.escape(name)}"]`) !== null;
  } catch {
    return false;
  }
}

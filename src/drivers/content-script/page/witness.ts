import { isTag } from '../../../page/dom/tree';
import { type NavigateEvent, opensTab, wouldAskToStay } from '../../dom/limits';
import type { Happening } from '../messages';
import { TELL } from './events';

/** How long after our input the page's doings still count as its result. */
const AFTERMATH = 3000;

/** Reports what script-made input sets off and the browser then holds back: dialogs, new tabs and file choosers. */
export class Witness {
  /** The file input that was clicked last. */
  chooser: HTMLInputElement | undefined;
  private actingUntil = 0;

  constructor(
    private readonly send: (happening: Happening) => void,
    private readonly signal: AbortSignal,
  ) {
    const { navigation } = window as { navigation?: EventTarget };
    addEventListener(TELL, (event) => this.relay(event as CustomEvent<string>), { signal });
    addEventListener('click', (event) => this.onClick(event), { capture: true, signal });
    navigation?.addEventListener('navigate', (event) => this.onNavigate(event as NavigateEvent), { signal });
    // From here on it is the user who acts.
    for (const type of ['pointerdown', 'keydown']) {
      addEventListener(type, (event) => event.isTrusted && this.standDown(), { capture: true, signal });
    }
  }

  during<Reply>(method: string, call: () => Reply): Reply {
    if (method === 'startWork' || method === 'gesture') this.actingUntil = performance.now() + AFTERMATH;
    return call();
  }

  standDown(): void {
    this.actingUntil = 0;
  }

  private get acting(): boolean {
    return performance.now() < this.actingUntil;
  }

  /** The page can fire this event too, so only known fields pass. */
  private relay(event: CustomEvent<string>): void {
    const { type, dialog, message, url } = JSON.parse(event.detail);
    if (type === 'dialog' && /^(alert|confirm|prompt)$/.test(dialog.type)) {
      this.send({ type, dialog: { type: dialog.type, message: String(dialog.message) } });
    } else if (type === 'dialog-closed') this.send({ type });
    else if (this.acting && type === 'alert') {
      event.preventDefault();
      this.send({ type, message: String(message) });
    } else if (this.acting && type === 'open') this.open(String(url), event);
  }

  private open(url: string, event: Event): void {
    if (!/^https?:/.test(url)) return;
    event.preventDefault();
    this.send({ type: 'open', url });
  }

  private onClick(event: MouseEvent): void {
    if (event.isTrusted || !this.acting) return;
    const path = event.composedPath() as Node[];
    const [target] = path;
    const link = path.find((node) => isTag(node, 'a') || isTag(node, 'area'));
    if (target && isTag(target, 'input') && target.type === 'file') {
      this.chooser = target;
      event.preventDefault();
    } else if (link?.href && !link.hasAttribute('download') && opensTab(window, link.target)) {
      // The page's own handlers have their turn first, wherever one of them stops the event.
      const done = new AbortController();
      const last = (each: Event): void => {
        if (each !== event || event.defaultPrevented) return;
        if (event.cancelBubble || event.currentTarget === window) this.open(link.href, event);
      };
      for (const node of path)
        node.addEventListener('click', last, { signal: AbortSignal.any([done.signal, this.signal]) });
      setTimeout(() => done.abort());
    }
  }

  /** Chrome asks about unsaved changes only after a real click, and would otherwise drop them without a word. */
  private onNavigate(event: NavigateEvent): void {
    const { destination, downloadRequest, formData, userInitiated, cancelable } = event;
    if (!this.acting || userInitiated || !cancelable || formData || downloadRequest !== null) return;
    if (destination.sameDocument || !/^https?:/.test(destination.url) || !wouldAskToStay(window)) return;
    event.preventDefault();
    this.send({ type: 'dialog', dialog: { type: 'beforeunload', message: '' }, url: destination.url });
  }
}

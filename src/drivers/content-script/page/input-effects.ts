import { navigationOf } from '../../../page/dom/navigation';
import { wouldAskToStay } from '../../dom/limits';
import { interceptOpeningEvents } from '../../openings';
import type { PageEvent } from '../messages';
import { CHOOSER, TELL } from './events';

/** How long after our input the page's doings still count as its result. */
const EFFECT_WINDOW = 3000;

/** Reports what script-made input sets off and the browser then holds back: dialogs, new tabs and file choosers. */
export class InputEffects {
  /** The file input that was clicked last. */
  chooser: HTMLInputElement | undefined;
  private actingUntil = 0;

  constructor(
    private readonly send: (event: PageEvent) => void,
    signal: AbortSignal,
  ) {
    addEventListener(TELL, (event) => this.relay(event as CustomEvent<string>), { signal });
    const onChooser = (event: Event): void => {
      const input = (event as FocusEvent).relatedTarget;
      if (input instanceof HTMLInputElement && this.takeChooser(input)) event.preventDefault();
    };
    addEventListener(CHOOSER, onChooser, { signal });
    interceptOpeningEvents(
      window,
      { popup: (url, by) => this.takePopup(url, by === 'form'), chooser: (input) => this.takeChooser(input) },
      signal,
    );
    navigationOf(window)?.addEventListener('navigate', (event) => this.onNavigate(event), { signal });
    // From here on it is the user who acts.
    for (const type of ['pointerdown', 'keydown']) {
      addEventListener(type, (event) => event.isTrusted && this.stopActing(), { capture: true, signal });
    }
  }

  during<Reply>(method: string, call: () => Reply): Reply {
    if (method === 'startWork' || method === 'gesture') this.actingUntil = performance.now() + EFFECT_WINDOW;
    return call();
  }

  stopActing(): void {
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
    } else if ((type === 'open' || type === 'form-popup') && this.takePopup(String(url), type !== 'open'))
      event.preventDefault();
  }

  private takePopup(url: string, byForm: boolean): boolean {
    if (!this.acting || (byForm ? navigator.userActivation.isActive : !/^https?:/.test(url))) return false;
    this.send(byForm ? { type: 'form-popup' } : { type: 'open', url });
    return true;
  }

  private takeChooser(input: HTMLInputElement): boolean {
    if (this.acting) this.chooser = input;
    return this.acting;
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

import { activeElement } from '../../page/dom/tree';
import type { Entry, Question } from '../../ui';
import { highlight } from '../../ui/highlight';
import { messageOf } from '../../utils/errors';
import { createHost, maskInput } from './host';
import { showLauncher } from './launcher';
import type { PanelOptions } from './options';

/** `minimised` leaves a button that opens the panel; `hidden` leaves nothing. */
export type Visibility = 'open' | 'minimised' | 'hidden';

export interface PanelState {
  visibility: Visibility;
  entries: Entry[];
  draft: string;
  running: boolean;
  /** Of the whole conversation. */
  tokens: number;
  question?: Question;
  /** The snapshot of the element that goes with the next message. */
  picked?: string;
  picking?: AbortController;
  /** The saved flows show in place of the chat. */
  listing?: boolean;
  /** The page before could not hand its conversation over. */
  lost?: boolean;
}

export interface PanelHost extends PanelOptions {
  mask: boolean;
  stop(): void;
  /** Gives the function that draws the panel in `root`. */
  loadView(root: ShadowRoot): Promise<() => void>;
}

/** The window that floats over the page: its state, its focus and its mask. The chat's code loads when it first opens. */
export class Panel {
  readonly state: PanelState;
  readonly firstVisibility: Visibility;
  private root: ShadowRoot | undefined;
  private draw: (() => void) | undefined;
  private loading: Promise<void> | undefined;
  /** Where the focus was in the page before it came to the panel. */
  private pageFocus: HTMLElement | undefined;

  constructor(
    private readonly win: Window,
    readonly host: PanelHost,
    private readonly signal: AbortSignal,
  ) {
    this.firstVisibility = host.open ? 'open' : 'minimised';
    this.state = { visibility: this.firstVisibility, entries: [], draft: '', running: false, tokens: 0 };
    if (win.document.body) this.mount();
    else win.document.addEventListener('DOMContentLoaded', () => this.mount(), { signal });
    signal.addEventListener('abort', () => this.state.picking?.abort());
  }

  /** A question lifts the mask, as its answer may be to log in. */
  get masked(): boolean {
    const { running, question, visibility } = this.state;
    return this.host.mask && running && !question && visibility !== 'hidden';
  }

  update(change: Partial<PanelState> = {}): void {
    const { visibility, running } = Object.assign(this.state, change);
    if (this.draw) this.draw();
    else if (this.root) {
      if (visibility === 'hidden') this.root.replaceChildren();
      else if (!this.root.firstChild) this.showLauncher(this.root);
      if (visibility === 'open' || (visibility === 'minimised' && running)) this.loading ??= this.load(this.root);
    }
  }

  /** Gives the function that takes the ring away. */
  ring(element: Element): (() => void) | undefined {
    return this.state.visibility === 'hidden' ? undefined : highlight(element, this.draw && this.root);
  }

  /** For the user's own opening and closing, which the focus follows. */
  async toggle(visibility: Visibility): Promise<void> {
    this.state.picking?.abort();
    this.update({ visibility });
    await this.loading;
    this.focus();
  }

  /** Puts the focus in the text box, or else on the first button. */
  focus(): void {
    const { root } = this;
    (root?.querySelector<HTMLElement>('.composer textarea') ?? root?.querySelector('button'))?.focus();
  }

  /** Takes the focus for the next message, but not from a field, where the user may mean to go on. */
  offerFocus(): void {
    // On a phone the keyboard would cover the answer.
    const touch = this.win.matchMedia('(pointer: coarse)').matches;
    if (!touch && !activeElement(this.win.document)?.matches(':read-write')) this.focus();
  }

  /** Gives the focus back to the page, so that the agent's keys never land in the panel. */
  yieldFocus(): void {
    if (this.root?.activeElement) this.pageFocus?.focus({ preventScroll: true });
    (this.root?.activeElement as HTMLElement | null)?.blur();
  }

  private showLauncher(root: ShadowRoot, problem?: string): void {
    showLauncher(root, this.host, () => this.toggle('open'), problem);
  }

  private async load(root: ShadowRoot): Promise<void> {
    try {
      const draw = await this.host.loadView(root);
      root.replaceChildren();
      this.draw = draw;
    } catch (error) {
      this.loading = undefined;
      this.state.visibility = 'minimised';
      this.showLauncher(root, messageOf(error));
    }
    this.draw?.();
  }

  private mount(): void {
    const { state, signal, host } = this;
    const root = createHost(this.win.document, signal);
    this.root = root;
    const onKey = (key: string): void => (key === 'Escape' ? host.stop() : this.focus());
    maskInput(root.host, () => this.masked, onKey, signal);
    this.win.addEventListener(
      'focusin',
      (event) => {
        if (event.target !== root.host) this.pageFocus = event.composedPath()[0] as HTMLElement;
      },
      { capture: true, signal },
    );
    root.addEventListener('keydown', (event) => {
      const { key, isComposing } = event as KeyboardEvent;
      if (key !== 'Escape' || isComposing) return;
      event.preventDefault();
      if (state.running) host.stop();
      else void this.toggle('minimised');
    });
    this.update();
  }
}

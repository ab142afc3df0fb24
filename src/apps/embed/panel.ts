import type { AgentEvent } from '../../agent/types';
import { activeElement } from '../../page/dom/tree';
import type { PanelController } from '../../ui/controller';
import { highlight } from '../../ui/highlight';
import { messageOf } from '../../utils/errors';
import { delay } from '../../utils/waiting';
import { createHost, type PanelElement } from './host';
import { isolateInput, maskInput } from './input';
import { showLauncher } from './launcher';
import type { PanelOptions } from './options';
import type { PageHost, Picked } from './page-host';

/** How long the ring stays on an element after its action, in milliseconds. */
const AFTERGLOW = 700;

/** There the focus brings up a keyboard, which would cover what the user is to read. */
const isTouched = (): boolean => matchMedia('(pointer: coarse)').matches;

/** `minimised` leaves a button that opens the panel; `hidden` leaves nothing. */
export type Visibility = 'open' | 'minimised' | 'hidden';

/** The window that floats over the page: its focus and its mask. The chat's code loads when it first opens. */
export class Panel {
  readonly options: PanelOptions;
  readonly firstVisibility: Visibility;
  visibility: Visibility;
  /** The page before could not hand its conversation over. */
  lost = false;
  private element: PanelElement | undefined;
  private draw: (() => void) | undefined;
  private loading: Promise<void> | undefined;
  /** Where the focus was in the page before it came to the panel. */
  private pageFocus: HTMLElement | undefined;
  /** The model has put a question in this page. One from the page before leaves the window as the user had it. */
  private asked = false;

  constructor(
    readonly controller: PanelController<Picked>,
    readonly host: PageHost,
    private readonly signal: AbortSignal,
  ) {
    const { panel } = host.options;
    this.options = typeof panel === 'object' ? panel : {};
    this.firstVisibility = this.options.open ? 'open' : 'minimised';
    this.visibility = this.firstVisibility;
    controller.onChange = () => this.show(this.visibility);
    if (document.body) this.mount();
    else document.addEventListener('DOMContentLoaded', () => this.mount(), { signal });
    signal.addEventListener('abort', () => controller.state.picking?.abort());

    let ring: (() => void) | undefined;
    host.tools.watch({
      onStart: () => this.yieldFocus(),
      beforeKeys: () => this.yieldFocus(),
      onTarget: (element) => {
        ring?.();
        ring = this.visibility === 'hidden' ? undefined : highlight(element, this.element?.layer);
      },
      onEnd: () => void (ring && delay(AFTERGLOW).then(ring)),
    });
  }

  /** A question lifts the mask, as its answer may be to log in. */
  get masked(): boolean {
    const { running, asking } = this.controller;
    return this.host.options.enableMask !== false && running && !asking && this.visibility !== 'hidden';
  }

  show(visibility: Visibility): void {
    this.visibility = visibility;
    const { element } = this;
    if (this.draw) this.draw();
    else if (element) {
      if (visibility === 'hidden') element.screen.replaceChildren();
      else if (!element.screen.firstChild) this.showLauncher(element);
      if (visibility === 'open' || (visibility === 'minimised' && this.controller.running))
        this.loading ??= this.load(element);
    }
  }

  /** For the user's own opening and closing, which the focus follows. */
  async toggle(visibility: Visibility): Promise<void> {
    this.controller.state.picking?.abort();
    this.show(visibility);
    await this.loading;
    this.focus();
  }

  hear(event: AgentEvent): void {
    if (event.type === 'thinking') this.asked = true;
    if (event.type !== 'status') return;
    const last = this.controller.state.entries.at(-1);
    if (event.status === 'running') {
      this.lost = false;
      this.show(this.visibility === 'minimised' && last?.kind === 'user' ? 'open' : this.visibility);
    } else if (this.controller.state.typed !== undefined) this.offerFocus();
  }

  ask(text: string, signal: AbortSignal, secretFor?: string): Promise<string> {
    const answer = this.controller.ask({ text, secretFor }, signal);
    if (this.asked && isTouched()) this.show('open');
    else if (this.asked) void this.toggle('open');
    return answer;
  }

  /** Puts the focus where the user is to type, or else on the first button. */
  focus(): void {
    const screen = this.element?.screen;
    (
      screen?.querySelector<HTMLElement>('.question input, .composer textarea') ?? screen?.querySelector('button')
    )?.focus();
  }

  /** Takes the focus for the next message, but not from a field, where the user may mean to go on. */
  private offerFocus(): void {
    if (!isTouched() && !activeElement(document)?.matches(':read-write')) this.focus();
  }

  /** Gives the focus back to the page, so that the agent's keys never land in the panel. */
  private yieldFocus(): void {
    const root = this.element?.root;
    if (root?.activeElement) this.pageFocus?.focus({ preventScroll: true });
    (root?.activeElement as HTMLElement | null)?.blur();
  }

  private showLauncher(element: PanelElement, problem?: string): void {
    showLauncher(element, this.options, () => this.toggle('open'), problem);
  }

  private async load(element: PanelElement): Promise<void> {
    try {
      const draw = (await import('./view')).createView(element, this);
      element.screen.replaceChildren();
      this.draw = draw;
      void element.followModals(draw);
    } catch (error) {
      this.loading = undefined;
      this.visibility = 'minimised';
      this.showLauncher(element, messageOf(error));
    }
    this.draw?.();
  }

  private mount(): void {
    const { controller, signal } = this;
    this.element = createHost(window, signal);
    const { root } = this.element;
    const onKey = (key: string): void => (key === 'Escape' ? void controller.stop() : this.focus());
    isolateInput(window, root, signal);
    maskInput(window, () => this.masked, onKey, signal);
    const notePageFocus = (event: Event): void => {
      this.pageFocus = event.composedPath()[0] as HTMLElement;
    };
    window.addEventListener('focusin', notePageFocus, { capture: true, signal });
    root.addEventListener('keydown', (event) => {
      const { key, isComposing } = event as KeyboardEvent;
      if (key !== 'Escape' || isComposing) return;
      event.preventDefault();
      if (controller.running) void controller.stop();
      else if (controller.state.picking) controller.state.picking.abort();
      else void this.toggle('minimised');
    });
    this.show(this.visibility);
  }
}

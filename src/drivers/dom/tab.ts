import { dom } from '../../page/dom/native';
import { navigationOf } from '../../page/dom/navigation';
import type { Win } from '../../page/dom/tree';
import { quote } from '../../snapshot/format';
import { messageOf, PagehandError } from '../../utils/errors';
import { delay } from '../../utils/waiting';
import { SyntheticInput } from '../synthetic-input';
import type { BrowserEvent, DocumentFilter, Frame, Tab } from '../types';
import { watchCode } from './code';
import type { Controls } from './controls';
import { DomFrame } from './frame';
import { beyondScript, noFiles, USE_EXTENSION, watchLimits } from './limits';

/** How long a step through the history may take to begin, in milliseconds. */
const TRAVERSAL = 1000;

/** What a panel in the same page needs to hear of. */
export interface InputObserver {
  onTarget?(element: Element): void;
  /** Keys go to whatever has the focus, which must not be the panel. */
  beforeKeys?(): void;
}

/** The page that the script runs in. */
export class DomTab implements Tab {
  readonly id = 1;
  readonly input = new SyntheticInput();
  readonly dialog = undefined;
  events: BrowserEvent[] = [];
  observer: InputObserver = {};
  private readonly frames = new Map<Document, DomFrame>();
  private readonly leaving = new Set<DomFrame>();
  private readonly code = new Set<Element>();
  private filter: DocumentFilter | undefined;
  private refusal: PagehandError | undefined;
  /** Present during an action. */
  private watching: AbortSignal | undefined;

  constructor(
    readonly win: Win,
    readonly controls: Controls,
  ) {}

  async top(): Promise<DomFrame> {
    return this.frameOf(this.win.document, undefined);
  }

  frameOf(document: Document, owner: Frame['owner']): DomFrame {
    let frame = this.frames.get(document);
    if (!frame) {
      for (const [old, { gone }] of this.frames) if (gone) this.frames.delete(old);
      frame = new DomFrame(this, dom(document).defaultView as Win, owner);
      this.frames.set(document, frame);
      this.watch(frame);
    }
    return frame;
  }

  /** Runs an action. Only meanwhile are dialogs and popups stopped: the user's own must work as ever. */
  async during<Result>(action: () => Promise<Result>): Promise<Result> {
    const watching = new AbortController();
    this.watching = watching.signal;
    for (const frame of this.frames.values()) if (!frame.gone) this.watch(frame);
    try {
      return await action();
    } finally {
      watching.abort();
      this.watching = undefined;
      this.refusal = undefined;
      this.leaving.clear();
      this.code.clear();
    }
  }

  async keepDocument<Result>(work: () => Promise<Result>): Promise<Result> {
    const navigation = navigationOf(this.win);
    let held = false;
    const hold = (event: NavigateEvent): void => {
      if (event.destination.sameDocument || !event.cancelable) return;
      event.preventDefault();
      held = true;
    };
    navigation?.addEventListener('navigate', hold);
    const result = await work().finally(() => navigation?.removeEventListener('navigate', hold));
    if (!held) return result;
    throw new PagehandError(
      'unsupported',
      'A page script ends with its page. Click Next with act, then extract again.',
    );
  }

  throwRefusal(): void {
    const { refusal } = this;
    this.refusal = undefined;
    if (refusal) throw refusal;
  }

  async navigate(to: string, signal: AbortSignal): Promise<void> {
    const { document, location, history } = this.win;
    const from = this.addresses();
    // A step may have been taken in a frame, and one of another origin shows that only by loading.
    let frameLoaded = false;
    const onLoad = ({ target }: Event): void => {
      frameLoaded ||= 'contentWindow' in (target as Element);
    };
    dom(document).addEventListener('load', onLoad, { capture: true, signal: AbortSignal.timeout(TRAVERSAL) });
    const traverses = to === 'back' || to === 'forward';
    if (traverses) history[to]();
    else if (to === 'reload') {
      // Replacing the step in the history takes any form out of it, which is then not sent again.
      history.replaceState(history.state, '');
      location.reload();
    } else if (new URL(to).origin === location.origin) location.assign(to);
    else {
      throw new PagehandError(
        'unsupported',
        `Did not open ${quote(to)}: a page script cannot go on with a task on another site. ${USE_EXTENSION}`,
      );
    }
    this.throwRefusal();
    for (
      const deadline = Date.now() + TRAVERSAL;
      traverses && !this.leaving.size && !frameLoaded && this.addresses() === from;
    ) {
      if (Date.now() > deadline) throw new PagehandError('navigation', `There is no page to go ${to} to.`);
      await delay(20);
      signal.throwIfAborted();
    }
  }

  isLoading(): boolean {
    return this.code.size > 0 || [...this.leaving].some((frame) => !frame.gone);
  }

  isLeaving(): boolean {
    return [...this.leaving].some((frame) => !frame.owner);
  }

  restrict(filter: DocumentFilter): void {
    this.filter = filter;
  }

  async answerDialog(): Promise<void> {
    throw beyondScript('answer a native dialog');
  }

  async upload(): Promise<void> {
    throw noFiles();
  }

  async evaluate(expression: string): Promise<unknown> {
    try {
      const json = JSON.stringify(await this.win.eval(expression));
      return json && JSON.parse(json);
    } catch (cause) {
      const forbidden = (cause as Error | undefined)?.name === 'EvalError';
      if (forbidden) throw beyondScript("run code that the page's Content-Security-Policy forbids");
      throw new PagehandError('refused', `The script threw ${quote(messageOf(cause), 500)}.`, { cause });
    }
  }

  close(): void {
    for (const frame of this.frames.values()) frame.close();
  }

  private addresses(): string {
    return [...this.frames.values()].map(({ gone, document }) => gone || dom(document).URL).join();
  }

  private watch(frame: DomFrame): void {
    if (!this.watching) return;
    const listener = {
      refuse: (error: PagehandError): void => {
        this.refusal ??= error;
      },
      notice: (text: string): void => void this.events.push({ type: 'notice', text }),
      allows: (url: string): boolean => this.filter?.(url, frame.owner ? 'frame' : 'tab') ?? true,
      leaving: (): void => void this.leaving.add(frame),
    };
    watchLimits(frame.win, listener, this.watching);
    watchCode(frame.win, this.code, this.watching);
  }
}

import mainWorld from '../../page/main-world/entry.ts?script';
import { PagehandError } from '../../utils/errors';
import { abortable, delay, within } from '../../utils/waiting';
import type { Dialog, DocumentFilter, Frame, LogEntry, Picture, Tab, UploadRoute } from '../types';
import type { CdpSession } from './connection';
import { CdpFrame } from './frame';
import { CdpInput } from './input';
import { navigate } from './navigation';
import { NavigationFilter } from './navigation-filter';
import { Traffic } from './traffic';

const LONGEST_CALL = 20_000;
const SECOND_CHANCE = 2000;
const CHOOSER_WAIT = 1500;
const RESUME_WAIT = 3000;

/** A tab, over its own protocol session and those of its cross-origin frames. */
export class CdpTab implements Tab {
  readonly input: CdpInput;
  readonly traffic = new Traffic();
  dialog: Dialog | undefined;
  /** A call went unanswered, so the next navigation must first stop the page's script. */
  hung = false;
  private readonly navigationFilter = new NavigationFilter((frameId) => (frameId === this.topId ? 'tab' : 'frame'));
  private blocked = new AbortController();
  private readonly frames = new Map<string, CdpFrame>();
  /** The sessions of frames that run in another process, by frame id. */
  private readonly remote = new Map<string, CdpSession>();
  /** Resolves when a session has announced the frames that it holds. */
  private readonly enabling = new WeakMap<CdpSession, Promise<void>>();

  /** `topId` is the target's id, which its top frame shares. */
  constructor(
    readonly id: number,
    readonly session: CdpSession,
    readonly topId: string,
  ) {
    this.input = new CdpInput(this);
    session.on('Page.javascriptDialogOpening', ({ type, message, url, defaultPrompt }) => {
      this.dialog = { type, message, url, suggestion: defaultPrompt };
      this.blocked.abort(new PagehandError('dialog', 'A dialog is open. Answer it with act: accept or dismiss.'));
    });
    session.on('Page.javascriptDialogClosed', ({ result }) => this.dialogClosed(result));
    session.on('Inspector.targetCrashed', () => {
      session.end(new PagehandError('gone', 'The tab crashed. Call navigate to open the page again in a new tab.'));
    });
    this.watch(session);
  }

  /** Goes on after the debugger was detached and attached again. The documents that are still there keep their UIDs. */
  async resume(): Promise<void> {
    this.remote.clear();
    this.traffic.resume(this.session);
    await within(RESUME_WAIT, this.enable(this.session));
    const rejoin = async (frame: CdpFrame): Promise<void> => {
      await this.enabling.get(frame.owner?.frame.session ?? this.session);
      if (!(await frame.rejoin(this.sessionOf(frame.id, frame.owner)))) return this.drop(frame.id);
      await Promise.all([...this.frames.values()].filter((each) => each.owner?.frame === frame).map(rejoin));
    };
    const top = this.frames.get(this.topId);
    if (top) await within(RESUME_WAIT, rejoin(top));
  }

  async top(): Promise<Frame> {
    this.session.ended.throwIfAborted();
    return this.frame(this.topId, undefined);
  }

  frame(id: string, owner: CdpFrame['owner']): CdpFrame {
    const session = this.sessionOf(id, owner);
    let frame = this.frames.get(id);
    if (!frame || frame.gone || frame.session !== session) {
      if (frame) frame.gone = true;
      frame = new CdpFrame(this, session, id, owner);
      this.frames.set(id, frame);
    }
    return frame;
  }

  hasFrame(id: string): boolean {
    return this.frames.get(id)?.gone === false;
  }

  async navigate(to: string, signal: AbortSignal): Promise<void> {
    await this.navigationFilter.ready;
    return navigate(this, to, signal);
  }

  isLoading(since: number): boolean {
    return this.traffic.isLoading(since);
  }

  isLeaving(): boolean {
    return this.traffic.isNavigating(this.topId);
  }

  restrict(filter: DocumentFilter): void {
    this.navigationFilter.close(filter);
  }

  async answerDialog(accept: boolean, text?: string): Promise<void> {
    const { dialog } = this;
    await this.session.send('Page.handleJavaScriptDialog', { accept, ...(text !== undefined && { promptText: text }) });
    if (this.dialog === dialog) this.dialogClosed(accept);
  }

  async upload(files: string[], route: UploadRoute): Promise<void> {
    if ('input' in route) {
      const frame = route.frame as CdpFrame;
      const backendNodeId = (await frame.describe('element', route.input))?.backendNodeId as number;
      await this.guarded(() => frame.session.send('DOM.setFileInputFiles', { files, backendNodeId }));
      return;
    }
    if ('drop' in route) return this.input.dropFiles(route.drop, files);
    const sessions = [this.session, ...this.remote.values()];
    // The frames of a page that was left are frozen for "back", and do not answer.
    const intercept = (enabled: boolean): Promise<unknown> =>
      within(
        500,
        Promise.all(sessions.map((session) => session.tell('Page.setInterceptFileChooserDialog', { enabled }))),
      );
    const stops: (() => void)[] = [];
    const opened = new Promise<{ session: CdpSession; backendNodeId?: number | undefined }>((resolve) => {
      for (const session of sessions)
        stops.push(session.on('Page.fileChooserOpened', ({ backendNodeId }) => resolve({ session, backendNodeId })));
    });
    try {
      await intercept(true);
      await route.open();
      const { session, backendNodeId } = (await within(CHOOSER_WAIT, opened)) ?? {};
      if (!session)
        throw new PagehandError(
          'refused',
          'a click on it opened no file chooser. Give the UID of the file input or its button.',
        );
      if (!backendNodeId)
        throw new PagehandError(
          'unsupported',
          "it opens the system's own file picker, which only the user can answer.",
        );
      await this.guarded(() => session.send('DOM.setFileInputFiles', { files, backendNodeId }));
    } finally {
      for (const stop of stops) stop();
      void intercept(false);
    }
  }

  async evaluate(expression: string): Promise<unknown> {
    const request = { expression, awaitPromise: true, returnByValue: true, timeout: 10_000 };
    const { result, exceptionDetails } = await this.guarded(() => this.session.send('Runtime.evaluate', request));
    if (exceptionDetails)
      throw new PagehandError('refused', exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.unserializableValue ?? result.value;
  }

  async screenshot({
    clip,
    scale,
    beyondViewport = false,
  }: Parameters<NonNullable<Tab['screenshot']>>[0]): Promise<Picture> {
    // The protocol's pixels are CSS pixels only while the user has not zoomed.
    const { zoom = 1 } = (await this.guarded(() => this.session.send('Page.getLayoutMetrics'))).cssVisualViewport;
    const area = { x: clip.x * zoom, y: clip.y * zoom, width: clip.width * zoom, height: clip.height * zoom, scale };
    const request = { format: 'png' as const, clip: area, captureBeyondViewport: beyondViewport };
    const { data } = await this.guarded(() => this.session.send('Page.captureScreenshot', request));
    return { data, mediaType: 'image/png' };
  }

  logs(): Promise<LogEntry[]> {
    return this.traffic.logs();
  }

  /** Runs work that needs the page's thread, which a dialog or an endless script can hold. */
  async guarded<Value>(work: () => Promise<Value>, limit = LONGEST_CALL): Promise<Value> {
    const { signal } = this.blocked;
    signal.throwIfAborted();
    const done = await within(
      limit,
      abortable(work(), signal).then((value) => ({ value })),
    );
    this.hung = !done;
    if (done) return done.value;
    const cause = this.isLeaving() ? 'Its server is not answering' : 'Its script may be stuck';
    throw new PagehandError(
      'timeout',
      `The page did not respond within ${limit / 1000} s. ${cause}: navigate elsewhere, or close the tab.`,
    );
  }

  /** After one call went unanswered, the next is refused quickly unless the page has come back. */
  async checkAwake(): Promise<void> {
    await this.guarded(() => this.session.tell('Runtime.evaluate', { expression: '0' }), SECOND_CHANCE);
  }

  /** Takes our listeners out of the tab's documents. */
  async leave(): Promise<void> {
    for (const frame of this.frames.values()) frame.leave();
    await delay(0);
  }

  private dialogClosed(accepted: boolean): void {
    if (this.dialog?.type === 'beforeunload') {
      if (accepted) this.traffic.expect(this.topId);
      else this.traffic.forget(this.topId);
    }
    this.dialog = undefined;
    this.blocked = new AbortController();
  }

  private sessionOf(id: string, owner: CdpFrame['owner']): CdpSession {
    return this.remote.get(id) ?? owner?.frame.session ?? this.session;
  }

  /** Forgets a document and those inside it. */
  drop(id: string): void {
    const dropped = this.frames.get(id);
    if (!dropped) return;
    dropped.gone = true;
    this.frames.delete(id);
    for (const frame of [...this.frames.values()]) if (frame.owner?.frame === dropped) this.drop(frame.id);
  }

  // Nothing here is awaited: commands keep their order, and a page that is busy must not hold up the rest.
  private watch(session: CdpSession): void {
    this.traffic.watch(session);
    session.on('Page.frameNavigated', ({ frame }) => this.drop(frame.id));
    session.on('Page.frameDetached', ({ frameId }) => this.drop(frameId));
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo: { type, targetId } }) => {
      const child = session.child(sessionId);
      if (type === 'iframe') {
        this.remote.set(targetId, child);
        child.ended.addEventListener('abort', () => {
          if (this.remote.get(targetId) !== child) return;
          this.remote.delete(targetId);
          this.traffic.forget(targetId);
          this.drop(targetId);
        });
        this.watch(child);
      }
      void child.tell('Runtime.runIfWaitingForDebugger');
    });
    this.enabling.set(session, this.enable(session));
  }

  private enable(session: CdpSession): Promise<void> {
    this.navigationFilter.watch(session);
    // A tab in the background draws no frames and slows its timers. This command crashes a renderer that has not
    // started yet if a navigation overtakes it, so another is answered first.
    void session.tell('Page.enable').then(() => {
      if (session === this.session) void session.tell('Emulation.setFocusEmulationEnabled', { enabled: true });
    });
    void session.tell('Page.addScriptToEvaluateOnNewDocument', { source: mainWorld, runImmediately: true });

    void session.tell('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 });
    // Chromium pauses every new worker, also one that a filter leaves out, and only a session can resume it.
    return session.tell('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true });
  }
}

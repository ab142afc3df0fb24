import mainWorld from '../../page/main-world/entry.ts?script';
import { PagehandError } from '../../utils/errors';
import { delay, within } from '../../utils/waiting';
import { CallGuard } from '../call-guard';
import type { BrowserEvent, Dialog, DocumentFilter, Frame, NetworkRequest, Picture, Tab, UploadRoute } from '../types';
import type { CdpSession } from './connection';
import { CdpFrame } from './frame';
import { CdpInput } from './input';
import { TabLog } from './log';
import { navigate } from './navigation';
import { NavigationFilter } from './navigation-filter';
import { PostedPage } from './posted';
import { BrowserPrompts, type PromptOptions } from './prompts';
import { isDocument, type Target, Targets } from './targets';
import { Traffic } from './traffic';
import { upload } from './upload';

const SECOND_CHANCE = 2000;
const MOST_NOTICES = 8;
const RESUME_WAIT = 3000;

/** A tab, over its own protocol session and those of its cross-origin frames. */
export class CdpTab implements Tab {
  readonly input: CdpInput;
  readonly traffic = new Traffic();
  readonly log: TabLog;
  readonly prompts: BrowserPrompts;
  readonly posted: PostedPage;
  readonly targets: Targets;
  readonly guard = new CallGuard(
    () =>
      `${this.isLeaving() ? 'Its server is not answering' : 'Its script may be stuck'}: navigate elsewhere, or close the tab.`,
  );
  private readonly notices = new Set<string>();
  private readonly navigationFilter = new NavigationFilter((frameId) => (frameId === this.topId ? 'tab' : 'frame'));
  private readonly frames = new Map<string, CdpFrame>();
  /** The sessions of frames that run in another process, by frame id. */
  private readonly remote = new Map<string, CdpSession>();

  /** `topId` is the target's id, which its top frame shares. */
  constructor(
    readonly id: number,
    readonly session: CdpSession,
    readonly topId: string,
    options: PromptOptions = {},
  ) {
    this.input = new CdpInput(this);
    session.on('Page.javascriptDialogOpening', ({ type, message, url, defaultPrompt }) => {
      this.guard.block({ type, message, url, suggestion: defaultPrompt });
    });
    session.on('Page.javascriptDialogClosed', ({ result }) => this.dialogClosed(result));
    session.on('Inspector.targetCrashed', () => {
      session.end(new PagehandError('gone', 'The tab crashed. Open the address again, which gives it a new tab.'));
    });
    this.watch(session);
    this.targets = new Targets({ session, id: topId, type: 'page' });
    this.log = new TabLog(this.targets);
    this.prompts = new BrowserPrompts(options, this.guard, (text) => this.notice(text));
    this.posted = new PostedPage(session, topId);
    this.targets.each((target) => this.setUp(target));
    void this.targets.attach();
  }

  get dialog(): Dialog | undefined {
    return this.guard.dialog;
  }

  /** Goes on after the debugger was detached and attached again. The documents that are still there keep their UIDs. */
  async resume(): Promise<void> {
    this.remote.clear();
    this.traffic.resume();
    this.posted.isPosted = undefined;
    this.prompts.clear();
    await within(RESUME_WAIT, this.targets.attach());
    const rejoin = async (frame: CdpFrame): Promise<void> => {
      await this.targets.announced(frame.owner?.frame.session ?? this.session);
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

  requests(since: number, frames: readonly Frame[]): NetworkRequest[] {
    return this.traffic.requests(since, [this.topId, ...frames.map((frame) => (frame as CdpFrame).id)]);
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

  upload(files: string[], route: UploadRoute): Promise<void> {
    return upload(this, files, route);
  }

  async evaluate(expression: string): Promise<unknown> {
    const request = { expression, awaitPromise: true, returnByValue: true, timeout: 10_000 };
    const { result, exceptionDetails } = await this.guarded(() => this.session.send('Runtime.evaluate', request));
    if (exceptionDetails)
      throw new PagehandError('refused', exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.unserializableValue ?? result.value;
  }

  async screenshot({ clip, scale }: Parameters<NonNullable<Tab['screenshot']>>[0]): Promise<Picture> {
    // The protocol's pixels are CSS pixels only while the user has not zoomed.
    const { zoom = 1 } = (await this.guarded(() => this.session.send('Page.getLayoutMetrics'))).cssVisualViewport;
    const area = { x: clip.x * zoom, y: clip.y * zoom, width: clip.width * zoom, height: clip.height * zoom, scale };
    const request = { format: 'png' as const, clip: area };
    const { data } = await this.guarded(() => this.session.send('Page.captureScreenshot', request));
    return { data, mediaType: 'image/png' };
  }

  /** For the next reply. The same words are said once. */
  notice(text: string): void {
    if (this.notices.size < MOST_NOTICES) this.notices.add(text);
  }

  takeNotices(): BrowserEvent[] {
    const notices = [...this.notices].map((text) => ({ type: 'notice' as const, text }));
    this.notices.clear();
    return notices;
  }

  guarded<Value>(work: () => Promise<Value>, limit?: number): Promise<Value> {
    return this.guard.run(work, limit);
  }

  /** For input, which goes nowhere while one of the browser's own prompts is up. */
  async deliver<Value>(send: () => Promise<Value>, limit?: number): Promise<Value> {
    this.prompts.throwIfOpen();
    return this.guarded(send, limit);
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
    this.guard.unblock();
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

  private watch(session: CdpSession): void {
    this.traffic.watch(session);
    session.on('Page.frameNavigated', ({ frame }) => this.drop(frame.id));
    session.on('Page.frameDetached', ({ frameId }) => this.drop(frameId));
  }

  private addRemoteFrame({ session, id }: Target): void {
    this.remote.set(id, session);
    session.ended.addEventListener('abort', () => {
      if (this.remote.get(id) !== session) return;
      this.remote.delete(id);
      this.traffic.forget(id);
      this.drop(id);
    });
    this.watch(session);
  }

  private setUp(target: Target): void {
    const { session, type } = target;
    if (type === 'worker') this.traffic.watchRequests(session, true);
    this.log.setUp(target);
    if (!isDocument(target)) return;
    if (type === 'iframe') this.addRemoteFrame(target);
    this.navigationFilter.watch(session);
    // A tab in the background draws no frames and slows its timers. This command crashes a renderer that has not
    // started yet if a navigation overtakes it, so another is answered first.
    void session.tell('Page.enable').then(() => {
      if (session === this.session) void session.tell('Emulation.setFocusEmulationEnabled', { enabled: true });
    });
    void session.tell('Page.addScriptToEvaluateOnNewDocument', { source: mainWorld, runImmediately: true });
    this.prompts.setUp(session);
  }
}

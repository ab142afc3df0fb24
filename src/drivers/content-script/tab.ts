import { quote } from '../../snapshot/format';
import { hasCode, PagehandError } from '../../utils/errors';
import { abortable, delay, within } from '../../utils/waiting';
import { CallGuard } from '../call-guard';
import { describeClosedAlert } from '../dialogs';
import { navigationFailure } from '../navigation-failure';
import { SyntheticInput } from '../synthetic-input';
import type { Dialog, Picture, Tab, UploadRoute } from '../types';
import { injectEarly } from './early';
import { runUserScript } from './evaluate';
import { ScriptFrame } from './frame';
import type { FileData, PageEvent } from './messages';
import { Navigations } from './navigations';
import { outOfReach } from './reach';
import { captureScreen } from './screenshot';

const LONGEST_NAVIGATION = 10_000;
/** How long a step through the history may take to begin, and a click to open a file chooser. */
const START_WAIT = 1500;
const USER_ANSWERS = 'Without the debugger, only the user can answer this dialog. Ask them to, then go on.';
const FORM_NOT_SENT = 'The form was not sent: it opens a new tab, which needs the debugger. Ask the user to send it.';

/** What a tab needs from the browser around it. */
export interface ScriptHost {
  notice(text: string): void;
  /** Opens a tab on the page's behalf. */
  popup(url: string): void;
  readFile(path: string): Promise<FileData>;
}

/** A tab that is worked through content scripts. It hears of navigations only between `attach` and `detach`. */
export class ScriptTab implements Tab {
  readonly input = new SyntheticInput();
  /** What accepting does, when the dialog is our own question about unsaved changes. */
  private leave: (() => Promise<unknown>) | undefined;
  private readonly guard = new CallGuard(
    () => 'Its script may be stuck, or it may show a dialog that only the user can answer.',
  );
  private attached: AbortController | undefined;
  private readonly frames = new Map<string, ScriptFrame>();
  private readonly navigations: Navigations;

  constructor(
    readonly id: number,
    private readonly host: ScriptHost,
  ) {
    this.navigations = new Navigations(id, (frameId, documentId) => {
      for (const frame of this.frames.values()) {
        if (frame.frameId === frameId && frame.documentId !== documentId) frame.close();
      }
      if (frameId === 0) this.unblock();
    });
  }

  get dialog(): Dialog | undefined {
    return this.guard.dialog;
  }

  async attach(url: string): Promise<void> {
    if (this.attached) return;
    this.attached = new AbortController();
    this.navigations.watch(this.attached.signal);
    const onLogin = ({ url }: { url: string }): undefined =>
      void this.host.notice(
        `${new URL(url).origin} asks for a user name and password (HTTP 401), which only the user can give.`,
      );
    chrome.webRequest.onAuthRequired.addListener(onLogin, { tabId: this.id, urls: ['<all_urls>'] });
    this.attached.signal.addEventListener('abort', () => chrome.webRequest.onAuthRequired.removeListener(onLogin));
    await injectEarly(this.id, url);
  }

  async detach(): Promise<void> {
    if (!this.attached) return;
    this.attached.abort();
    this.attached = undefined;
    await injectEarly(this.id);
  }

  close(): Promise<void> {
    for (const frame of this.frames.values()) frame.close();
    return this.detach();
  }

  async top(): Promise<ScriptFrame> {
    for (const deadline = Date.now() + LONGEST_NAVIGATION; ; await delay(20)) {
      const found = await chrome.webNavigation.getFrame({ tabId: this.id, frameId: 0 });
      const fault = await outOfReach(found?.url ?? '');
      if (found && !fault && !found.errorOccurred) return this.frameOf({ ...found, frameId: 0 });
      const tab = await chrome.tabs.get(this.id).catch(() => undefined);
      if (tab?.pendingUrl && Date.now() < deadline) continue;
      // The tab is closing. Calls to this frame fail as to any that is gone.
      if (!tab || !found) return this.frameOf({ documentId: '', frameId: 0 });
      if (fault) throw (await outOfReach(tab.url ?? '')) ?? fault;
      // A navigation that was called off leaves the mark of an error on a page that is as good as ever.
      const frame = this.frameOf({ ...found, frameId: 0 });
      if (await frame.call('location').catch((error) => hasCode(error, 'dialog'))) return frame;
      throw new PagehandError(
        'navigation',
        `${quote(tab.url ?? '', 200)} did not load, and Chrome shows its error page. Reload, or open another address.`,
      );
    }
  }

  frameOf({ documentId, frameId }: { documentId: string; frameId: number }): ScriptFrame {
    for (const [id, { gone }] of this.frames) if (gone) this.frames.delete(id);
    const frame = this.frames.get(documentId) ?? new ScriptFrame(this, documentId, frameId);
    this.frames.set(documentId, frame);
    return frame;
  }

  async navigate(to: string, signal: AbortSignal): Promise<void> {
    const top = await within(START_WAIT, this.top()).catch(() => undefined);
    const unsaved = top && (await within(START_WAIT, top.ask('wouldAskToStay')).catch(() => false));
    if (!unsaved) return this.go(to, top, signal);
    this.block({ type: 'beforeunload', message: '' }, () => this.go(to, top, new AbortController().signal));
    this.guard.throwIfBlocked();
  }

  isLoading(since: number): boolean {
    const { pending, fetching } = this.navigations;
    return [...pending.values(), ...fetching.values()].some((time) => time >= since);
  }

  isLeaving(): boolean {
    return this.navigations.pending.has(0);
  }

  async answerDialog(accept: boolean): Promise<void> {
    const { leave } = this;
    if (!leave) throw new PagehandError('unsupported', USER_ANSWERS);
    this.unblock();
    if (accept) await leave();
  }

  async upload(paths: string[], route: UploadRoute): Promise<void> {
    const files = await Promise.all(paths.map((path) => this.host.readFile(path)));
    if ('input' in route) return (route.frame as ScriptFrame).ask('chooseFiles', files, route.input);
    if ('drop' in route) return (route.drop.frame as ScriptFrame).ask('dropFiles', files, route.drop.local);
    const frames = [...this.frames.values()].filter((frame) => !frame.gone);
    await Promise.allSettled(frames.map((frame) => frame.ask('forgetChooser')));
    await route.open();
    for (const deadline = Date.now() + START_WAIT; Date.now() < deadline; await delay(20)) {
      for (const frame of frames) {
        if (await frame.ask('hasChooser').catch(() => false)) return frame.ask('chooseFiles', files, null);
      }
    }
    throw new PagehandError(
      'refused',
      'a click on it opened no file chooser that can be answered without the debugger. Give the UID of the file input, or ask the user.',
    );
  }

  async evaluate(expression: string): Promise<unknown> {
    const { documentId } = await this.top();
    return this.guarded(() => runUserScript(this.id, documentId, expression));
  }

  async screenshot({ clip, scale }: Parameters<NonNullable<Tab['screenshot']>>[0]): Promise<Picture> {
    return captureScreen(this.id, await (await this.top()).ask('view'), clip, scale);
  }

  onPageEvent(event: PageEvent, frame: ScriptFrame): void {
    if (event.type === 'open') this.host.popup(event.url);
    else if (event.type === 'form-popup') this.host.notice(FORM_NOT_SENT);
    else if (event.type === 'dialog-closed') this.unblock();
    else if (event.type === 'alert') this.host.notice(describeClosedAlert(event.message));
    else {
      const { dialog, url } = event;
      this.block(dialog, url ? () => frame.ask('go', url) : undefined);
      if (!url && this.attached) this.host.notice(USER_ANSWERS);
    }
  }

  guarded<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.guard.run(work);
  }

  private async go(to: string, top: ScriptFrame | undefined, signal: AbortSignal): Promise<void> {
    const { id, navigations } = this;
    const traverses = to === 'back' || to === 'forward';
    const nowhere = new PagehandError(
      'navigation',
      `There is no page to go ${to} to in this tab. Give an address instead.`,
    );
    if (!traverses) await injectEarly(id, to === 'reload' ? (await chrome.tabs.get(id)).url : to);
    if (to === 'reload' && top) await this.dropForm(top);
    const { ended, endedInFrames } = navigations;
    const started = Date.now();
    if (to === 'reload') await chrome.tabs.reload(id);
    else if (!traverses) await chrome.tabs.update(id, { url: to });
    else if (top) await top.ask('go', to).catch(() => undefined);
    else await chrome.tabs[to === 'back' ? 'goBack' : 'goForward'](id).catch(() => Promise.reject(nowhere));
    while ((navigations.ended === ended || this.isLeaving()) && Date.now() - started < LONGEST_NAVIGATION) {
      // The step may have been taken in a frame.
      if (traverses && !this.isLeaving() && navigations.endedInFrames > endedInFrames) return;
      if (traverses && !navigations.pending.size && Date.now() - started > START_WAIT) throw nowhere;
      await abortable(delay(5), signal);
    }
    // A download, or a page that leaves again at once, ends as aborted.
    const { error } = navigations;
    if (navigations.ended > ended && error && !error.includes('ERR_ABORTED')) throw navigationFailure(to, error);
  }

  /** Keeps a reload from sending a form again, or from waiting for the user to agree to that. */
  private async dropForm(top: ScriptFrame): Promise<void> {
    const { ended } = this.navigations;
    if (!(await within(START_WAIT, top.ask('dropForm')).catch(() => false))) return;
    for (const deadline = Date.now() + START_WAIT; this.navigations.ended === ended && Date.now() < deadline; )
      await delay(5);
  }

  private block(dialog: Dialog, leave: (() => Promise<unknown>) | undefined): void {
    this.leave = leave;
    this.guard.block(dialog);
  }

  private unblock(): void {
    this.leave = undefined;
    this.guard.unblock();
  }
}

import { type ErrorCode, messageOf, PagehandError } from '../../utils/errors';
import { delay, within } from '../../utils/waiting';
import { CdpConnection, type Message, type Transport } from '../cdp/connection';
import { CdpTab } from '../cdp/tab';
import { listen } from '../content-script/listen';
import { fileAccessMissing } from '../content-script/reach';

const REASON_WAIT = 100;
const CANCELLED = 'The user cancelled the debugger during this call. Take a snapshot to see what was done.';
const TAKEN = 'Chrome took the debugger away from this tab. Take a snapshot to see what was done, and go on.';

/** One tab's `cdp` driver over chrome.debugger. It keeps its state, and so its UIDs, while it is detached. */
export class Debuggee {
  tab: CdpTab | undefined;
  attached = false;
  /** The user pressed Cancel on Chrome's bar. */
  cancelled = false;
  /** The debugger is gone, and not by our wish. This object is then of no more use. */
  lost = false;
  private detachments = 0;
  private readonly life = new AbortController();
  private readonly transport: Transport = { send: (message) => void this.send(message), close: () => {} };
  private readonly connection = new CdpConnection(this.transport);
  private readonly target: chrome.debugger.Debuggee;

  constructor(private readonly tabId: number) {
    this.target = { tabId };
    listen(chrome.debugger.onEvent, this.life.signal, ({ tabId: id, sessionId }, method, params) => {
      if (id === tabId && this.attached) this.transport.onMessage?.({ sessionId, method, params });
    });
    listen(chrome.debugger.onDetach, this.life.signal, ({ tabId: id }, reason) => {
      if (id !== tabId || !this.attached) return;
      this.cancelled = reason === 'canceled_by_user';
      this.lose();
    });
  }

  /** Aborts when the user cancels, or the tab crashes. */
  get ended(): AbortSignal {
    return this.connection.root.ended;
  }

  /** Throws Chrome's own error if it refuses. */
  async attach(): Promise<CdpTab> {
    if (this.attached && this.tab) return this.tab;
    // We hold the tab, so an attachment of this extension's is left over from a page or a worker that ended.
    await chrome.debugger.detach(this.target).catch(() => undefined);
    await chrome.debugger.attach(this.target, '1.3');
    this.attached = true;
    if (this.tab) await this.tab.resume();
    else {
      const { targetInfo } = await this.connection.root.send('Target.getTargetInfo', {});
      this.tab = new CdpTab(this.tabId, this.connection.root, targetInfo.targetId);
    }
    return this.tab;
  }

  async detach(): Promise<void> {
    if (!this.attached) return;
    this.attached = false;
    this.detachments++;
    await chrome.debugger.detach(this.target).catch(() => undefined);
  }

  async close(): Promise<void> {
    if (this.attached && this.tab) await within(500, this.tab.leave());
    this.tab?.drop(this.tab.topId);
    this.lost = true;
    this.life.abort();
    await this.detach();
  }

  private lose(): void {
    this.attached = false;
    this.lost = true;
    if (this.cancelled) this.connection.end(new PagehandError('gone', CANCELLED));
    else this.tab?.drop(this.tab.topId);
  }

  private async send({ id, sessionId, method = '', params }: Message): Promise<void> {
    const reply = (outcome: Message): void => this.transport.onMessage?.({ id, sessionId, ...outcome });
    const { detachments } = this;
    try {
      // Chrome does not draw a tab that is behind another.
      if (method === 'Page.captureScreenshot') await chrome.tabs.update(this.tabId, { active: true });
      const target = { ...this.target, sessionId };
      reply({ result: await chrome.debugger.sendCommand(target, method, params as Record<string, unknown>) });
    } catch (error) {
      const text = messageOf(error);
      // The protocol's errors come as JSON. The others mean that the debugger is gone.
      if (text.startsWith('{')) {
        const noAccess = method === 'DOM.setFileInputFiles' && (await fileAccessMissing());
        return reply({ error: noAccess || JSON.parse(text) });
      }
      if (!this.lost && (detachments !== this.detachments || !this.attached)) {
        return reply({ error: new PagehandError('cancelled', 'The debugger was detached meanwhile. Try again.') });
      }
      // Chrome gives its reason after it has failed the commands.
      if (!this.lost) await delay(REASON_WAIT);
      if (!this.lost) {
        await this.detach();
        this.lose();
      }
      reply({ error: new PagehandError(await this.codeOfLoss(method, text), TAKEN) });
    }
  }

  /** The tools take `navigated` for proof that input arrived, and `timeout` for an outcome that nobody knows. */
  private async codeOfLoss(method: string, reason: string): Promise<ErrorCode> {
    const open = await chrome.tabs.get(this.tabId).catch(() => undefined);
    if (!open || !method.startsWith('Input.')) return 'navigated';
    if (!reason.startsWith('Detached')) return 'refused';
    return method === 'Input.dispatchMouseEvent' ? 'navigated' : 'timeout';
  }
}

import * as engine from '/ocr/engine.js';
import type { Peer } from '../../../bridge/peer';
import type { Caller, ClientMethods, ExtensionMethods } from '../../../bridge/service';
import type { CallOptions, ToolResult } from '../../../tools/tool';
import { PagehandError } from '../../../utils/errors';
import { approver } from '../approval';
import type { BridgeStatus } from '../status';
import { dropSession, type Kept, loadSession, saveSession } from '../storage/session';
import { readSettings, type Settings } from '../storage/settings';
import { Workspace } from '../workspace';
import { askInWindow } from './ask-site';

export type ClientPeer = Peer<ExtensionMethods, ClientMethods>;

/** One process at the other end of the bridge, with its tabs. It outlasts a break in the connection. */
export class Client {
  readonly workspace: Workspace;
  private readonly allowedOnce: Set<string>;
  private readonly life = new AbortController();
  private dismissed: boolean;

  private constructor(
    public caller: Caller,
    public peer: ClientPeer | undefined,
    settings: Settings,
    kept: Kept['client'] | undefined,
    private readonly onChange: () => void,
  ) {
    this.allowedOnce = new Set(kept?.allowedOnce);
    this.dismissed = kept?.dismissed ?? false;
    const ask = approver((origin, signal) => askInWindow(this.caller.name, origin, signal), this.allowedOnce);
    const remote = (): ClientPeer => this.peer as ClientPeer;
    this.workspace = new Workspace(settings, {
      ...caller.options,
      engine,
      state: caller.state,
      name: () => this.caller.name,
      approveSite: caller.options.yes ? undefined : ask,
      resolveFile: (path) => remote().request('resolveFile', [path]),
      readFile: (path) => remote().request('readFile', [path]),
      saveFile: (file) => remote().request('saveFile', [file]),
      onChange: () => this.changed(),
    });
  }

  /** Takes the client's tabs back, if it had some before the service worker was stopped. */
  static async admit(caller: Caller, peer: ClientPeer, onChange: () => void): Promise<Client> {
    const kept = await loadSession('client', caller.id);
    const client = new Client(caller, peer, await readSettings(), kept, onChange);
    const { browser } = client.workspace;
    for (const id of kept?.tabs ?? []) await browser.take(id).catch(() => undefined);
    if (caller.hasUids) {
      const tabs = browser.order.length ? 'Your tabs are as they were' : 'You hold no tab now';
      browser.notice(`The extension has restarted. ${tabs}, and earlier UIDs are void.`);
    }
    return client;
  }

  /** Nothing while it is not connected, or after the user has sent it away. */
  get status(): BridgeStatus['clients'][number] | undefined {
    const { working: busy, order: tabs } = this.workspace.browser;
    return this.peer && !this.dismissed ? { id: this.caller.id, name: this.caller.name, busy, tabs } : undefined;
  }

  async call(
    tool: string,
    input: unknown,
    { signal, ...options }: CallOptions & { signal: AbortSignal },
  ): Promise<ToolResult> {
    this.refuseIfDismissed();
    const running = this.workspace.call(tool, input, {
      ...options,
      signal: AbortSignal.any([signal, this.life.signal]),
    });
    this.onChange();
    // The whole of an extraction has been saved already if it is too large for the reply.
    const { file, thumbnail: _, ...rest } = await running;
    const result = options.maxTokens ? { ...rest, file } : rest;
    this.changed();
    this.refuseIfDismissed(`${result.text} `);
    return result;
  }

  /** Stops it at once, for as long as its process lives. */
  async dismiss(): Promise<void> {
    this.dismissed = true;
    await this.close();
    this.changed();
  }

  async close(): Promise<void> {
    this.life.abort();
    await this.workspace.close();
  }

  /** Its process has ended. */
  async leave(): Promise<void> {
    this.peer = undefined;
    await this.close();
    await dropSession('client', this.caller.id);
  }

  private refuseIfDismissed(before = ''): void {
    if (!this.dismissed) return;
    throw new PagehandError(
      'forbidden',
      `${before}The user has disconnected this client from their browser. They can let it in again by restarting it.`,
    );
  }

  private changed(): void {
    const { dismissed } = this;
    const kept = { tabs: this.workspace.browser.order, allowedOnce: [...this.allowedOnce], dismissed };
    if (dismissed || !this.life.signal.aborted) void saveSession('client', this.caller.id, kept);
    this.onChange();
  }
}

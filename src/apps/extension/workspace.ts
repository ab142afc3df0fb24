import { resolveModel } from '../../agent/models/resolve';
import type { ClientOptions } from '../../bridge/service';
import { ChromeBrowser, type ChromeBrowserOptions } from '../../drivers/extension/browser';
import { ReadingConsent } from '../../policy/consent';
import { Sites } from '../../policy/sites';
import type { Rules } from '../../policy/types';
import type { StepListener } from '../../session/steps';
import { DEV_TOOLS } from '../../tools/dev';
import type { CallOptions, ToolResult, ToolSpec, Tools } from '../../tools/tool';
import { Toolbox, type ToolboxOptions } from '../../tools/toolbox';
import type { VisionOptions } from '../../vision/types';
import { sitesWith } from './approval';
import { modelOf, readSettings, type Settings } from './storage/settings';
import { languageIn, WORDS } from './ui/strings';

const IDLE_MS = 30_000;

export interface WorkspaceOptions
  extends ClientOptions,
    Pick<ToolboxOptions, 'resolveFile' | 'saveFile' | 'state'>,
    Pick<ChromeBrowserOptions, 'windowId' | 'readFile' | 'onChange'>,
    Pick<VisionOptions, 'engine'> {
  /** Who works here, as the user is told. */
  name(): string;
  approveSite: Rules['approveSite'];
  /** For work with no model, which reads only where the user's own steps lead. */
  readsFreely?: boolean;
  onReply?(result: ToolResult): void;
}

/** One agent's tools in the user's browser. It follows the settings, and attaches the debugger only while needed. */
export class Workspace implements Tools {
  readonly browser: ChromeBrowser;
  readonly consent: ReadingConsent | undefined;
  toolbox: Toolbox;
  /** Shared by each toolbox, as a change of the settings brings a new one. */
  private readonly listeners = new Set<StepListener>();
  private running = 0;
  private cancelling = new AbortController();
  private idle: ReturnType<typeof setInterval> | undefined;

  constructor(
    private settings: Settings,
    private readonly options: WorkspaceOptions,
  ) {
    this.browser = new ChromeBrowser({
      ...options,
      title: () => WORDS[languageIn(this.settings)].panel.heldBy(options.name()),
      onCancel: (error) => {
        this.cancelling.abort(error);
        this.cancelling = new AbortController();
      },
      wantsDebugger: () => this.settings.driver === 'cdp',
    });
    const { approveSite, readsFreely } = options;
    this.consent = approveSite && !readsFreely ? new ReadingConsent(approveSite) : undefined;
    this.toolbox = this.createToolbox(options.state);
  }

  list(): ToolSpec[] {
    return this.toolbox.list();
  }

  url(): Promise<string> {
    return this.toolbox.url();
  }

  mask(text: string): string {
    return this.toolbox.mask(text);
  }

  listen(listener: StepListener): () => void {
    return this.toolbox.listen(listener);
  }

  async call(name: string, input?: unknown, options?: CallOptions): Promise<ToolResult> {
    const cancelled = this.cancelling.signal;
    const signal = options?.signal ? AbortSignal.any([options.signal, cancelled]) : cancelled;
    if (this.consent) this.consent.signal = signal;
    const result = await this.work(() => this.toolbox.call(name, input, { ...options, signal }));
    if (cancelled.aborted && result.isError) result.text = result.summary = cancelled.reason.message;
    this.options.onReply?.(result);
    if (result.isError && !this.running) await this.browser.detach();
    return result;
  }

  /** Runs work that may reach into pages. */
  async work<Value>(work: () => Promise<Value>): Promise<Value> {
    clearInterval(this.idle);
    this.running++;
    this.browser.working = true;
    try {
      await this.refresh();
      return await work();
    } finally {
      this.browser.working = --this.running > 0;
      // It repeats because a tab with an open dialog is not let go.
      if (!this.running && this.browser.order.length) this.idle = setInterval(() => this.browser.detach(), IDLE_MS);
    }
  }

  /** Takes up the settings as they are now. */
  async refresh(): Promise<void> {
    const before = JSON.stringify(this.fromSettings());
    this.settings = await readSettings().catch(() => this.settings);
    if (this.consent) this.consent.standing = new Sites(sitesWith(this.settings, 'always'));
    if (before === JSON.stringify(this.fromSettings())) return;
    await this.browser.restart();
    this.toolbox = this.createToolbox(this.toolbox.session.save());
  }

  /** Gives the tabs back to the user. */
  release(): Promise<void> {
    clearInterval(this.idle);
    return this.browser.release();
  }

  close(): Promise<void> {
    clearInterval(this.idle);
    return this.browser.close();
  }

  private fromSettings(): Pick<ToolboxOptions, 'source' | 'rules'> {
    const { settings } = this;
    const { rules = {}, source = settings.driver === 'cdp' ? settings.source : 'dom' } = this.options;
    const blockedSites = [...sitesWith(settings, 'never'), ...(rules.blockedSites ?? [])];
    // The debugger may enter this extension's own pages, which hold the keys.
    const allowedSchemes = rules.allowedSchemes?.filter((scheme) => !/extension/i.test(scheme));
    return {
      source,
      rules: { ...rules, blockedSites, allowedSchemes, secrets: { ...settings.secrets, ...rules.secrets } },
    };
  }

  private createToolbox(state: ToolboxOptions['state']): Toolbox {
    const { approveSite, engine, visionModel } = this.options;
    const { source, rules } = this.fromSettings();
    const model: VisionOptions['model'] = () => {
      const config = visionModel ?? modelOf(this.settings.vision);
      return config && resolveModel(config);
    };
    const vision = { model, engine, files: chrome.runtime.getURL('/') };
    return new Toolbox(
      this.browser,
      {
        ...this.options,
        state,
        source,
        rules: { ...rules, approveSite, consent: this.consent },
        vision,
        readPdf: async (source) => (await import('./pdf')).readPdfInExtension(source, { engine, files: vision.files }),
        devTools: DEV_TOOLS,
      },
      this.listeners,
    );
  }
}

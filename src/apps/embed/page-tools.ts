import { DomBrowser, type InputObserver, noFiles } from '../../drivers/dom';
import type { Win } from '../../page/dom/tree';
import type { Session } from '../../session/session';
import type { StepListener } from '../../session/steps';
import { Work } from '../../session/work';
import { formatName, plainText } from '../../snapshot/format';
import type { CallOptions, ToolResult, ToolSpec, Tools } from '../../tools/tool';
import { Toolbox } from '../../tools/toolbox';
import { saveToDownloads } from '../../ui/save-file';
import { oneAtATime } from '../../utils/waiting';
import type { PagehandOptions } from './options';

export interface ActionWatcher extends InputObserver {
  onStart(): void;
  onEnd(): void;
}

/** The tools over the page that the script runs in. */
export class PageTools implements Tools {
  /** The names of the elements that replies have shown. */
  readonly names = new Map<number, string>();
  private readonly browser: DomBrowser;
  private readonly toolbox: Toolbox;
  private watcher: ActionWatcher | undefined;
  private readonly inTurn = oneAtATime();

  constructor(win: Win, options: PagehandOptions) {
    const { enable, maxTokens, rules, files, visionModel, customFetch } = options;
    const model =
      visionModel &&
      (async () => (await import('../../agent/models/resolve')).resolveModel(visionModel, { customFetch }));
    this.browser = new DomBrowser(win, options);
    const vision = { model, files: files && new URL(files.replace(/\/?$/, '/'), win.document.baseURI) };
    // With no panel the caller is a script, which has the whole of an extraction in the result.
    const saveFile = options.panel === false ? undefined : saveToDownloads;
    const settings = { enable, maxTokens, rules, vision, saveFile, resolveFile: () => Promise.reject(noFiles()) };
    this.toolbox = new Toolbox(this.browser, { ...settings, inPage: true });
  }

  get session(): Session {
    return this.toolbox.session;
  }

  watch(watcher: ActionWatcher): void {
    this.watcher = watcher;
    this.browser.tab.observer = watcher;
  }

  list(): ToolSpec[] {
    return this.toolbox.list();
  }

  call(name: string, input?: unknown, options?: CallOptions): Promise<ToolResult> {
    return this.inTurn(() => this.run(name, input, options));
  }

  listen(listener: StepListener): () => void {
    return this.toolbox.listen(listener);
  }

  url(): Promise<string> {
    return this.toolbox.url();
  }

  mask(text: string): string {
    return this.toolbox.mask(text);
  }

  /** Waits for a page that has just loaded to come to rest. */
  async settle(signal: AbortSignal): Promise<void> {
    await new Work(this.session, Math.floor(performance.timeOrigin)).settle(signal);
  }

  /** The name of one element, and its snapshot. */
  async describe(element: Element): Promise<{ name: string; snapshot: string }> {
    const top = await this.browser.tab.top();
    const named = this.session.adopt(top, (await top.api()).describeNode(element));
    const { page, elements, text } = await this.call('take_snapshot', { uid: named?.uid, maxTokens: 1000 });
    const lines = page?.lines.join('\n') ?? text;
    const isNamed = !named || elements?.some(({ uid }) => uid === named.uid);
    const snapshot = isNamed ? lines : `${formatName({ ...named, name: '' })} ${lines}`;
    return { name: named?.name || plainText(lines), snapshot };
  }

  close(): Promise<void> {
    return this.toolbox.close();
  }

  private async run(name: string, input: unknown, options?: CallOptions): Promise<ToolResult> {
    const call = (): Promise<ToolResult> => this.toolbox.call(name, input, options);
    const acts = !this.list().find((spec) => spec.name === name)?.readOnly;
    if (acts) this.watcher?.onStart();
    const result = await (acts ? this.browser.tab.during(call) : call());
    this.watcher?.onEnd();
    if (this.watcher) for (const { uid, name } of result.elements ?? []) this.names.set(uid, name);
    return result;
  }
}

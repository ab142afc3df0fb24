import type { AgentHooks, AgentStatus, HistoryEntry, TaskOptions, TaskResult } from '../../agent/types';
import type { Flow, ReplayResult } from '../../flows';
import type { ToolResult, ToolSpec, Tools } from '../../tools/tool';
import { PagehandError } from '../../utils/errors';
import { onLateHandover } from './handover';
import type { PagehandOptions } from './options';
import { PageHost } from './page-host';

/** An agent in this page. Its events are `statuschange`, `historychange`, `activity` and `dispose`. */
export class Pagehand extends EventTarget implements Tools {
  /** Opens the panel, or removes it and its button from sight. */
  readonly panel = {
    show: (): void => this.ready().panel?.show('open'),
    hide: (): void => this.ready().panel?.show('hidden'),
  };
  /** Answers the model's questions in place of the panel. */
  onAskUser: AgentHooks['onAskUser'];
  lastResult: TaskResult<unknown> | null = null;
  private readonly life = new AbortController();
  private readonly host: PageHost;
  private arrived = false;

  constructor(readonly config: PagehandOptions = {}) {
    super();
    if (typeof document === 'undefined') {
      throw new PagehandError('unsupported', 'Pagehand needs a page. Make it in the browser, such as in useEffect.');
    }
    const { signal } = this.life;
    this.onAskUser = config.onAskUser;
    this.host = new PageHost(this, signal);
    window.addEventListener('pagehide', () => this.ready().leave(), { signal });
    // A page that comes back from the browser's cache wakes with a past that other pages have moved on from.
    window.addEventListener('pageshow', ({ persisted }) => persisted && this.wake(), { signal });
    // Not at once: React's strict mode makes an agent and disposes of it before it makes the one that stays.
    queueMicrotask(() => this.ready());
  }

  get status(): AgentStatus {
    return this.ready().controller.state.status;
  }

  /** The entries of every task in this conversation. */
  get history(): HistoryEntry[] {
    return this.ready().controller.history;
  }

  get disposed(): boolean {
    return this.life.signal.aborted;
  }

  /**
   * Has the model do a task, as a follow-up to those before it. A failure of the model or the page resolves with
   * `success: false`. It rejects if the options are wrong, the task is empty, or another task is running.
   */
  async execute<Data = string>(task: string, options?: TaskOptions<Data>): Promise<TaskResult<Data>> {
    return this.usable().execute(task, options);
  }

  /** Runs a flow, or the text of a flow file, with no model. */
  async replay(flow: Flow | string, variables: Record<string, string> = {}): Promise<ReplayResult> {
    const parsed = typeof flow === 'string' ? (await import('../../flows/file')).parseFlow(flow) : flow;
    return this.usable().replay(parsed, variables);
  }

  /** Cancels what is running, and resolves when it has ended. */
  stop(): Promise<void> {
    return this.ready().controller.stop();
  }

  /** Stops, and starts a new conversation. */
  async reset(): Promise<void> {
    await this.stop();
    this.host.controller.open({}, { view: 'chat' });
    this.dispatchEvent(new Event('historychange'));
  }

  /** The tools' names, descriptions and JSON Schemas. */
  list(): ToolSpec[] {
    return this.host.tools.list();
  }

  /** Runs one tool, with no model. A failure resolves too, with `isError` and the reason in `text`. */
  async call(name: string, input?: unknown, options?: { signal?: AbortSignal }): Promise<ToolResult> {
    if (this.disposed) return { text: DISPOSED, isError: true };
    return this.ready().tools.call(name, input, options);
  }

  /** Stops for good, and takes the panel out of the page. */
  dispose(reason?: string): void {
    if (this.disposed) return;
    this.life.abort();
    void this.stop().then(() => this.host.tools.close());
    this.dispatchEvent(new Event('dispose'));
    this.config.onDispose?.(this, reason);
  }

  private usable(): PageHost['controller'] {
    if (this.disposed) throw new PagehandError('input', DISPOSED);
    return this.ready().controller;
  }

  private ready(): PageHost {
    if (!this.arrived && !this.disposed) {
      this.arrived = true;
      this.host.arrive();
    }
    return this.host;
  }

  private wake(): void {
    this.host.arrive();
    onLateHandover(window, () => this.host.arrive(), this.life.signal);
  }
}

const DISPOSED = 'This agent was disposed. Make a new one.';

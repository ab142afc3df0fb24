import type { AgentEvent, AgentHooks, AgentStatus, HistoryEntry, TaskOptions, TaskResult } from '../../agent/types';
import type { Flow, ReplayResult } from '../../flows';
import type { ToolResult, ToolSpec, Tools } from '../../tools/tool';
import { PagehandError } from '../../utils/errors';
import { activityOf } from './activity';
import { Assistant } from './assistant';
import { leaveHandover, onLateHandover, takeHandover, type Work } from './handover';
import type { PagehandOptions } from './options';
import { PageTools } from './page-tools';
import { Runner } from './runner';

/** A task that was left longer ago than this, in milliseconds, goes on only when the user says so. */
const RESUME_WITHIN = 60_000;

/** An agent in this page. Its events are `statuschange`, `historychange`, `activity` and `dispose`. */
export class Pagehand extends EventTarget implements Tools {
  /** Opens the panel, or removes it and its button from sight. */
  readonly panel = {
    show: (): void => this.ready().assistant?.panel.update({ visibility: 'open' }),
    hide: (): void => this.ready().assistant?.panel.update({ visibility: 'hidden' }),
  };
  /** Answers the model's questions in place of the panel. */
  onAskUser: AgentHooks['onAskUser'];
  lastResult: TaskResult<unknown> | null = null;
  private readonly life = new AbortController();
  private readonly tools: PageTools;
  private readonly assistant: Assistant | undefined;
  private current: Runner | undefined;

  constructor(readonly config: PagehandOptions = {}) {
    super();
    if (typeof document === 'undefined') {
      throw new PagehandError('unsupported', 'Pagehand needs a page. Make it in the browser, such as in useEffect.');
    }
    const { signal } = this.life;
    this.onAskUser = config.onAskUser;
    this.tools = new PageTools(window, config);
    if (config.panel !== false) this.assistant = new Assistant(this, this.tools, () => this.ready().runner, signal);
    window.addEventListener('pagehide', () => this.leave(), { signal });
    // A page that comes back from the browser's cache wakes with a past that other pages have moved on from.
    window.addEventListener('pageshow', ({ persisted }) => persisted && this.wake(), { signal });
    // Not at once: React's strict mode makes an agent and disposes of it before it makes the one that stays.
    queueMicrotask(() => this.ready());
  }

  get status(): AgentStatus {
    return this.ready().runner.status;
  }

  /** The entries of every task in this conversation. */
  get history(): HistoryEntry[] {
    return this.ready().runner.history;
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
    return this.ready().runner.stop();
  }

  /** Stops, and starts a new conversation. */
  async reset(): Promise<void> {
    await this.stop();
    this.begin({});
    this.assistant?.panel.update({ entries: [], tokens: 0, listing: false });
    this.dispatchEvent(new Event('historychange'));
  }

  /** The tools' names, descriptions and JSON Schemas. */
  list(): ToolSpec[] {
    return this.tools.list();
  }

  /** Runs one tool, with no model. A failure resolves too, with `isError` and the reason in `text`. */
  async call(name: string, input?: unknown, options?: { signal?: AbortSignal }): Promise<ToolResult> {
    if (this.disposed) return { text: DISPOSED, isError: true };
    this.ready();
    return this.tools.call(name, input, options);
  }

  /** Stops for good, and takes the panel out of the page. */
  dispose(reason?: string): void {
    if (this.disposed) return;
    this.life.abort();
    void this.stop().then(() => this.tools.close());
    this.dispatchEvent(new Event('dispose'));
    this.config.onDispose?.(this, reason);
  }

  private usable(): Runner {
    if (this.disposed) throw new PagehandError('input', DISPOSED);
    return this.ready().runner;
  }

  private ready(): { runner: Runner; assistant: Assistant | undefined } {
    return { runner: this.current ?? (this.disposed ? this.begin({}) : this.arrive()), assistant: this.assistant };
  }

  private begin(work: Work): Runner {
    const { config: options, tools, assistant } = this;
    const asker = (): AgentHooks['onAskUser'] => this.onAskUser ?? assistant?.ask;
    const host = { options, tools, self: this, records: Boolean(assistant?.keepsFlows), asker };
    this.current?.abandon();
    this.current = new Runner(host, work, (event) => this.tell(event));
    return this.current;
  }

  private arrive(): Runner {
    const handover = takeHandover(window);
    const runner = this.begin(handover ?? {});
    this.tools.skipUids(handover?.nextUid ?? 1);
    this.assistant?.restore(handover);
    // The failure is told in an event, and nobody holds this promise.
    if (handover && runner.interrupted && Date.now() - handover.at < RESUME_WITHIN) runner.resume().catch(() => {});
    return runner;
  }

  private wake(): void {
    this.arrive();
    onLateHandover(window, () => this.arrive(), this.life.signal);
  }

  private leave(): void {
    const { nextUid } = this.tools;
    const work = this.ready().runner.suspend();
    const chat = this.assistant?.store();
    if (nextUid > 1 || chat) leaveHandover(window, { ...work, chat, nextUid, at: Date.now() });
  }

  private tell(event: AgentEvent): void {
    this.assistant?.hear(event);
    if (event.type === 'status') this.dispatchEvent(new Event('statuschange'));
    if (event.type === 'entry') this.dispatchEvent(new Event('historychange'));
    const detail = activityOf(event);
    if (detail) this.dispatchEvent(new CustomEvent('activity', { detail }));
  }
}

const DISPOSED = 'This agent was disposed. Make a new one.';

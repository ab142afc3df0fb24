import { NO_USAGE } from '../../agent/conversation';
import type { AgentEvent, AgentStatus, HistoryEntry, TaskOptions, TaskResult } from '../../agent/types';
import type { Flow, ReplayResult } from '../../flows';
import type { Recorder } from '../../flows/recorder';
import type { Values } from '../../flows/template';
import type { ToolResult } from '../../tools/tool';
import { messageOf, PagehandError } from '../../utils/errors';
import { abortable } from '../../utils/waiting';
import { cutShort } from './cut-short';
import type { Work } from './handover';
import type { PageTools } from './page-tools';
import type { ReplayState } from './replaying';
import type { Thinker, ThinkerHost } from './thinking';

interface Job {
  controller: AbortController;
  ended?: Promise<unknown>;
  /** The task that it took over from the page before. */
  resumed?: string;
}

const STOPPED = 'Stopped before it began.';

/** Runs one conversation's tasks and replays, one at a time, loading their code on first use. */
export class Runner {
  status: AgentStatus = 'idle';
  private thinker: Thinker | undefined;
  private job: Job | undefined;
  /** The model's call that is under way. */
  private call: { name: string; input: unknown; actionsBefore: number } | undefined;
  private alive = true;

  constructor(
    private readonly host: ThinkerHost & { tools: PageTools },
    /** What the page before left, until it is taken up. */
    private readonly work: Work,
    private readonly listener: (event: AgentEvent) => void,
  ) {}

  get history(): HistoryEntry[] {
    return this.thinker?.agent.history ?? this.work.conversation?.history ?? [];
  }

  /** Whether the page before was left in the middle of something. */
  get interrupted(): boolean {
    return !this.job && Boolean(this.work.replay ?? this.work.conversation?.running);
  }

  /** Whether the last task's steps make a flow. */
  get canSave(): boolean {
    const { recording } = this.work;
    return recording ? recording.steps.length > 0 && !recording.gap : Boolean(this.thinker?.recorder?.canSave);
  }

  /** The flow of the last task. */
  async flow(): Promise<Flow> {
    const task = this.lastTask();
    return ((await this.think()).recorder as Recorder).flow(task);
  }

  execute<Data>(task: string, { signal, ...options }: TaskOptions<Data> = {}): Promise<TaskResult<Data>> {
    if (typeof task !== 'string' || !task.trim())
      throw new PagehandError('input', 'The task is empty. Say what to do.');
    // A page that starts its task as it loads gets back the promise that the load took from it.
    if (this.job?.resumed === this.host.tools.mask(task)) return this.job.ended as Promise<TaskResult<Data>>;
    const opening = { type: 'task', text: this.host.tools.mask(task), context: options.context } as const;
    return this.start({ opening, signal }, stoppedTask, async (signal) => {
      this.work.replay = undefined;
      const { agent, recorder } = await abortable(this.think(), signal);
      recorder?.reset();
      return this.handOver(() => agent.execute(task, { ...options, signal }));
    });
  }

  replay(flow: Flow, variables: Values, signal?: AbortSignal): Promise<ReplayResult> {
    const opening = { type: 'task', text: flow.task ?? 'Flow' } as const;
    return this.start({ opening, signal }, stoppedReplay, (signal) =>
      this.replayFrom({ flow, variables, index: 0, startedAt: Date.now() }, signal),
    );
  }

  /** Goes on with what the page before was doing. */
  resume(): Promise<unknown> {
    const { replay, skillFlow } = this.work;
    return this.start<unknown>({ resumed: replay ? undefined : this.lastTask() }, stoppedTask, async (signal) => {
      await this.host.tools.settle(signal);
      if (replay) return this.replayFrom(replay, signal);
      const { agent } = await abortable(this.think(), signal);
      if (skillFlow) {
        const { text, isError } = await this.runSkillFlow(skillFlow, signal);
        this.work.outcome = { text: (await this.host.options.transformPageContent?.(text)) ?? text, isError };
      }
      const { outcome } = this.work;
      return this.handOver(() => agent.resume({ signal, outcome }));
    });
  }

  async stop(): Promise<void> {
    const { job } = this;
    job?.controller.abort();
    await job?.ended?.catch(() => undefined);
  }

  /** What the next page needs. Only for a page that is unloading. */
  suspend(): Work {
    const { thinker, work, call } = this;
    return {
      conversation: work.conversation ?? thinker?.agent.conversation,
      recording: work.recording ?? thinker?.recorder?.suspend(),
      outcome: call ? cutShort(call.name, call.input, this.host.tools.actions - call.actionsBefore) : work.outcome,
      replay: work.replay,
      skillFlow: work.skillFlow,
    };
  }

  /** Ends what runs with no word to anyone, as another page has taken it over. */
  abandon(): void {
    this.alive = false;
    void this.stop();
  }

  private lastTask(): string | undefined {
    return this.history.findLast((entry) => entry.type === 'task')?.text;
  }

  /** From here on the agent's own conversation is the newest. */
  private handOver<Result>(run: () => Result): Result {
    Object.assign(this.work, { conversation: undefined, outcome: undefined, skillFlow: undefined });
    return run();
  }

  private async think(): Promise<Thinker> {
    if (this.thinker) return this.thinker;
    const { createThinker } = await import('./thinking');
    const thinker = await createThinker(this.host, this.work, {
      alive: () => this.alive,
      runFlow: async (source, variables, { signal }) => {
        const flow = (await import('../../flows/file')).parseFlow(source);
        return this.runSkillFlow({ flow, variables, index: 0, startedAt: Date.now() }, signal);
      },
    });
    if (this.work.recording) await thinker.recorder?.restore(this.work.recording);
    this.work.recording = undefined;
    thinker.agent.subscribe((event) => {
      if (event.type === 'tool-start') this.call = { ...event, actionsBefore: this.host.tools.actions };
      else if (event.type === 'entry') this.call = undefined;
      // A task's start was told before this code had loaded.
      if (event.type === 'status') event.status !== 'running' && this.end(event.status);
      else if (event.type !== 'entry' || event.entry.type !== 'task') this.emit(event);
    });
    this.thinker ??= thinker;
    return this.thinker;
  }

  private async runSkillFlow(state: ReplayState, signal: AbortSignal): Promise<ToolResult> {
    this.work.skillFlow = state;
    try {
      const { runReplay } = await import('./replaying');
      const { success, message, outputs } = await runReplay(
        this.thinker?.recorder ?? this.host.tools,
        state,
        () => {},
        signal,
      );
      return { text: [message, ...outputs].join('\n'), isError: !success };
    } finally {
      this.work.skillFlow = undefined;
    }
  }

  private async replayFrom(state: ReplayState, signal: AbortSignal): Promise<ReplayResult> {
    this.work.replay = state;
    // The last task's steps are no longer the latest thing to save.
    this.work.recording = undefined;
    this.thinker?.recorder?.reset();
    const { runReplay } = await abortable(import('./replaying'), signal);
    const result = await runReplay(this.host.tools, state, (event) => this.emit(event), signal);
    this.end(result.success ? 'completed' : result.reason === 'cancelled' ? 'stopped' : 'error');
    return result;
  }

  private start<Result>(
    { opening, signal: outer, resumed }: { opening?: HistoryEntry; signal?: AbortSignal; resumed?: string },
    stopped: () => Result,
    run: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    if (this.job) throw new PagehandError('input', 'A task is already running. Wait for it, or call stop().');
    const job: Job = { controller: new AbortController(), resumed };
    const signal = outer ? AbortSignal.any([outer, job.controller.signal]) : job.controller.signal;
    this.job = job;
    this.setStatus('running');
    if (opening) this.emit({ type: 'entry', entry: opening });
    const ended = run(signal).catch((error) => {
      if (this.job !== job) throw error;
      const ending = signal.aborted ? 'stopped' : 'error';
      const text = signal.aborted ? STOPPED : messageOf(error);
      const totals = { steps: 0, usage: NO_USAGE, ms: 0 };
      this.emit({ type: 'entry', entry: { type: 'result', success: false, ending, text, ...totals } });
      this.end(ending);
      if (signal.aborted) return stopped();
      throw error;
    });
    job.ended = ended;
    return ended;
  }

  private end(status: AgentStatus): void {
    const { work } = this;
    this.job = undefined;
    work.replay = undefined;
    if (work.conversation) work.conversation.running = undefined;
    this.setStatus(status);
  }

  private setStatus(status: AgentStatus): void {
    this.status = status;
    this.emit({ type: 'status', status });
  }

  private emit(event: AgentEvent): void {
    if (this.alive) this.listener(event);
  }
}

function stoppedTask(): TaskResult<never> {
  return { success: false, data: STOPPED, history: [], ending: 'stopped', steps: 0, usage: NO_USAGE, ms: 0 };
}

function stoppedReplay(): ReplayResult {
  return { success: false, message: STOPPED, steps: 0, reason: 'cancelled', outputs: [], mends: [] };
}

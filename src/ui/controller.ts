import { NO_USAGE } from '../agent/conversation';
import type { AgentEvent, HistoryEntry, TaskOptions, TaskResult } from '../agent/types';
import type { Flow, ReplayResult } from '../flows';
import type { Values } from '../flows/template';
import { messageOf, PagehandError } from '../utils/errors';
import { abortable } from '../utils/waiting';
import type { Entry } from './entries';
import type { Runner } from './runner';
import type { Attachment, Job, PanelHost, PanelState, Question, Work } from './state';

const STOPPED = 'Stopped before it began.';
const NOTHING = { success: false as const, steps: 0, usage: NO_USAGE, ms: 0 };

/** A panel's state, and the tasks and replays of its conversation, one at a time. Their code loads at first use. */
export class PanelController<A extends Attachment = Attachment> {
  readonly state: PanelState<A> = { status: 'idle', view: 'chat', entries: [], draft: '', attachments: [], tokens: 0 };
  /** Set by the view. */
  onChange = (): void => {};
  /** The runner keeps it up to date. */
  private work: Work = {};
  private runner: Runner | undefined;
  private job: { stopper: AbortController; ended?: Promise<unknown>; resumed?: string } | undefined;

  constructor(readonly host: PanelHost<A>) {}

  get running(): boolean {
    return this.state.status === 'running';
  }

  /** Whether something was cut off, and can go on. */
  get interrupted(): boolean {
    return !this.job && Boolean(this.work.replay ?? this.work.conversation?.running);
  }

  /** Whether the task waits for an answer, or is about to ask for it again. */
  get asking(): boolean {
    const last = this.state.entries.at(-1);
    return last?.kind === 'step' && last.state === 'running' && last.tool === 'ask_user';
  }

  get history(): HistoryEntry[] {
    return this.runner?.history ?? this.work.conversation?.history ?? [];
  }

  update(change: Partial<PanelState<A>> = {}): void {
    Object.assign(this.state, change);
    this.onChange();
  }

  /** Does what a button asks, and shows a failure above the text box. */
  async attempt(work: () => unknown): Promise<void> {
    this.update({ problem: undefined });
    try {
      await work();
    } catch (problem) {
      this.update({ problem });
    }
  }

  /** Shows another conversation, by default a new one. Whatever runs ends with no word to anyone. */
  open(work: Work = {}, shown: Partial<PanelState<A>> = {}): void {
    this.runner?.abandon();
    this.job?.stopper.abort();
    Object.assign(this, { work, job: undefined, runner: undefined });
    const blank = { question: undefined, flow: undefined, problem: undefined, typed: undefined };
    this.update({ ...blank, status: 'idle', entries: [], tokens: work.conversation?.usage.totalTokens ?? 0, ...shown });
  }

  /** What the next page needs to go on. Only for a page that is unloading. */
  suspend(): Work {
    return this.runner?.suspend() ?? this.work;
  }

  /** Sends a typed message. It goes back into the text box if nothing came of it. */
  async send(text: string): Promise<void> {
    const { attachments, picking } = this.state;
    picking?.abort();
    this.update({ attachments: [] });
    const ended = this.execute(text, {}, attachments).catch(() => undefined);
    this.state.typed = text;
    const result = await ended;
    if (result && (result.ending !== 'error' || result.steps)) return;
    this.update({ draft: this.state.draft || text, attachments: [...attachments, ...this.state.attachments] });
  }

  async execute<Data>(text: string, options: TaskOptions<Data> = {}, attachments: A[] = []): Promise<TaskResult<Data>> {
    if (typeof text !== 'string' || !text.trim())
      throw new PagehandError('input', 'The task is empty. Say what to do.');
    // A page that starts its task as it loads gets back the promise that the load took from it.
    const joined = this.job?.resumed === this.host.mask(text) ? this.job.ended : undefined;
    const job = { kind: 'task', text, attachments, signal: options.signal } as const;
    const ended = joined ?? this.startTask(job, (runner, job) => runner.execute(job, text, options));
    return ended as Promise<TaskResult<Data>>;
  }

  /** Goes on with what was interrupted. */
  async resume(): Promise<unknown> {
    const { replay } = this.work;
    if (replay) return this.startReplay({ kind: 'resume' }, replay);
    return this.startTask({ kind: 'resume' }, (runner, job) => runner.resume(job));
  }

  /** Goes on from where a task broke off. Sending it again might do its first steps twice. */
  async retry(): Promise<unknown> {
    return this.startTask({ kind: 'resume' }, (runner, job) => runner.retry(job));
  }

  async replay(flow: Flow, variables: Values): Promise<ReplayResult> {
    const progress = { flow, variables, index: 0, startedAt: Date.now() };
    return this.startReplay({ kind: 'replay', text: flow.task ?? 'Flow' }, progress);
  }

  /** Resolves when what was running has ended. */
  async stop(): Promise<void> {
    const { job } = this;
    job?.stopper.abort();
    await job?.ended?.catch(() => undefined);
  }

  ask(question: Omit<Question, 'onAnswer'>, signal: AbortSignal): Promise<string> {
    const answer = new Promise<string>((onAnswer) => this.update({ question: { ...question, onAnswer } }));
    return abortable(answer, signal).finally(() => this.update({ question: undefined }));
  }

  private startTask(
    request: Request<A>,
    run: (runner: Runner, job: Job<A>) => Promise<TaskResult<unknown> | undefined>,
  ): Promise<unknown> {
    const { work } = this;
    const stopped = { ...NOTHING, data: STOPPED, history: [], ending: 'stopped' as const };
    const ended = this.start(request, stopped, run).then(async (result) => {
      if (result && result !== stopped && work === this.work) await this.host.afterTask?.(result);
      return result;
    });
    const resumed = request.text ? undefined : this.history.findLast((entry) => entry.type === 'task')?.text;
    Object.assign(this.job ?? {}, { resumed, ended });
    return ended;
  }

  private startReplay(request: Request<A>, progress: NonNullable<Work['replay']>): Promise<ReplayResult> {
    const stopped = { success: false, message: STOPPED, steps: 0, status: 'unknown', reason: 'cancelled' } as const;
    return this.start(request, { ...stopped, outputs: [], mends: [] }, (runner, job) => runner.replay(job, progress));
  }

  private start<Result extends { success: boolean } | undefined>(
    request: Request<A>,
    stopped: NoInfer<Result>,
    run: (runner: Runner, job: Job<A>) => Promise<Result>,
  ): Promise<Result> {
    if (this.job) throw new PagehandError('input', 'A task is already running. Wait for it, or call stop().');
    const { state, host } = this;
    const job: PanelController['job'] = { stopper: new AbortController() };
    const signal = AbortSignal.any([job.stopper.signal, request.signal ?? []].flat());
    const before = state.entries;
    this.job = job;
    if (request.text) {
      const context = request.attachments?.map(({ label }) => label).join(' · ');
      state.entries = [...before, { kind: 'user', text: host.mask(request.text), context, pending: true }];
      state.typed = undefined;
    }
    this.tell({ type: 'status', status: 'running' }, { view: 'chat', flow: undefined, problem: undefined });

    const ended = async (): Promise<Result> => {
      let result: Result | undefined;
      try {
        const { Runner } = await abortable(import('./runner'), signal);
        this.runner ??= new Runner(this, this.work);
        result = await run(this.runner, { ...request, signal });
        return result;
      } catch (problem) {
        if (this.job === job) this.fail(problem, signal.aborted, before);
        if (signal.aborted) return stopped;
        throw problem;
      } finally {
        if (this.job === job) {
          this.job = undefined;
          this.tell({ type: 'status', status: result?.success ? 'completed' : signal.aborted ? 'stopped' : 'error' });
        }
      }
    };
    job.ended = ended();
    return job.ended as Promise<Result>;
  }

  /** Ends a job that never got as far as its first step. */
  private fail(problem: unknown, stopped: boolean, before: Entry[]): void {
    const text = stopped ? STOPPED : messageOf(problem);
    const entry = { ...NOTHING, type: 'result', ending: stopped ? 'stopped' : 'error', text } as const;
    const end = { ...NOTHING, kind: 'end', outcome: 'stopped' } as const;
    this.tell(
      { type: 'entry', entry },
      stopped ? { entries: [...this.state.entries, end] } : { problem, entries: before },
    );
    if (!stopped) return;
    this.work.replay = undefined;
    if (this.work.conversation) this.work.conversation.running = undefined;
  }

  /** Changes the state, and then tells the host. */
  tell(event: AgentEvent, change: Partial<PanelState<A>> = {}): void {
    if (event.type === 'status') change.status = event.status;
    if (event.type === 'usage') change.tokens = event.conversation.totalTokens;
    this.update(change);
    this.host.onEvent?.(event);
  }
}

type Request<A extends Attachment> = Omit<Job<A>, 'signal'> & { signal?: AbortSignal };

import { NO_USAGE, newConversation } from '../agent/conversation';
import type { Agent, AgentEvent, Conversation, HistoryEntry, TaskOptions, TaskResult } from '../agent/types';
import type { Flow, Recorder, ReplayResult } from '../flows';
import type { Values } from '../flows/template';
import type { ToolResult, Tools } from '../tools/tool';
import { messageOf, PagehandError } from '../utils/errors';
import { abortable } from '../utils/waiting';
import { cutShort } from './cut-short';
import type { ReplayState } from './replay';
import type { Attachment, Job, PanelHost, PanelState, Question, Stage, Work } from './state';
import { addEvent, entriesOf } from './transcript';

const STOPPED = 'Stopped before it began.';
const NOTHING = { success: false, steps: 0, usage: NO_USAGE, ms: 0 } as const;

/** A panel's state, and the tasks and replays of its conversation, one at a time. Their code loads at first use. */
export class PanelController<A extends Attachment = Attachment> {
  readonly state: PanelState<A> = { status: 'idle', view: 'chat', entries: [], draft: '', attachments: [], tokens: 0 };
  /** Set by the view. */
  onChange = (): void => {};
  private work: Work = {};
  /** While there is one, it has the newest conversation. */
  private agent: Agent | undefined;
  private recorder: Recorder | undefined;
  private job: { stopper: AbortController; ended?: Promise<unknown>; resumed?: string } | undefined;
  /** The model's call that is under way. */
  private call: { name: string; input: unknown; actionsBefore: number } | undefined;

  constructor(private readonly host: PanelHost<A>) {}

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
    return this.agent?.history ?? this.work.conversation?.history ?? [];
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
    this.job?.stopper.abort();
    Object.assign(this, { work, job: undefined, agent: undefined, call: undefined });
    const { history, usage } = work.conversation ?? newConversation();
    const blank = { question: undefined, flow: undefined, problem: undefined, typed: undefined };
    this.update({ ...blank, status: 'idle', entries: entriesOf(history), tokens: usage.totalTokens, ...shown });
  }

  /** What is needed to go on elsewhere, such as in the next page. */
  suspend(): Work {
    const { agent, work, call } = this;
    const outcome = call && cutShort(call.name, call.input, this.host.actions() - call.actionsBefore);
    if (!agent) return work;
    return { ...work, conversation: agent.conversation, recording: this.recorder?.suspend(), outcome };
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
    if (this.job?.resumed === this.host.mask(text)) return this.job.ended as Promise<TaskResult<Data>>;
    return this.runTask({ kind: 'task', text, attachments }, options.signal, async (stage, signal) => {
      Object.assign(this.work, { replay: undefined, recording: undefined });
      const agent = await this.agentFor(stage, signal);
      this.recorder?.reset();
      return agent.execute(text, { context: stage.context, ...options, signal });
    }) as Promise<TaskResult<Data>>;
  }

  /** Goes on with what was interrupted. */
  async resume(): Promise<unknown> {
    const { replay, skillFlow, outcome } = this.work;
    if (replay) return this.runReplay({ kind: 'resume' }, replay);
    return this.runTask({ kind: 'resume' }, undefined, async (stage, signal) => {
      const agent = await this.agentFor(stage, signal);
      if (!skillFlow) return agent.resume({ signal, outcome });
      const { text, isError } = await this.runSkillFlow(stage.tools, skillFlow, signal);
      return agent.resume({ signal, outcome: { text: (await this.host.transform?.(text)) ?? text, isError } });
    });
  }

  /** Goes on from where a task broke off. Sending it again might do its first steps twice. */
  async retry(): Promise<unknown> {
    return this.runTask({ kind: 'resume' }, undefined, async (stage, signal) => {
      const conversation = this.takeConversation();
      const end = conversation.history.at(-1);
      if (end?.type !== 'result' || end.ending !== 'error') return undefined;
      conversation.history.pop();
      conversation.running = { steps: end.steps, usage: end.usage, ms: end.ms };
      const { entries, draft, typed } = this.state;
      const failure = entries.findLastIndex(({ kind }) => kind === 'error');
      this.update({ entries: entries.toSpliced(failure, 2), ...(draft === typed && { draft: '', attachments: [] }) });
      return (await this.agentFor(stage, signal)).resume({ signal });
    });
  }

  async replay(flow: Flow, variables: Values): Promise<ReplayResult> {
    const progress = { flow, variables, index: 0, startedAt: Date.now() };
    return this.runReplay({ kind: 'replay', text: flow.task ?? 'Flow' }, progress);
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

  private takeConversation(): Conversation {
    const conversation = this.agent?.conversation ?? this.work.conversation ?? newConversation();
    if (this.agent) this.work.recording = this.recorder?.suspend();
    this.recorder?.stop();
    this.agent = undefined;
    this.work.conversation = conversation;
    return conversation;
  }

  private async agentFor({ tools }: Stage, signal: AbortSignal): Promise<Agent> {
    if (this.agent) return this.agent;
    const parts = [import('../agent/agent'), import('../flows/recorder'), this.host.agentOptions()] as const;
    const [{ createAgent }, { Recorder }, options] = await abortable(Promise.all(parts), signal);
    this.recorder?.stop();
    const recorder = this.host.flows && new Recorder(tools);
    if (this.work.recording) await recorder?.restore(this.work.recording);
    // Assigned, not spread: a host's option may be a getter.
    const agent = createAgent(
      Object.assign(options, {
        tools,
        conversation: this.work.conversation,
        onSave: (conversation: Conversation) => this.host.save?.(conversation),
        runFlow: async (source: string, variables: Values, { signal }: { signal: AbortSignal }) => {
          const flow = (await import('../flows/file')).parseFlow(source);
          return this.runSkillFlow(tools, { flow, variables, index: 0, startedAt: Date.now() }, signal);
        },
      }),
    );
    agent.subscribe((event) => {
      if (agent !== this.agent || event.type === 'status') return;
      if (event.type === 'tool-start') this.call = { ...event, actionsBefore: this.host.actions() };
      else if (event.type === 'entry') this.call = undefined;
      this.hear(event);
    });
    Object.assign(this, { agent, recorder, work: {} });
    return agent;
  }

  private async runSkillFlow(tools: Tools, progress: ReplayState, signal: AbortSignal): Promise<ToolResult> {
    const { work } = this;
    work.skillFlow = progress;
    try {
      const { runReplay } = await import('./replay');
      const { success, message, outputs } = await runReplay(tools, progress, () => {}, signal);
      return { text: [message, ...outputs].join('\n'), isError: !success };
    } finally {
      work.skillFlow = undefined;
    }
  }

  private runTask(
    job: Omit<Job<A>, 'signal'>,
    outer: AbortSignal | undefined,
    run: (stage: Stage, signal: AbortSignal) => Promise<TaskResult<unknown> | undefined>,
  ): Promise<unknown> {
    const stopped = { ...NOTHING, data: STOPPED, history: [], ending: 'stopped' as const };
    const task = (): string | undefined => job.text ?? this.history.findLast((entry) => entry.type === 'task')?.text;
    const recordedWhole = job.kind === 'task' || this.agent || this.work.recording;
    const ended = this.start(job, outer, stopped, async (stage, signal) => {
      const result = await run(stage, signal);
      if (result?.success && recordedWhole && this.recorder?.canSave) this.state.flow = this.recorder.flow(task());
      return result;
    }).then(async (result) => {
      if (result?.history.length && result.history.at(-1) === this.history.at(-1)) await this.host.afterTask?.(result);
      return result;
    });
    Object.assign(this.job ?? {}, { resumed: job.kind === 'resume' ? task() : undefined, ended });
    return ended;
  }

  private runReplay(job: Omit<Job<A>, 'signal'>, progress: ReplayState): Promise<ReplayResult> {
    const stopped = { ...NOTHING, message: STOPPED, reason: 'cancelled' as const, outputs: [], mends: [] };
    return this.start<ReplayResult>(job, undefined, stopped, async ({ tools }, signal) => {
      const { runReplay, checkReplay } = await abortable(import('./replay'), signal);
      checkReplay(progress);
      const conversation = Object.assign(this.takeConversation(), { running: undefined });
      const work: Work = { conversation, replay: progress };
      this.work = work;
      let saved: Promise<void> | undefined;
      const emit = (event: AgentEvent): void => {
        if (work !== this.work) return;
        if (event.type === 'entry') {
          conversation.history.push(event.entry);
          saved = this.host.save?.(conversation).catch(console.error);
        }
        this.hear(event);
      };
      if (job.text) emit({ type: 'entry', entry: { type: 'task', text: job.text } });
      return runReplay(tools, progress, emit, signal).finally(() => {
        work.replay = undefined;
        return saved;
      });
    });
  }

  private start<Result extends { success: boolean } | undefined>(
    request: Omit<Job<A>, 'signal'>,
    outer: AbortSignal | undefined,
    stopped: Result,
    run: (stage: Stage, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    if (this.job) throw new PagehandError('input', 'A task is already running. Wait for it, or call stop().');
    const job: PanelController['job'] = { stopper: new AbortController() };
    const signal = outer ? AbortSignal.any([outer, job.stopper.signal]) : job.stopper.signal;
    const { state, host } = this;
    this.job = job;
    if (request.text) {
      const context = request.attachments?.map(({ label }) => label).join(' · ');
      state.entries = [...state.entries, { kind: 'user', text: host.mask(request.text), context, pending: true }];
      state.typed = undefined;
    }
    Object.assign(state, { view: 'chat', flow: undefined, problem: undefined });
    this.hear({ type: 'status', status: 'running' });

    const end = (success = false): void => {
      if (this.job !== job) return;
      this.job = undefined;
      this.hear({ type: 'status', status: success ? 'completed' : signal.aborted ? 'stopped' : 'error' });
    };
    const ended = host
      .withStage({ ...request, signal }, (stage) => run(this.adopt(stage), signal))
      .then(
        (result) => {
          end(result?.success);
          return result;
        },
        (problem) => {
          if (this.job === job) this.fail(problem, signal.aborted);
          end();
          if (signal.aborted) return stopped;
          throw problem;
        },
      );
    job.ended = ended;
    return ended;
  }

  /** Another window may have gone on with the conversation. */
  private adopt(stage: Stage): Stage {
    const { conversation } = stage;
    if (!conversation) return stage;
    const pending = this.state.entries.filter((entry) => entry.kind === 'user' && entry.pending);
    if (conversation.history.length !== this.history.length)
      this.update({ entries: [...entriesOf(conversation.history), ...pending] });
    this.takeConversation();
    this.work.conversation = conversation;
    return stage;
  }

  /** Ends a job that never got as far as its first step. */
  private fail(problem: unknown, stopped: boolean): void {
    const text = stopped ? STOPPED : messageOf(problem);
    const entry = { ...NOTHING, type: 'result', ending: stopped ? 'stopped' : 'error', text } as const;
    if (stopped) {
      this.work = { conversation: { ...this.takeConversation(), running: undefined } };
      this.hear({ type: 'entry', entry });
    } else {
      this.update({ problem, entries: this.state.entries.filter((each) => each.kind !== 'user' || !each.pending) });
      this.host.onEvent?.({ type: 'entry', entry });
    }
  }

  private hear(event: AgentEvent): void {
    const { state } = this;
    if (event.type === 'status') state.status = event.status;
    if (event.type === 'usage') state.tokens = event.conversation.totalTokens;
    this.update({ entries: addEvent(state.entries, event, this.host.names) });
    this.host.onEvent?.(event);
  }
}

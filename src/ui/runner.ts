// Loaded for the first task or replay.
import { newConversation } from '../agent/conversation';
import type { Agent, AgentEvent, Conversation, HistoryEntry, TaskOptions, TaskResult } from '../agent/types';
import type { ReplayResult } from '../flows';
import { Recorder } from '../flows/recorder';
import { resolveVariables, toToolResult } from '../flows/replay';
import type { Values } from '../flows/template';
import type { ToolResult, Tools } from '../tools/tool';
import { abortable } from '../utils/waiting';
import type { PanelController } from './controller';
import { cutShort } from './cut-short';
import type { Entry } from './entries';
import { type ReplayState, runReplay } from './replay';
import type { Job, Stage, Work } from './state';
import { addEvent, addProgress, entriesOf, runningStep } from './transcript';

type Result = TaskResult<unknown> | undefined;

/** Runs the jobs of one conversation, and writes what happens into the controller's chat. */
export class Runner {
  /** While there is one, it has the conversation, and `work` has not. */
  private agent: Agent | undefined;
  /** Present during a task. */
  private recorder: Recorder | undefined;
  private alive = true;

  constructor(
    private readonly controller: PanelController,
    private readonly work: Work,
  ) {}

  get history(): HistoryEntry[] | undefined {
    return this.agent?.history;
  }

  abandon(): void {
    this.alive = false;
  }

  suspend(): Work {
    const { agent, work, recorder } = this;
    if (!agent) return work;
    const outcome = cutShort(runningStep(this.entries), 'load');
    return { ...work, conversation: agent.conversation, recording: recorder?.suspend() ?? work.recording, outcome };
  }

  execute(job: Job, text: string, options: TaskOptions<unknown>): Promise<Result> {
    return this.withStage(job, (stage) =>
      this.withAgent(job, stage, (agent) =>
        agent.execute(text, { context: stage.context, ...options, signal: job.signal }),
      ),
    );
  }

  resume(job: Job): Promise<Result> {
    const { signal } = job;
    const { skillFlow, outcome = cutShort(runningStep(this.entries), 'closed') } = this.work;
    return this.withStage(job, (stage) =>
      this.withAgent(job, stage, async (agent) => {
        if (!skillFlow) return agent.resume({ signal, outcome });
        const { text, isError } = await this.runSkillFlow(stage.tools, skillFlow, signal);
        return agent.resume({
          signal,
          outcome: { text: (await this.controller.host.transform?.(text)) ?? text, isError },
        });
      }),
    );
  }

  retry(job: Job): Promise<Result> {
    return this.withStage(job, async (stage) => {
      const conversation = this.takeConversation();
      const end = conversation.history.at(-1);
      if (end?.type !== 'result' || end.ending !== 'error') return undefined;
      conversation.history.pop();
      conversation.running = { steps: end.steps, usage: end.usage, ms: end.ms };
      return this.withAgent(job, stage, (agent) => {
        const { entries, draft, typed } = this.controller.state;
        const failure = entries.findLastIndex(({ kind }) => kind === 'error');
        const givenBack = draft === typed && { draft: '', attachments: [] };
        this.controller.update({ entries: entries.toSpliced(failure, 2), ...givenBack });
        return agent.resume({ signal: job.signal });
      });
    });
  }

  async replay(job: Job, progress: ReplayState): Promise<ReplayResult> {
    resolveVariables(progress.flow, progress.variables);
    return this.withStage(job, ({ tools }) => {
      const conversation = Object.assign(this.takeConversation(), { running: undefined });
      Object.assign(this.work, { replay: progress, recording: undefined, outcome: undefined, skillFlow: undefined });
      let saved: Promise<void> | undefined;
      const emit = (event: AgentEvent): void => {
        if (event.type === 'entry' && this.alive) {
          conversation.history.push(event.entry);
          saved = this.controller.host.save?.(conversation).catch(console.error);
        }
        this.hear(event);
      };
      if (job.text) emit({ type: 'entry', entry: { type: 'task', text: job.text } });
      return runReplay(tools, progress, emit, job.signal).finally(() => {
        this.work.replay = undefined;
        return saved;
      });
    });
  }

  private get entries(): Entry[] {
    return this.controller.state.entries;
  }

  private hear(event: AgentEvent): void {
    const { controller } = this;
    if (!this.alive || event.type === 'status') return;
    controller.tell(event, { entries: addEvent(this.entries, event, controller.host.names) });
  }

  private takeConversation(): Conversation {
    this.work.conversation = this.agent?.conversation ?? this.work.conversation ?? newConversation();
    this.agent = undefined;
    return this.work.conversation;
  }

  private withStage<Value>(job: Job, run: (stage: Stage) => Promise<Value>): Promise<Value> {
    const { controller } = this;
    return controller.host.withStage(job, (stage) => {
      const { conversation, tools } = stage;
      if (conversation) {
        // Another window may have gone on with it.
        const pending = this.entries.filter((entry) => entry.kind === 'user' && entry.pending).slice(-1);
        if (conversation.history.length !== controller.history.length)
          controller.update({ entries: [...entriesOf(conversation.history), ...pending] });
        this.agent = undefined;
        this.work.conversation = conversation;
      }
      const stopListening = tools.listen?.((event) => {
        if (!this.alive) return;
        controller.update({ entries: addProgress(this.entries, event) });
        controller.host.onProgress?.();
      });
      return run(stage).finally(stopListening);
    });
  }

  /** Runs a task, and offers its steps as a flow if it works. */
  private async withAgent(job: Job, { tools }: Stage, run: (agent: Agent) => Promise<Result>): Promise<Result> {
    const { controller, work } = this;
    const begun = unfinishedTask(controller.history);
    const recording = begun === undefined ? undefined : work.recording;
    // A flow must not start in the middle of its task.
    const recorder = controller.host.flows && (begun === undefined || recording) ? new Recorder(tools) : undefined;
    try {
      if (recording) await recorder?.restore(recording);
      this.agent ??= await abortable(this.createAgent(tools), job.signal);
      this.recorder = recorder;
      Object.assign(work, { conversation: undefined, outcome: undefined, skillFlow: undefined, replay: undefined });
      const result = await run(this.agent);
      if (result?.success && recorder?.canSave) {
        await recorder.settle(job.signal);
        if (this.alive) controller.state.flow = recorder.flow(begun ?? job.text);
      }
      return result;
    } finally {
      if (this.recorder === recorder) work.recording = recorder?.suspend();
      this.recorder = undefined;
      recorder?.stop();
    }
  }

  private async createAgent(tools: Tools): Promise<Agent> {
    const { host } = this.controller;
    const [{ createAgent }, options] = await Promise.all([import('../agent/agent'), host.agentOptions()]);
    // Assigned, not spread: a host's option may be a getter.
    const agent = createAgent(
      Object.assign(options, {
        tools,
        conversation: this.work.conversation,
        onSave: (conversation: Conversation) => (this.alive ? host.save?.(conversation) : undefined),
        runFlow: async (source: string, variables: Values, { signal }: { signal: AbortSignal }) => {
          const flow = (await import('../flows/file')).parseFlow(source);
          return this.runSkillFlow(tools, { flow, variables, index: 0, startedAt: Date.now() }, signal);
        },
      }),
    );
    agent.subscribe((event) => this.hear(event));
    return agent;
  }

  private async runSkillFlow(tools: Tools, progress: ReplayState, signal: AbortSignal): Promise<ToolResult> {
    this.work.skillFlow = progress;
    try {
      return toToolResult(await runReplay(tools, progress, () => {}, signal));
    } finally {
      this.work.skillFlow = undefined;
    }
  }
}

/** The first task since the last one that was done. What is said after a Stop or a failure goes on with it. */
function unfinishedTask(history: HistoryEntry[]): string | undefined {
  const end = history.findLastIndex((entry) => entry.type === 'result' && (entry.success || 'replay' in entry));
  return history.slice(end + 1).find((entry) => entry.type === 'task')?.text;
}

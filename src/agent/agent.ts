import { messageOf, PagehandError } from '../utils/errors';
import { abortable } from '../utils/waiting';
import { AnswerShape } from './answer';
import { SecretAnswers } from './ask-user';
import { NO_USAGE, newConversation, readConversation } from './conversation';
import { historyToShow } from './history/passwords';
import { ModelClient } from './models/client';
import { type Host, Task, type TaskEnd } from './task';
import { Toolset } from './toolset';
import type {
  Agent,
  AgentEvent,
  AgentOptions,
  AgentStatus,
  Conversation,
  HistoryEntry,
  TaskOptions,
  TaskResult,
} from './types';

const LEAST = { maxSteps: 1, maxRetries: 0, stallTimeoutMs: 1, contextTokens: 4000, temperature: 0 };

/** Throws, with the code `input`, for an incomplete model configuration, a bad option or an unreadable conversation. */
export function createAgent(options: AgentOptions): Agent {
  for (const [name, least] of Object.entries(LEAST)) {
    const value = options[name as keyof typeof LEAST];
    if (value !== undefined && !(value >= least))
      throw new PagehandError('input', `${name} must be a number of at least ${least}, not ${value}.`);
  }
  return new BrowserAgent(options);
}

class BrowserAgent implements Agent {
  status: AgentStatus = 'idle';
  private readonly state: Conversation;
  private readonly connection: ModelClient;
  private readonly answers = new SecretAnswers();
  private readonly listeners = new Set<(event: AgentEvent) => void>();
  private active: { controller: AbortController; ended: Promise<unknown> } | undefined;
  private disposed = false;

  constructor(private readonly options: AgentOptions) {
    this.state = options.conversation ? readConversation(options.conversation) : newConversation();
    this.connection = new ModelClient(options);
  }

  get history(): HistoryEntry[] {
    return [...this.state.history];
  }

  get conversation(): Conversation {
    return readConversation(this.state);
  }

  async execute<Data = string>(
    text: string,
    { signal, context, schema }: TaskOptions<Data> = {},
  ): Promise<TaskResult<Data>> {
    if (typeof text !== 'string' || !text.trim())
      throw new PagehandError('input', 'The task is empty. Say what to do.');
    const shape = schema && new AnswerShape(schema);
    const progress = { steps: 0, usage: NO_USAGE, ms: 0, schema: shape?.json };
    return this.start(progress, shape, signal, (task) => task.begin(text, context)) as Promise<TaskResult<Data>>;
  }

  async resume({ signal, outcome }: Parameters<Agent['resume']>[0] = {}): Promise<TaskResult<unknown> | undefined> {
    const progress = this.state.running;
    if (!progress || this.active) return undefined;
    return this.start(
      progress,
      progress.schema && new AnswerShape(progress.schema),
      signal,
      (task) => outcome && task.closeCalls(outcome),
    );
  }

  async stop(): Promise<void> {
    this.active?.controller.abort();
    await this.active?.ended;
  }

  subscribe(listener: (event: AgentEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  dispose(reason?: string): void {
    if (this.disposed) return;
    this.disposed = true;
    void this.stop().then(() => this.listeners.clear());
    this.options.onDispose?.(this, reason);
  }

  private readonly emit = (event: AgentEvent): void => {
    for (const listener of this.listeners) {
      try {
        listener(event);
      } catch (error) {
        // A fault in a view must not leave an action half reported.
        console.error(error);
      }
    }
  };

  private readonly record = (entry: HistoryEntry): void => {
    if (entry.type === 'step' && entry.image) {
      this.state.history = this.state.history.map((old) =>
        old.type === 'step' && old.image ? { ...old, image: undefined } : old,
      );
    }
    this.state.history.push(entry);
    this.emit({ type: 'entry', entry });
  };

  private setStatus(status: AgentStatus): void {
    this.status = status;
    this.emit({ type: 'status', status });
  }

  private async start(
    progress: NonNullable<Conversation['running']>,
    shape: AnswerShape | undefined,
    outer: AbortSignal | undefined,
    begin: (task: Task) => void,
  ): Promise<TaskResult<unknown>> {
    if (this.disposed) throw new PagehandError('input', 'This agent was disposed. Make a new one.');
    if (this.active) throw new PagehandError('input', 'A task is already running. Wait for it, or call stop().');
    const { options, state, connection, emit, record } = this;
    const controller = new AbortController();
    const signal = outer ? AbortSignal.any([outer, controller.signal]) : controller.signal;
    const startedAt = Date.now() - progress.ms;
    const save = async () => {
      progress.ms = Date.now() - startedAt;
      await options.onSave?.(this.conversation);
    };
    const host: Host = {
      agent: this,
      options,
      conversation: state,
      connection,
      toolset: new Toolset(options, this, this.answers),
      emit,
      record,
      save,
    };
    const task = new Task(host, progress, shape, signal);

    const run = async (): Promise<TaskEnd> => {
      try {
        const resumed = state.running === progress;
        state.running = progress;
        this.setStatus('running');
        begin(task);
        await save();
        if (!resumed) await abortable(options.onBeforeTask?.(this), signal);
        return await task.run();
      } catch (error) {
        const text = signal.aborted ? 'Stopped before the task was done.' : messageOf(error);
        task.closeCalls({
          text: 'The task ended during this call, which may or may not have taken effect.',
          isError: true,
        });
        if (signal.aborted) return { ending: 'stopped', text };
        return { ending: 'error', text, code: error instanceof PagehandError ? error.code : undefined };
      }
    };
    const finish = async ({ ending, text, data, code }: TaskEnd): Promise<TaskResult<unknown>> => {
      const totals = { ending, steps: progress.steps, usage: progress.usage, ms: Date.now() - startedAt };
      state.running = undefined;
      record({ type: 'result', success: ending === 'done', text, ...(code && { code }), ...totals });
      const history = historyToShow(state.history).slice(state.history.findLastIndex((entry) => entry.type === 'task'));
      // The work is done whether or not it can be stored.
      await save().catch(console.error);
      this.active = undefined;
      this.setStatus(ending === 'done' ? 'completed' : ending === 'stopped' ? 'stopped' : 'error');
      return ending === 'done'
        ? { success: true, data, history, ...totals }
        : { success: false, data: text, history, ...totals };
    };
    let ended: (value: unknown) => void = () => {};
    this.active = {
      controller,
      ended: new Promise((resolve) => {
        ended = resolve;
      }),
    };
    const result = await run()
      .then(finish)
      .finally(() => ended(undefined));
    await options.onAfterTask?.(this, result);
    return result;
  }
}

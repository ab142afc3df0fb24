import type { Agent, AgentEvent, TaskOptions, TaskResult } from '../../agent/types';
import type { ReplayOptions, ReplayResult } from '../../flows';
import { type EngineOptions, openToolbox } from '../../node/engine';
import type { StepListener } from '../../session/steps';
import { describeMore } from '../../session/wording';
import type { ToolSpec, Tools } from '../../tools/tool';
import type { Toolbox } from '../../tools/toolbox';
import type { ToolInput, ToolOutput } from '../../tools/types';
import type { LibraryAgentOptions } from './agent';
import { aiTools } from './ai-tools';

export interface PagehandOptions extends EngineOptions, LibraryAgentOptions {}

/** The arguments of the `take_snapshot` tool. */
export interface SnapshotOptions {
  uid?: number;
  from?: number;
  maxTokens?: number;
  full?: boolean;
  links?: boolean;
  hidden?: boolean;
}

export interface SnapshotResult {
  success: boolean;
  /** Such as `s7`. Empty after a failure, as are the next three. */
  snapshotId: string;
  /** The text that a model would be given. */
  snapshot: string;
  title: string;
  url: string;
  /** What was read, or why nothing was. */
  message: string;
}

/** A browser with Pagehand's tools. It starts or connects on first use; `close` lets go of it. */
export class Pagehand implements Tools {
  private readonly toolbox: Toolbox;

  private readonly listeners = new Set<(event: AgentEvent) => void>();
  private agent: Promise<Agent> | undefined;

  constructor(private readonly options: PagehandOptions = {}) {
    this.toolbox = openToolbox(options);
  }

  /** The tools' names, descriptions and JSON Schemas, to give to a model. */
  list(): ToolSpec[] {
    return this.toolbox.list();
  }

  /** Runs one tool. A failure resolves too, with `isError` and the reason in `text`. */
  call<const Name extends string>(
    name: Name,
    input?: ToolInput<Name>,
    options?: { signal?: AbortSignal },
  ): Promise<ToolOutput<Name>> {
    return this.toolbox.call(name, input, options) as Promise<ToolOutput<Name>>;
  }

  /** The tools as the AI SDK's `generateText` and `streamText` take them. */
  aiTools(): ReturnType<typeof aiTools> {
    return aiTools(this.toolbox);
  }

  /** Tells of each step that a call takes. Gives the function that ends that. */
  listen(listener: StepListener): () => void {
    return this.toolbox.listen(listener);
  }

  /** Does `work`, and gives the text of a flow file with the steps that it took. Rejects if one cannot be written down. */
  async record(work: () => Promise<unknown>, task?: string): Promise<string> {
    const { Recorder, stringifyFlow } = await import('../../flows');
    const recorder = new Recorder(this.toolbox);
    try {
      await work();
      await recorder.settle();
    } finally {
      recorder.stop();
    }
    return stringifyFlow(recorder.flow(task));
  }

  /** Runs the text of a flow file with no model. A step that fails resolves with `success: false`. */
  async replay(
    flow: string,
    variables?: Record<string, string>,
    options?: Pick<ReplayOptions, 'signal' | 'timeoutMs' | 'onStep'>,
  ): Promise<ReplayResult> {
    const { parseFlow, replay } = await import('../../flows');
    return replay(this.toolbox, parseFlow(flow), { ...options, variables, whole: true });
  }

  /** The current tab's address. */
  url(): Promise<string> {
    return this.toolbox.url();
  }

  /** Puts each secret's name in place of its value, as in every reply. */
  mask(text: string): string {
    return this.toolbox.mask(text);
  }

  /** Reads the current page. */
  async takeSnapshot(options: SnapshotOptions = {}): Promise<SnapshotResult> {
    const result = await this.call('take_snapshot', options);
    const { text } = result;
    if (result.isError) return { success: false, snapshotId: '', snapshot: '', title: '', url: '', message: text };
    const { title = '', url = '', snapshotId = '', omitted, more } = result.page;
    const message = more ? describeMore(more) : (omitted ?? `Took snapshot ${snapshotId}.`);
    return { success: true, snapshotId, snapshot: text, title, url, message };
  }

  /**
   * Has the model do a task, as a follow-up to those before it. A failure of the model or the page resolves with
   * `success: false`. It rejects if no model is set, the task is empty, or another task is running.
   */
  async execute<Data = string>(task: string, options?: TaskOptions<Data>): Promise<TaskResult<Data>> {
    // Loaded on first use, as the tools alone need no model library.
    this.agent ??= import('./agent').then(({ libraryAgent }) => {
      const agent = libraryAgent(this.toolbox, this.options);
      agent.subscribe((event) => {
        for (const listener of this.listeners) listener(event);
      });
      return agent;
    });
    return (await this.agent).execute(task, options);
  }

  /** Tells of a task's progress: streamed text, tool calls, retries, usage. Gives the function that unsubscribes. */
  subscribe(listener: (event: AgentEvent) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Cancels the running task, and resolves when it has ended. */
  async stop(): Promise<void> {
    await this.agent?.then(
      (agent) => agent.stop(),
      () => undefined,
    );
  }

  /** Stops any task, then ends the browser if Pagehand started it, and otherwise disconnects. */
  async close(): Promise<void> {
    await this.stop();
    const agent = await this.agent?.catch(() => undefined);
    this.agent = undefined;
    try {
      agent?.dispose();
    } finally {
      await this.toolbox.close();
    }
  }

  /** For `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}

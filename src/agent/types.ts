import type { LanguageModel, ModelMessage } from 'ai';
import type * as z from 'zod';
import type { PageText } from '../session/reply';
import type { ToolResult, Tools } from '../tools/tool';
import type { ErrorCode } from '../utils/errors';
import type { ProviderId } from './models/presets';

/** Any AI SDK model. A bare name is left out, as the SDK would send it to a hosted gateway. */
export type Model = Exclude<LanguageModel, string>;

/** A model as plain JSON, fit for a settings file. */
export interface ModelConfig {
  /** `provider/name`, or the name alone when `provider` or `baseURL` is given. */
  model: string;
  /** Without it, a `baseURL` is taken to be OpenAI-compatible and gets `model` as it is written. */
  provider?: ProviderId;
  baseURL?: string;
  apiKey?: string;
  headers?: Record<string, string>;
  /** `text` is for models with no tool calling. `auto`, the default, changes to it when the endpoint refuses tools. */
  toolCalling?: 'auto' | 'native' | 'text';
}

/** Ways into the HTTP traffic of a model that is given as a ModelConfig. */
export interface RequestHooks {
  customFetch?: typeof fetch;
  /** Returns the body to send, or changes it in place. */
  transformRequestBody?(body: Record<string, unknown>): Record<string, unknown> | undefined;
}

/** What `testModel` found. `message` names the cause of a failure and the next step. */
export interface ModelTest {
  ok: boolean;
  message: string;
}

export interface CustomTool<Input = unknown, Self = Agent> {
  description: string;
  inputSchema: z.ZodType<Input>;
  /** A string goes to the model as it is, anything else as JSON. A throw is reported to the model as an error. */
  execute(this: Self, input: Input, context: { signal: AbortSignal }): unknown;
}

/** An Agent Skill, as JSON. `parseSkill` makes one from the files of a skill's folder. */
export interface Skill {
  name: string;
  description: string;
  /** The text of SKILL.md after its front matter. */
  instructions: string;
  /** Site patterns such as `example.com`. The skill is offered, and its scripts and flows run, only there. */
  sites?: string[];
  /** Text by relative path. `scripts/*.js` and `flows/*.yaml` can be run; any file can be read. */
  files?: Record<string, string>;
}

/** `Self` is what the hooks are handed, so that a class which wraps the agent can pass itself. */
export interface AgentHooks<Self = Agent> {
  onBeforeTask?(agent: Self): void | Promise<void>;
  onAfterTask?(agent: Self, result: TaskResult<unknown>): void | Promise<void>;
  /** A step is one reply of the model, with the tool calls in it. `step` counts from 0 in each task. */
  onBeforeStep?(agent: Self, step: number): void | Promise<void>;
  onAfterStep?(agent: Self, history: HistoryEntry[]): void | Promise<void>;
  /**
   * Answers `ask_user`, which is also how the model hands over for a login. Without it, that tool is not offered.
   * With `secretFor`, the answer is a secret for that origin: name the site, hide the typing, and give '' to decline.
   */
  onAskUser?(
    question: string,
    context: { signal: AbortSignal; secretFor?: string | undefined },
  ): string | Promise<string>;
  onDispose?(agent: Self, reason?: string): void;
}

export interface AgentOptions extends AgentHooks, RequestHooks {
  tools: Tools;
  model: Model | ModelConfig;
  temperature?: number;
  /** Further tries of a model request that is worth retrying. Default 4. */
  maxRetries?: number;
  /** How long the model may send nothing before the request counts as stalled. Default 90,000. */
  stallTimeoutMs?: number;
  /** Steps in one task. Default 40. */
  maxSteps?: number;
  /** The most tokens in one prompt; old steps are folded to stay inside it. Default 60,000. */
  contextTokens?: number;
  /** The language of answers, such as `zh-CN`. By default, that of the task. */
  language?: string;
  instructions?: {
    system?: string;
    /** Asked before each step. The model is told whenever the text changes. */
    getPageInstructions?(url: string): string | null | undefined;
  };
  /** Replaces the built-in system prompt. */
  customSystemPrompt?: string;
  /** Rewrites a page tool's reply, and each text in its data, before the model or the history sees it. */
  transformPageContent?(content: string): string | Promise<string>;
  /** Adds tools or replaces those of the same name; `null` removes one. */
  customTools?: Record<string, CustomTool | null>;
  skills?: Skill[];
  /** Replays the text of a skill's flow. Without it, skills' flows are not offered. */
  runFlow?(flow: string, variables: Record<string, string>, context: { signal: AbortSignal }): Promise<ToolResult>;
  /** A saved conversation to go on with. One from a newer release is refused with the code `input`. */
  conversation?: Conversation;
  /** Gets a copy to store when a task starts, just before each tool runs, after it, and at the end. It is awaited. */
  onSave?(conversation: Conversation): void | Promise<void>;
}

export interface TaskOptions<Data = string> {
  signal?: AbortSignal;
  /** Page material that goes with the task, such as a selection or a picked element. The model gets it as data. */
  context?: string;
  /** Makes `data` a validated value: a Zod schema, or a JSON Schema. */
  schema?: z.ZodType<Data> | Record<string, unknown>;
}

export interface Usage {
  /** Cached tokens included. */
  promptTokens: number;
  completionTokens: number;
  totalTokens: number;
  cachedTokens: number;
  /** The provider reported no figures for some request, so ours stand in. */
  estimated?: boolean;
}

/** Why a task ended. `gave_up` is the model's own verdict, or its lack of one; `stuck` is the same failure over and over. */
export type Ending = 'done' | 'gave_up' | 'stuck' | 'step_limit' | 'stopped' | 'error';

/** How a task ended, and what it took. */
export interface Totals {
  ending: Ending;
  steps: number;
  usage: Usage;
  ms: number;
}

/** When `success` is false, `data` says why. */
export type TaskResult<Data = string> = ({ success: true; data: Data } | { success: false; data: string }) & {
  /** This task's entries, with dots for each password that was typed. */
  history: HistoryEntry[];
} & Totals;

/** One finished tool call. Only the newest step that has an `image` keeps it. */
export interface StepEntry extends Omit<ToolResult, 'text' | 'page' | 'elements' | 'data'> {
  type: 'step';
  /** What the reply showed. Its lines are in `action.output`. */
  page?: Omit<PageText, 'lines'> | undefined;
  /** The call was cut off before its reply came. */
  interrupted?: true | undefined;
  /** The `id` of its `tool-start` event. */
  id: string;
  stepIndex: number;
  action: { name: string; input: unknown; output: string };
  /** Of the model request that made the call. Calls of one step share it. */
  usage: Usage;
  ms: number;
}

/** What happened, for people to read. A chat can be drawn from these alone. */
export type HistoryEntry =
  | { type: 'task'; text: string; context?: string }
  /** What the model wrote beside its tool calls. */
  | { type: 'note'; text: string }
  | StepEntry
  /** Closes every task. `text` is the answer, or why there is none. `code` is the kind of an `error`. */
  | ({ type: 'result'; success: boolean; code?: ErrorCode; text: string } & Totals);

/** All that is needed to show a conversation and go on with it. Plain JSON. */
export interface Conversation {
  version: 1;
  history: HistoryEntry[];
  /** What the model sees. */
  messages: ModelMessage[];
  /** Summed over all tasks. */
  usage: Usage;
  /** Present while a task is under way, so a stored conversation that has it was interrupted: see `resume`. */
  running?: { steps: number; usage: Usage; ms: number; schema?: Record<string, unknown> };
}

export type AgentStatus = 'idle' | 'running' | 'completed' | 'error' | 'stopped';

/** Plain JSON, so events can cross a message port. */
export type AgentEvent =
  | { type: 'status'; status: AgentStatus }
  /** A model request starts. Text streamed since the last entry is void, as it came from a try that failed. */
  | { type: 'thinking'; step: number }
  /** A piece of a note or of the answer. The whole follows as an entry. */
  | { type: 'text'; delta: string }
  | { type: 'reasoning'; delta: string }
  | { type: 'retry'; attempt: number; maxAttempts: number; delayMs: number; message: string }
  | { type: 'usage'; step: Usage; task: Usage; conversation: Usage }
  /** Its result follows as a `step` entry with the same `id`. */
  | { type: 'tool-start'; id: string; name: string; input: unknown }
  /** An entry was added to the history. */
  | { type: 'entry'; entry: HistoryEntry };

/** Made by `createAgent(options)` in ./agent. It uses nothing of Node or of the DOM. */
export interface Agent {
  readonly status: AgentStatus;
  /** The entries of every task so far. */
  readonly history: HistoryEntry[];
  /** A copy that can be stored. */
  readonly conversation: Conversation;
  /**
   * Runs a task, as a follow-up to those before it. A failure of the model or the page resolves with `success: false`.
   * It rejects only for an empty task, a bad schema, a task already running, or a disposed agent.
   */
  execute<Data = string>(task: string, options?: TaskOptions<Data>): Promise<TaskResult<Data>>;
  /**
   * Goes on with the interrupted task of `options.conversation`; undefined if there is none.
   * An action that was under way is not repeated: the model is told so and shown the page as it is now.
   * A question that was open is asked again.
   * `outcome` is for a caller that knows more of how that call went.
   */
  resume(options?: { signal?: AbortSignal; outcome?: ToolResult }): Promise<TaskResult<unknown> | undefined>;
  /** Cancels the running task at once. Resolves when it has ended. */
  stop(): Promise<void>;
  /** Returns the function that unsubscribes. */
  subscribe(listener: (event: AgentEvent) => void): () => void;
  /** Stops for good. The tools stay open: they belong to the caller. */
  dispose(reason?: string): void;
}

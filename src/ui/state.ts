// What a panel shows, and what its controller needs of the app that it is in.
import type { AgentEvent, AgentOptions, AgentStatus, Conversation, TaskResult } from '../agent/types';
import type { Flow, Recording } from '../flows';
import type { ToolResult, Tools } from '../tools/tool';
import type { Entry } from './entries';
import type { FlowStore } from './flow-store';
import type { ReplayState } from './replay';

/** Context that goes with the next message: a picked element, a selection, a tab. */
export interface Attachment {
  label: string;
}

/** Something that the task waits for the user to say. */
export interface Question {
  text: string;
  /** Buttons to answer with, the first being the main one. Without them the user types the answer. */
  choices?: { value: string; label: string }[];
  /** The answer is a secret for this site. An empty one declines. */
  secretFor?: string | undefined;
  onAnswer(answer: string): void;
}

/** A failure whose message is in the user's own words and language. Any other is shown folded away. */
export class UserError extends Error {}

export interface PanelState<A extends Attachment = Attachment> {
  status: AgentStatus;
  view: 'chat' | 'flows' | 'history';
  entries: Entry[];
  draft: string;
  attachments: A[];
  /** Of the whole conversation. */
  tokens: number;
  question?: Question;
  /** Present while the user points at an element. */
  picking?: AbortController;
  /** Why the last thing that the user asked for did not happen. */
  problem?: unknown;
  /** The last task's steps, until they are saved. */
  flow?: Flow;
  /** The last task, if it was typed in the panel. */
  typed?: string;
}

/** A conversation and what was under way in it, as JSON. */
export interface Work {
  conversation?: Conversation;
  recording?: Recording;
  /** How the model's call went, if it was cut off. */
  outcome?: ToolResult;
  /** A skill's flow that such a call was running. */
  skillFlow?: ReplayState;
  replay?: ReplayState;
}

export interface Job<A extends Attachment = Attachment> {
  kind: 'task' | 'resume' | 'replay';
  text?: string;
  attachments?: A[];
  signal: AbortSignal;
}

/** What a job runs with. */
export interface Stage {
  tools: Tools;
  /** The attachments, as text for the model. */
  context?: string;
  /** From a host that stores conversations. The agent is then made anew, with the options as they are now. */
  conversation?: Conversation;
}

export interface PanelHost<A extends Attachment = Attachment> {
  /** Without it, tasks are not recorded. */
  flows: FlowStore | undefined;
  /** Of the elements that replies have shown, by UID. */
  names: ReadonlyMap<number, string>;
  /** Readies the browser for `job`, runs `work`, and lets go. */
  withStage<Result>(job: Job<A>, work: (stage: Stage) => Promise<Result>): Promise<Result>;
  agentOptions(): Promise<Omit<AgentOptions, 'tools'>>;
  mask(text: string): string;
  transform?: AgentOptions['transformPageContent'];
  save?(conversation: Conversation): Promise<void>;
  onEvent?(event: AgentEvent): void;
  /** An action has begun or ended. */
  onProgress?(): void;
  /** Called once the controller is free, so it may start another task. */
  afterTask?(result: TaskResult<unknown>): unknown;
}

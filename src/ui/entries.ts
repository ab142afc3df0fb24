import type { HistoryEntry, Usage } from '../agent/types';
import type { ReplayResult } from '../flows';
import type { Facts } from '../session/reply';

export interface StepEntry extends Pick<Facts, 'outcomes' | 'untried' | 'failure' | 'evidence' | 'pending' | 'dialog'> {
  kind: 'step';
  id: string;
  tool: string;
  /** As the model gave it, so it may hold a password: show it through `inputToShow`. */
  input: unknown;
  /** `unknown`: it was under way when the page or the task ended. */
  state: 'running' | 'done' | 'failed' | 'unknown';
  output?: string;
  /** The names of the elements that `input` refers to, by UID. */
  names?: Record<number, string>;
  /** A `data:` address of the image that was looked at. */
  thumbnail?: string;
}

export interface EndEntry {
  kind: 'end';
  outcome: 'done' | 'unconfirmed' | 'failed' | 'stopped';
  /** The task broke off, through no choice of the model's, and can go on from there. */
  retriable?: boolean;
  /** It is a replay that took all its steps. */
  replayed?: boolean;
  steps: number;
  usage: Usage;
  ms: number;
}

/** How a replay ended, to be put in the user's language. */
export interface ReplaySummary extends Pick<ReplayResult, 'steps' | 'reason' | 'status'> {
  total: number;
  /** The name of the element that the step which stopped it is about. */
  target?: string;
}

export type ResultEntry = Extract<HistoryEntry, { type: 'result' }> & { replay?: ReplaySummary };

/** `text` is for a developer. The rest says what to tell the user. */
export type ErrorEntry = { kind: 'error'; text: string } & Partial<Pick<ResultEntry, 'ending' | 'code' | 'replay'>>;

/** One item of a chat. Entries are JSON, so they can be stored and passed between contexts. */
export type Entry =
  /** `context` names what went with it. While `pending`, the agent has not taken it yet. */
  | { kind: 'user'; text: string; context?: string; pending?: boolean }
  /** The model's words, as Markdown. While `partial`, more is to come. */
  | { kind: 'answer'; text: string; partial?: boolean }
  | { kind: 'retry'; attempt: number; text: string }
  | StepEntry
  | { kind: 'notice'; text: string }
  | ErrorEntry
  | EndEntry;

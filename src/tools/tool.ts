import type * as z from 'zod/mini';
import type { Policy } from '../policy/policy';
import type { Secret } from '../policy/types';
import type { Facts, Reply, ToolResult } from '../session/reply';
import type { Session } from '../session/session';
import type { StepInput, StepListener, Steps } from '../session/steps';

export type { ToolResult };

/** Where the developer's tools keep their files. */
export interface DevFiles {
  /** Refuses now a file that cannot or may not be written. Gives what writes it, and then gives its path. */
  prepare(kind: 'pdf' | 'trace' | 'storage', name?: string): Promise<(content: string | Uint8Array) => Promise<string>>;
  read(name: string): Promise<string>;
}

export interface ToolContext {
  devFiles?: DevFiles | undefined;
  session: Session;
  steps: Steps;
  signal: AbortSignal;
  /** The most tokens that the reply may take. */
  budget: number;
  skill?: CallOptions['skill'];
  /** Whether the call's deadline is too near to begin another step of its work. */
  runningOut(): boolean;
  /** Tells what has been done so far, which is the reply if the deadline cuts the call short. */
  progress(facts: Facts): void;
}

/** The one definition that MCP, the agent, the command line, the recorder and the reference are derived from. */
export interface Tool<
  Name extends string = string,
  Input extends z.ZodMiniType = z.ZodMiniType,
  Output extends Reply = Reply,
> {
  name: Name;
  description: string;
  input: Input;
  /** It changes nothing on the page. */
  readOnly?: boolean;
  /** It is offered only when the user asks for it by name, or for this group. */
  optIn?: true | 'dev';
  /** It can start a navigation, and so has failed if the user's rules stop that. It asks the rules itself. */
  navigates?: boolean;
  /** It works when the page is lost or off limits. */
  needsNoPage?: boolean;
  /** It could only refuse in a script tag, so it is not offered there. */
  needsBrowser?: boolean;
  /** What a model should know of the user's rules, to go with the description. */
  note?(policy: Policy): string;
  /** What a call does, in a flow's terms. A tool that only reads has none. */
  step?(input: z.output<Input>, context: ToolContext): Promise<StepInput | undefined> | StepInput;
  /** Throws a PagehandError when it fails and has nothing else to tell. */
  run(input: z.output<Input>, context: ToolContext): Promise<Output>;
}

export function defineTool<const Name extends string, Input extends z.ZodMiniType, Output extends Reply>(
  tool: Tool<Name, Input, Output>,
): Tool<Name, Input, Output> {
  return tool;
}

/** A tool as a model is told of it. */
export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema, without a `$schema` key. */
  inputSchema: { type: 'object'; properties?: Record<string, unknown>; required?: string[] };
  readOnly: boolean;
}

export interface CallOptions {
  /** The budget of this one reply. */
  maxTokens?: number | undefined;
  signal?: AbortSignal;
  /** The time, as `Date.now()` counts, by which the call answers with what it has done. */
  deadline?: number | undefined;
  /** More secrets, which hold from this call on. */
  secrets?: Record<string, Secret> | undefined;
  /** Marks an `evaluate` as a script that the user installed, for these sites or any. It needs no enabling. */
  skill?: { sites?: string[] | undefined } | undefined;
}

/** All that the agent, the MCP server and the command line need of the engine. */
export interface Tools {
  list(): ToolSpec[];
  /** Never rejects. Calls run one at a time, in order. */
  call(name: string, input?: unknown, options?: CallOptions): Promise<ToolResult>;
  /** The current tab's address. Without it the agent offers no page instructions and no site's skills. */
  url?(): Promise<string>;
  /** Puts each secret's name in place of its value. Replies come that way; this is for other text, such as a task. */
  mask?(text: string): string;
  /** Tells of each step that a call takes, until the function that it gives is called. */
  listen?(listener: StepListener): () => void;
}

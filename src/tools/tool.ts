import type * as z from 'zod';
import type { Picture } from '../drivers/types';
import type { Session, TextFile } from '../session/session';
import type { ErrorCode } from '../utils/errors';

/** What every tool call resolves to. A failure is a result too, so that the model can read it. */
export interface ToolResult {
  text: string;
  isError?: boolean;
  /** The kind of failure, where it is known. */
  code?: ErrorCode;
  image?: Picture;
  /** A small copy of what the tool looked at, for people. It is never sent to a model. */
  thumbnail?: Picture;
  /** All that `extract` found, whatever the budget, unfenced and unescaped. It is never sent to a model. */
  file?: TextFile;
}

export interface ToolContext {
  session: Session;
  signal: AbortSignal;
  /** The most tokens that the reply may take. */
  budget: number;
  skill?: CallOptions['skill'];
}

/** The one definition that MCP, the agent, the command line and the reference are derived from. */
export interface Tool<Input extends z.ZodType = z.ZodType> {
  name: string;
  description: string;
  input: Input;
  /** It changes nothing on the page. */
  readOnly?: boolean;
  /** It is offered only when the user asks for it by name. */
  optIn?: boolean;
  /** Throws a PagehandError when it fails. */
  run(input: z.output<Input>, context: ToolContext): Promise<string | ToolResult>;
}

export function defineTool<Input extends z.ZodType>(tool: Tool<Input>): Tool<Input> {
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
}

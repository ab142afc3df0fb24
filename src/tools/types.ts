// The tools' arguments and results by name, as TypeScript users get them.
import type * as z from 'zod/mini';
import type { PageText, ToolResult } from '../session/reply';
import type { TOOLS } from './all';
import type { DEV_TOOLS } from './dev';

type AnyTool = (typeof TOOLS | typeof DEV_TOOLS)[number];
type Named<Name> = Extract<AnyTool, { name: Name }>;

export type ToolName = AnyTool['name'];

/** A name that is known only at run time, such as a model's choice, takes anything. */
export type ToolInput<Name extends string> = Name extends ToolName ? z.input<Named<Name>['input']> : unknown;

/** The fields that a tool's reply always has. */
type Given<Output> = {
  [Key in keyof ToolResult as [Output] extends [Record<Key, object | string>] ? Key : never]-?: NonNullable<
    ToolResult[Key]
  >;
} & ([Output] extends [{ view: object }] ? { page: PageText } : unknown);

/** Once `isError` is ruled out, what the tool always gives is no longer optional. */
export type ToolOutput<Name extends string> = Name extends ToolName
  ? ToolResult & ({ isError: true } | ({ isError?: false } & Given<Awaited<ReturnType<Named<Name>['run']>>>))
  : ToolResult;

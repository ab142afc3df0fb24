// Run by the build, which stores the commands as JSON: a command then needs neither the engine nor Zod to start.
import { act } from '../../../tools/act';
import { VERBS } from '../../../tools/act/verbs';
import { TOOLS } from '../../../tools/all';
import { DEV_TOOLS } from '../../../tools/dev';
import { specOf } from '../../../tools/schema';
import type { Tool } from '../../../tools/tool';
import { type CommandSpec, commandsOf } from './specs';

export const tools = ([...TOOLS, ...DEV_TOOLS] as Tool[]).map((tool) => ({
  ...specOf(tool),
  optIn: tool.optIn ?? false,
}));
export const commands: CommandSpec[] = tools.flatMap((tool) =>
  commandsOf({ ...tool, verbs: tool.name === act.name ? VERBS : undefined }),
);

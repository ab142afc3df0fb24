import * as z from 'zod';
import type { ToolResult, ToolSpec } from '../tools/tool';
import { messageOf, PagehandError } from '../utils/errors';
import { mapStrings } from '../utils/strings';
import { abortable } from '../utils/waiting';
import { toJsonSchema } from './answer';
import { askUser, type SecretAnswers } from './ask-user';
import { skillTools } from './skills/tools';
import type { Agent, AgentOptions, CustomTool } from './types';

/** A tool that the agent runs itself. */
export interface OwnTool {
  description: string;
  inputSchema: z.ZodType;
  readOnly?: boolean;
  run(input: never, signal: AbortSignal): ToolResult | Promise<ToolResult>;
}

function custom(name: string, tool: CustomTool, agent: Agent): OwnTool {
  if (!/^[\w-]{1,64}$/.test(name) || typeof tool.execute !== 'function' || !tool.inputSchema?._zod) {
    throw new PagehandError(
      'input',
      `The custom tool "${name}" needs a name of letters, digits, _ and -, a Zod 4 inputSchema and an execute function.`,
    );
  }
  return {
    description: tool.description,
    inputSchema: tool.inputSchema,
    async run(input, signal) {
      const value = await tool.execute.call(agent, input, { signal });
      return { text: (typeof value === 'string' ? value : JSON.stringify(value)) || 'Done.' };
    },
  };
}

/** The page's tools, the agent's own and the user's, as one list. */
export class Toolset {
  readonly specs: ToolSpec[];
  private readonly own = new Map<string, OwnTool>();

  constructor(
    private readonly options: AgentOptions,
    agent: Agent,
    private readonly answers: SecretAnswers,
  ) {
    const { tools, onAskUser, customTools = {} } = options;
    if (onAskUser) this.own.set('ask_user', askUser(options, answers));
    for (const [name, tool] of Object.entries(skillTools(options))) this.own.set(name, tool);
    for (const [name, tool] of Object.entries(customTools)) {
      if (tool) this.own.set(name, custom(name, tool, agent));
      else this.own.delete(name);
    }
    this.specs = [
      ...tools.list().filter(({ name }) => !(name in customTools)),
      ...[...this.own].map(([name, { description, inputSchema, readOnly = false }]) => ({
        name,
        description,
        inputSchema: toJsonSchema(inputSchema) as ToolSpec['inputSchema'],
        readOnly,
      })),
    ];
  }

  readonly mask = (text: string): string => this.answers.mask(this.options.tools.mask?.(text) ?? text);

  spec(name: string): ToolSpec | undefined {
    return this.specs.find((spec) => spec.name === name);
  }

  /** Rejects only when the signal aborts, or `transformPageContent` throws: its text must not pass unmasked. */
  async call(name: string, input: unknown, signal: AbortSignal, maxTokens?: number): Promise<ToolResult> {
    const { tools, transformPageContent } = this.options;
    if (!this.spec(name)) {
      return {
        text: `There is no tool "${name}". The tools are ${this.specs.map((spec) => spec.name).join(', ')}.`,
        isError: true,
      };
    }
    const own = this.own.get(name);
    const options = { signal, maxTokens, secrets: this.answers.byName };
    const result = await abortable(own ? runOwn(own, input, signal) : tools.call(name, input, options), signal);
    signal.throwIfAborted();
    const masked = own ? { ...result, text: this.mask(result.text) } : result;
    const fromPage = !own || name === 'run_skill';
    return fromPage && transformPageContent ? transformed(masked, transformPageContent) : masked;
  }
}

/** The result with each of its texts rewritten. What only repeats the page's lines is left out. */
async function transformed(
  { image, thumbnail, page, elements: _, data: __, ...result }: ToolResult,
  transform: NonNullable<AgentOptions['transformPageContent']>,
): Promise<ToolResult> {
  const kept = { ...result, page: page && { ...page, lines: [] } };
  const texts = new Map<string, string>();
  mapStrings(kept, (text) => texts.set(text, '') && text);
  for (const text of texts.keys()) if (text) texts.set(text, await transform(text));
  return { ...mapStrings(kept, (text) => texts.get(text) ?? ''), image, thumbnail };
}

async function runOwn(tool: OwnTool, input: unknown, signal: AbortSignal): Promise<ToolResult> {
  try {
    const parsed = await tool.inputSchema.safeParseAsync(input);
    if (!parsed.success) return { text: `The arguments are wrong:\n${z.prettifyError(parsed.error)}`, isError: true };
    return await tool.run(parsed.data as never, signal);
  } catch (error) {
    return { text: messageOf(error), isError: true };
  }
}

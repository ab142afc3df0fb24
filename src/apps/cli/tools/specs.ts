// How a tool's definition becomes a command. A tool that is not named here gets one all the same.
import type { Verb } from '../../../tools/act/verb';
import type { ToolSpec } from '../../../tools/tool';

export interface Property {
  type?: string;
  description?: string;
  enum?: string[];
  items?: Property;
  properties?: Record<string, Property>;
}

export interface CommandSpec {
  name: string;
  tool: string;
  /** Set for a command that is one verb of `act`. */
  verb?: string;
  /** The browser must have been started with `--enable`. */
  optIn?: boolean;
  /** It is one of the developer's tools. */
  dev?: boolean;
  summary: string;
  description: string;
  /** Properties that are given by place: `<needed>` or `[optional]`. */
  usage: string[];
  /** The other properties. */
  flags: Record<string, Property>;
  examples: string[];
}

interface Wording {
  name?: string;
  usage?: string;
  examples: string[];
}

const TOOL_WORDING: Record<string, Wording> = {
  navigate: {
    name: 'open',
    examples: ['example.com', 'example.com/help --query refund', 'back', 'github.com --profile work --headed'],
  },
  take_snapshot: { name: 'snapshot', usage: '[page]', examples: ['', '--uid 31', 'report.html --full'] },
  search_page: { name: 'search', examples: ['"Add to basket"', '"/order \\d+/"'] },
  act: { examples: [`'[{"do":"fill","uid":14,"value":"bicycle"},{"do":"click","uid":20}]'`] },
  tabs: { usage: '[do] [id|url]', examples: ['', 'new example.com', 'select 2', 'close 2'] },
  extract: {
    usage: '[page]',
    examples: ['', '--uid 31', 'report.html --format json', 'example.com/list --next > list.csv'],
  },
  take_screenshot: { name: 'screenshot', usage: '[file]', examples: ['', '--labels', 'chart.png --uid 19'] },
  recognize_image: { usage: '[uid]', examples: ['19', '19 --question "Which month is highest?"'] },
  evaluate: { examples: ['document.title'] },
  read_logs: { name: 'logs', examples: ['', '--kind problems', '--query /api/', '--id 12'] },
  emulate: {
    examples: [
      '--device "iPhone 15"',
      '--viewport 390x844 --color-scheme dark',
      '--locale de-DE --timezone Europe/Berlin',
      '--offline',
      '--reset',
    ],
  },
  mock: {
    usage: '[url]',
    examples: ["'**/api/cart' --status 500", `/api/stock --body '{"left": 0}' --delay 2000`, '--reset'],
  },
  pdf: { usage: '[file]', examples: ['invoice.pdf'] },
  trace: { usage: '<do> [file]', examples: ['load', 'start', 'stop trace.json'] },
  storage: { examples: ['save login.json', 'load login.json'] },
  page_tool: { usage: '[name] [input]', examples: ['', `add_task '{"title": "Order paper"}'`] },
};

/** A verb's arguments that are given by place, in this order. The others are flags. */
const PLACED = ['uid', 'value', 'to'] as const;

/** An extraction is printed whole. Other replies keep the browser's budget. */
export const budgetOf = (tool: string): number | undefined => (tool === 'extract' ? Infinity : undefined);

const words = (usage: string): string[] => usage.split(' ').filter(Boolean);
const withName = (name: string, examples: string[]): string[] => examples.map((rest) => `${name} ${rest}`.trim());

export function commandsOf({
  name: tool,
  description,
  inputSchema,
  optIn,
  verbs = [],
}: ToolSpec & { optIn: boolean | 'dev'; verbs?: readonly Verb[] | undefined }): CommandSpec[] {
  const properties = (inputSchema.properties ?? {}) as Record<string, Property>;
  const required = (inputSchema.required ?? []).map((key) => `<${key}>`).join(' ');
  const { name = tool.replaceAll('_', '-'), usage = required, examples = [] } = TOOL_WORDING[tool] ?? {};
  const placed: string[] = usage.match(/\w+/g) ?? [];
  const own: CommandSpec = {
    name,
    tool,
    optIn: optIn === true,
    dev: optIn === 'dev',
    summary: description.split(/[.;:](?: |$)/)[0] ?? '',
    description,
    usage: words(usage),
    flags: Object.fromEntries(Object.entries(properties).filter(([key]) => !placed.includes(key))),
    examples: withName(name, examples),
  };
  const action = properties.actions?.items?.properties ?? {};
  const forVerbs = verbs.map(({ name: verb, summary, examples, takes }): CommandSpec => {
    const flags = Object.keys(takes).filter((key) => !PLACED.some((placed) => placed === key));
    return {
      name: verb,
      tool,
      verb,
      summary,
      description: `${summary}, and print the lines that changed.`,
      usage: PLACED.flatMap((key) => (takes[key] ? (takes[key] === 'needed' ? `<${key}>` : `[${key}]`) : [])),
      flags: { ...Object.fromEntries(flags.map((key) => [key, action[key] ?? {}])), query: properties.query ?? {} },
      examples: withName(verb, examples),
    };
  });
  return [own, ...forVerbs];
}

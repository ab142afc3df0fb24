// The developer's tools, which `enable: ['dev']` offers. They need a debugger, so the script tag is built without them.
import * as z from 'zod/mini';
import { SPEEDS } from '../../drivers/devtools';
import type { Reply } from '../../session/reply';
import { defineTool, type Tool } from '../tool';

const text = (most: number, note?: string) =>
  z.string().check(z.minLength(1), z.maxLength(most), ...(note ? [z.describe(note)] : []));
const whole = (least: number, most: number) => z.int().check(z.minimum(least), z.maximum(most));
const flag = () => z.optional(z.boolean());
const file = () => z.optional(text(4096));

const readLogs = defineTool({
  name: 'read_logs',
  description: "Read the tab's console and requests: what is new, problems first. A filter searches all.",
  input: z.object({
    kind: z.optional(z.enum(['console', 'network', 'problems', 'all'])),
    query: z.optional(z.string()),
    id: z.optional(z.int().check(z.describe("One request's headers and bodies"))),
    headers: flag(),
  }),
  readOnly: true,
  optIn: 'dev',
  needsNoPage: true,
  run: async (input, context): Promise<Reply> => (await import('./logs')).readLogs(input, context),
});

const emulate = defineTool({
  name: 'emulate',
  description: 'Change the screen, preferences or network of all tabs. Settings add up until reset.',
  input: z.object({
    viewport: z.optional(text(40, '390x844')),
    device: z.optional(text(100, 'iPhone 15')),
    colorScheme: z.optional(z.enum(['light', 'dark'])),
    reducedMotion: flag(),
    locale: z.optional(text(100)),
    timezone: z.optional(text(100)),
    location: z.optional(text(100, 'lat,lon')),
    offline: flag(),
    network: z.optional(z.enum(SPEEDS)),
    reset: flag(),
  }),
  optIn: 'dev',
  needsNoPage: true,
  run: async (input, context): Promise<Reply> => (await import('./emulate')).emulate(input, context),
});

const mock = defineTool({
  name: 'mock',
  description: 'Answer, delay or fail matching requests until reset.',
  input: z.object({
    url: z.optional(text(2000, 'Glob: **/api/*')),
    method: z.optional(text(20)),
    status: z.optional(whole(200, 599)),
    body: z.optional(z.string().check(z.maxLength(5_000_000))),
    delay: z.optional(whole(1, 600_000).check(z.describe('ms'))),
    fail: flag(),
    reset: flag(),
  }),
  optIn: 'dev',
  needsNoPage: true,
  run: async (input, context): Promise<Reply> => (await import('./mock')).mock(input, context),
});

const pdf = defineTool({
  name: 'pdf',
  description: 'Print the page to a file.',
  input: z.object({ file: file() }),
  optIn: 'dev',
  run: async (input, context): Promise<Reply> => (await import('./pdf')).pdf(input, context),
});

const trace = defineTool({
  name: 'trace',
  description: 'Measure LCP, CLS, interactions and long tasks: start, act, stop; or load, around a reload.',
  input: z.object({ do: z.enum(['start', 'stop', 'load']), file: file() }),
  optIn: 'dev',
  navigates: true,
  run: async (input, context): Promise<Reply> => (await import('./trace')).trace(input, context),
});

const storage = defineTool({
  name: 'storage',
  description: "Save or load cookies and local storage, as Playwright's storageState.",
  input: z.object({ do: z.enum(['save', 'load']), file: text(4096) }),
  optIn: 'dev',
  needsNoPage: true,
  run: async (input, context): Promise<Reply> => (await import('./storage')).storage(input, context),
});

export const DEV_TOOLS = [readLogs, emulate, mock, pdf, trace, storage] as const satisfies readonly Tool[];

export type DevInput<Name> = z.output<Extract<(typeof DEV_TOOLS)[number], { name: Name }>['input']>;

import * as z from 'zod/mini';
import type { LogEntry } from '../drivers/log';
import { MASK } from '../page/read/privacy';
import { escapeText, shorten } from '../snapshot/format';
import { PagehandError } from '../utils/errors';
import { mapStrings } from '../utils/strings';
import { defineTool } from './tool';

const CREDENTIAL =
  /auth|cookie|token|secret|key|passw|session|signature|credential|csrf|xsrf|jwt|^(code|sig|pwd|otp)$/i;

export const readLogs = defineTool({
  name: 'read_logs',
  description: "Read the tab's latest console messages and network requests.",
  input: z.object({
    kind: z.optional(z.enum(['console', 'network'])),
    query: z.optional(z.string().check(z.describe('Only entries with this text'))),
    headers: z.optional(z.boolean()),
  }),
  readOnly: true,
  optIn: true,
  needsBrowser: true,
  async run({ kind, query = '', headers = false }, { session }) {
    const tab = await session.tab();
    if (!tab.log)
      throw new PagehandError(
        'unsupported',
        'Logs need a debugger. Use the MCP server, or the extension with its debugger on.',
      );
    const lines = mapStrings(await tab.log.read(), session.policy.secrets.maskLog)
      .filter((entry) => !kind || (entry.kind === 'console') === (kind === 'console'))
      .map((entry) => escapeText(describe(entry, headers)))
      .filter((text) => text.toLowerCase().includes(query.toLowerCase()));
    if (!lines.length) return { message: 'Nothing has been logged that fits.' };
    const ending = (omitted: number): string =>
      omitted ? `${omitted} earlier entries are left out. Narrow with "query" or "kind".` : '';
    return { view: { kind: 'list', name: 'logs', lines, keepsEnd: true, ending } };
  },
});

function describe(entry: LogEntry, withHeaders: boolean): string {
  if (entry.kind === 'console') return `${entry.level}: ${shorten(entry.text, 600)}`;
  const line = `${entry.method} ${shorten(maskAddress(entry.url), 300)} ${entry.failure ?? entry.status ?? 'pending'}`;
  if (!withHeaders) return line;
  const list = (mark: string, headers: Record<string, string> = {}): string[] =>
    Object.entries(headers).map(
      ([name, value]) => `${mark} ${name}: ${CREDENTIAL.test(name) ? MASK : shorten(maskAddress(value), 160)}`,
    );
  return [line, ...list('>', entry.requestHeaders), ...list('<', entry.responseHeaders)].join('\n');
}

function maskAddress(text: string): string {
  return text
    .replace(/([?&#;])([^=&#]+)=[^&#]*/g, (pair, mark, name) =>
      CREDENTIAL.test(name) ? `${mark}${name}=${MASK}` : pair,
    )
    .replace(/\/\/[^/@]+@/, `//${MASK}@`)
    .replace(/^(Bearer|Basic) .*/i, `$1 ${MASK}`);
}

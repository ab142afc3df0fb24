import * as z from 'zod';
import type { LogEntry } from '../drivers/types';
import { MASK } from '../page/read/privacy';
import { escapeText, fence, shorten } from '../snapshot/format';
import { countFitting } from '../snapshot/tokens';
import { PagehandError } from '../utils/errors';
import { defineTool } from './tool';

const CREDENTIAL =
  /auth|cookie|token|secret|key|passw|session|signature|credential|csrf|xsrf|jwt|^(code|sig|pwd|otp)$/i;

export const readLogs = defineTool({
  name: 'read_logs',
  description: "Read the tab's latest console messages and network requests.",
  input: z.object({
    kind: z.enum(['console', 'network']).optional(),
    query: z.string().describe('Only entries with this text').optional(),
    headers: z.boolean().optional(),
  }),
  readOnly: true,
  optIn: true,
  async run({ kind, query = '', headers = false }, { session, budget }) {
    const tab = await session.tab();
    if (!tab.logs)
      throw new PagehandError(
        'unsupported',
        'Logs need a debugger. Use the MCP server, or the extension with its debugger on.',
      );
    const newestFirst = (await tab.logs())
      .filter((entry) => !kind || (entry.kind === 'console') === (kind === 'console'))
      .map((entry) => escapeText(describe(entry, headers)))
      .filter((text) => text.toLowerCase().includes(query.toLowerCase()))
      .reverse();
    if (!newestFirst.length) return 'Nothing has been logged that fits.';
    const count = Math.max(1, countFitting(newestFirst, budget - 40));
    const rest =
      count < newestFirst.length
        ? `\n${newestFirst.length - count} earlier entries are left out. Narrow with "query" or "kind".`
        : '';
    return fence('logs', newestFirst.slice(0, count).reverse()) + rest;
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

// The built server, spoken to through the official client.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { LOOPBACK_ONLY } from './chromium';
import { ROOT } from './site';

export const CLI = join(ROOT, 'dist/node/pagehand.cjs');

/** For a child process: a home of its own, and a browser that reaches only loopback. */
export function testEnvironment(more = {}) {
  const PAGEHAND_HOME = mkdtempSync(join(tmpdir(), 'pagehand-home-'));
  return { ...process.env, PAGEHAND_HOME, PAGEHAND_BROWSER_ARGS: LOOPBACK_ONLY.join('\n'), ...more };
}

export async function startMcp(flags = [], { cwd = join(ROOT, 'tests/cases'), env = {} } = {}) {
  const client = new Client({ name: 'tests', version: '1' });
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...flags],
    cwd,
    env: testEnvironment(env),
  });
  await client.connect(transport);
  return {
    client,
    pid: transport.pid,
    async call(name, input = {}, options = {}) {
      const { content, isError, _meta } = await client.callTool({ name, arguments: input }, options);
      const text = content.flatMap((part) => part.text ?? []).join('\n');
      return {
        text,
        isError: Boolean(isError),
        code: _meta?.['pagehand/code'],
        image: content.find(({ type }) => type === 'image'),
      };
    },
    close: () => client.close(),
  };
}

import { type CallToolResult, Server, type Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../../package.json';
import type { ToolResult, ToolSpec, Tools } from '../../tools/tool';

/** Serves the tools on standard input and output. Resolves when the client has gone, or the process is told to end. */
export function serveMcp(tools: Tools & { introduce?(client: string | undefined): void }): Promise<void> {
  serveStdio(() => {
    // The low-level server, because the toolbox checks arguments itself and answers in words that a model can use.
    const server = new Server({ name: 'pagehand', version }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: tools.list().map(toMcpTool) }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      tools.introduce?.(server.getClientVersion()?.name);
      return toMcpResult(await tools.call(params.name, params.arguments, { signal: mcpReq.signal }));
    });
    return server;
  });
  return new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
  });
}

function toMcpTool({ name, description, inputSchema, readOnly }: ToolSpec): Tool {
  return {
    name,
    description,
    inputSchema: inputSchema as Tool['inputSchema'],
    annotations: { readOnlyHint: readOnly },
  };
}

function toMcpResult({ text, image, isError, code }: ToolResult): CallToolResult {
  const picture = image ? [{ type: 'image' as const, data: image.data, mimeType: image.mediaType }] : [];
  return {
    content: [{ type: 'text', text }, ...picture],
    ...(isError && { isError, _meta: { 'pagehand/code': code } }),
  };
}

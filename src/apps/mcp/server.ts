import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server, type Tool } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../../package.json';
import { quote } from '../../snapshot/format';
import type { ToolResult, ToolSpec, Tools } from '../../tools/tool';
import { abortable, withDeadline } from '../../utils/waiting';

/** A client usually gives up after 60 s, whatever progress it is told of. */
const TIME_LIMIT = 48_000;
/** For a tool that is beyond the bridge, and whose own answer at the deadline does not come. */
const GRACE = 1500;
const PROGRESS_INTERVAL = 5000;
const NO_ANSWER =
  'The browser did not answer in time, so it is unknown whether this call took effect. Take a snapshot to see.';

async function callInTime(tools: Tools, name: string, input: unknown, cancelled: AbortSignal): Promise<ToolResult> {
  const deadline = Date.now() + TIME_LIMIT;
  const { signal, late, clear } = withDeadline(cancelled, deadline + GRACE);
  return abortable(tools.call(name, input, { signal, deadline }), signal)
    .catch((error) => (late() ? { text: NO_ANSWER, isError: true } : Promise.reject(error)))
    .finally(clear);
}

/** Serves the tools on standard input and output. Resolves when the client has gone, or the process is told to end. */
export function serveMcp(tools: Tools & { introduce?(client: string | undefined): void }): Promise<void> {
  serveStdio(() => {
    // The low-level server, because the toolbox checks arguments itself and answers in words that a model can use.
    const server = new Server({ name: 'pagehand', version }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({ tools: tools.list().map(toMcpTool) }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      tools.introduce?.(server.getClientVersion()?.name);
      const { name, arguments: input, _meta: { progressToken } = {} } = params;
      const names = tools.list().map((tool) => tool.name);
      if (!names.includes(name)) {
        const message = `There is no tool ${quote(name, 40)}. There are ${names.join(', ')}; the server's --enable flag offers more.`;
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
      }
      let progress = 0;
      const tell = (): void => {
        progress += PROGRESS_INTERVAL / 1000;
        const params = { progressToken, progress, message: `${name} has run for ${progress} s.` };
        // The client may have gone.
        mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
      };
      const timer = progressToken === undefined ? undefined : setInterval(tell, PROGRESS_INTERVAL);
      return toMcpResult(await callInTime(tools, name, input, mcpReq.signal).finally(() => clearInterval(timer)));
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

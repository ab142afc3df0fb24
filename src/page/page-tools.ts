// WebMCP: the tools that a page registers with its browser. https://webmachinelearning.github.io/webmcp/
import type { PageTool } from '../snapshot/page-tools';
import type { Win } from './dom/tree';

export interface ModelContext {
  getTools(): Promise<PageTool[]>;
  executeTool(tool: PageTool, input: object): Promise<string | null>;
}

/** An element can have this name too, and has no such method. */
export function modelContextOf({ document }: Win): ModelContext | undefined {
  const { modelContext } = document as { modelContext?: Partial<ModelContext> };
  return typeof modelContext?.getTools === 'function' ? (modelContext as ModelContext) : undefined;
}

export async function listPageTools(win: Win): Promise<PageTool[]> {
  // A permissions policy may forbid them.
  const tools =
    (await modelContextOf(win)
      ?.getTools()
      .catch(() => undefined)) ?? [];
  return tools.map(({ name, description, inputSchema, origin }) => ({ name, description, inputSchema, origin }));
}

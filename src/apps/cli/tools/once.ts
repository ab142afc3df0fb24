import { type EngineOptions, openToolbox } from '../../../node/engine';
import type { ToolResult } from '../../../tools/tool';
import { PagehandError } from '../../../utils/errors';
import { interruption } from '../exit';
import { budgetOf } from './specs';

/** Opens a page in a browser of its own, runs one tool there, and closes it. */
export async function callOnce(url: string, tool: string, input: unknown, options: EngineOptions): Promise<ToolResult> {
  const signal = interruption();
  const toolbox = openToolbox(options);
  toolbox.session.policy.admit(url);
  try {
    const opened = await toolbox.call('navigate', { url }, { signal });
    const result = opened.isError ? opened : await toolbox.call(tool, input, { signal, maxTokens: budgetOf(tool) });
    if (signal.aborted) throw new PagehandError('cancelled', 'Cancelled.');
    return result;
  } finally {
    await toolbox.close();
  }
}

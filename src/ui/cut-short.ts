import type { ToolResult } from '../tools/tool';

/** What the model is told of a call that a page load cut short. `tried` is how many actions it had begun. */
export function cutShort(name: string, input: unknown, tried: number): ToolResult {
  const { actions } = (input ?? {}) as { actions?: unknown };
  const asked = Array.isArray(actions) ? actions.length : 1;
  if (name === 'navigate') return { text: 'Another page loaded.' };
  if (name !== 'act') {
    return {
      text: 'Another page loaded before this call ended, so its result is lost. Part of it may have been done.',
      isError: true,
    };
  }
  if (tried >= asked)
    return { text: 'Another page loaded after the last action. Check that page; do not repeat the actions.' };
  return { text: `Another page loaded. Applied ${tried} of ${asked} actions; the rest were not tried.`, isError: true };
}

// Record a task and replay it with no model. Nothing here uses Node or the DOM.
import type { ToolResult, Tools } from '../tools/tool';
import { parseFlow } from './file';
import { replay, toToolResult } from './replay';
import type { Values } from './template';

export { parseFlow, stringifyFlow } from './file';
export type { Expectation, Flow, Mend, Step, Target, Variable } from './flow';
export { describeStep, variablesOf } from './flow';
export { type Ask, describeMend } from './heal';
export { Recorder, type Recording } from './recorder';
export { type ReplayOptions, type ReplayResult, replay, type Status } from './replay';

/** The agent's `runFlow` option: replays the text of a skill's flow, and answers as a tool does. */
export function flowRunner(tools: Tools) {
  return async (source: string, variables: Values, { signal }: { signal: AbortSignal }): Promise<ToolResult> =>
    toToolResult(await replay(tools, parseFlow(source), { variables, signal }));
}

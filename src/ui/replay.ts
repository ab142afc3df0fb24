import { NO_USAGE } from '../agent/conversation';
import type { AgentEvent } from '../agent/types';
import type { Flow } from '../flows/flow';
import { passwordMask } from '../flows/passwords';
import { type ReplayResult, replay } from '../flows/replay';
import { fillIn, type Values } from '../flows/template';
import { MASK } from '../page/read/privacy';
import { unescapeText } from '../snapshot/format';
import type { ToolResult, Tools } from '../tools/tool';
import { mapStrings } from '../utils/strings';
import type { ResultEntry } from './entries';

/** How far a replay has come. It is changed in place, so that it is right whenever the page unloads. */
export interface ReplayState {
  flow: Flow;
  variables: Values;
  index: number;
  /** The call of step `index`, once it has been made. */
  call?: { id: string; name: string; input: unknown };
  /** Whether that call has come back. */
  answered?: boolean;
  /** In epoch ms. */
  startedAt: number;
}

const LOADED = 'Another page loaded.';
const STEP_TOOLS = ['act', 'navigate', 'tabs', 'extract'];

/** Replays a flow from where `state` stands, and tells of it in the agent's events. */
export async function runReplay(
  tools: Tools,
  state: ReplayState,
  emit: (event: AgentEvent) => void,
  signal: AbortSignal,
): Promise<ReplayResult> {
  const { flow, variables, startedAt } = state;
  const hide = passwordMask(flow, variables, MASK);
  const extracted: string[] = [];
  const report = ({ elements: _, data: __, file: ___, ...result }: ToolResult, ms: number): void => {
    if (!state.call || state.answered) return;
    const { text: output, page, ...rest } = mapStrings(result, hide);
    const { id, ...call } = state.call;
    state.answered = true;
    if (call.name === 'extract' && page)
      extracted.push(['~~~~~~', ...page.lines.map(unescapeText), '~~~~~~'].join('\n'));
    const action = { ...call, output };
    emit({ type: 'entry', entry: { ...rest, type: 'step', id, stepIndex: state.index, action, usage: NO_USAGE, ms } });
  };
  const shown: Tools = {
    list: () => tools.list(),
    async call(name, input, options) {
      // The calls after a step's first only wait for its work.
      if (!STEP_TOOLS.includes(name) || (state.call && name === 'act')) return tools.call(name, input, options);
      const start = Date.now();
      state.call = { id: `replay-${startedAt}-${state.index}`, name, input: mapStrings(input, hide) };
      state.answered = false;
      emit({ type: 'tool-start', ...state.call });
      const result = await tools.call(name, input, options);
      report(result, Date.now() - start);
      return result;
    },
  };

  report({ text: LOADED, summary: LOADED }, 0);
  const result = await replay(shown, flow, {
    variables,
    signal,
    from: { index: state.index, taken: Boolean(state.call) },
    onStep(index) {
      if (index !== state.index) Object.assign(state, { index, call: undefined });
    },
  });
  const { success, steps, message, reason, status } = result;
  const ending = success ? 'done' : reason === 'cancelled' ? 'stopped' : 'error';
  const text = [success ? [] : message, extracted].flat().join('\n\n');
  const name = flow.steps[steps]?.on?.name;
  const target = name && hide(fillIn(name, { ...flow.variables, ...variables }));
  const ms = Date.now() - startedAt;
  const summary = { steps, reason, status, total: flow.steps.length, target };
  const entry: ResultEntry = { type: 'result', success, ending, text, steps, usage: NO_USAGE, ms, replay: summary };
  emit({ type: 'entry', entry });
  return result;
}

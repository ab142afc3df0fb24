import type { AgentEvent, StepEntry, Totals } from '../../../agent/types';
import { shorten, squeeze } from '../../../snapshot/format';
import { printable } from '../printable';

const NOT_TYPING = ['select', 'scroll', 'upload', 'wait'];

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The closing line: steps, tokens and time. */
function totals({ steps, usage, ms }: Totals): string {
  const tokens = (count: number): string => `${usage.estimated ? '~' : ''}${count.toLocaleString('en-US')}`;
  const cached = usage.cachedTokens ? ` (${tokens(usage.cachedTokens)} cached)` : '';
  return `${counted(steps, 'step')}, ${tokens(usage.promptTokens)} tokens in${cached}, ${tokens(usage.completionTokens)} out, ${(ms / 1000).toFixed(1)} s`;
}

/** A tool's reply without the page's text, of which a snapshot leaves its title. */
function outcome({ summary, page, action }: StepEntry): string[] {
  const shown = page && (page.snapshotId ? `${page.title} <${page.url}>`.trim() : `(${page.kind})`);
  return `${summary ?? action.output}\n${shown ?? ''}`
    .split('\n')
    .filter(Boolean)
    .slice(0, 12)
    .map((line) => shorten(line, 240));
}

/** A call's arguments without what is to be typed: whether the field is a password is not known before the call. */
function withoutTyping(tool: string, input: unknown): string {
  return JSON.stringify(input, function (this: { do?: unknown }, key, value) {
    if (tool === 'run_skill' && key === 'args') return '…';
    if (tool !== 'act' || typeof value !== 'string' || key === 'do') return value;
    const isNamedKey = this.do === 'press' && value.length > 1;
    return key === 'value' && (isNamedKey || NOT_TYPING.includes(String(this.do))) ? value : '…';
  });
}

/** An agent's listener that tells of its work on stderr. */
export function showProgress(): (event: AgentEvent) => void {
  let midLine = false;
  const write = (text: string): void => {
    process.stderr.write(printable(text));
    midLine = !text.endsWith('\n');
  };
  const say = (...lines: string[]): void => write(`${midLine ? '\n' : ''}${lines.map((line) => `${line}\n`).join('')}`);
  return (event) => {
    if (event.type === 'text') write(event.delta);
    if (event.type === 'thinking' && midLine) say();
    if (event.type === 'tool-start')
      say(`→ ${event.name} ${shorten(squeeze(withoutTyping(event.name, event.input)), 160)}`);
    if (event.type === 'retry')
      say(`${event.message} Trying again${event.delayMs ? ` in ${(event.delayMs / 1000).toFixed(1)} s` : ''}.`);
    if (event.type !== 'entry') return;
    const { entry } = event;
    if (entry.type === 'step')
      say(...outcome(entry).map((line, index) => `  ${entry.isError && !index ? '✗ ' : ''}${line}`));
    if (entry.type !== 'result') return;
    // The model's own words have just been streamed.
    if (entry.ending !== 'done' && entry.ending !== 'gave_up') say(entry.text);
    say(`${entry.success ? 'Done' : 'Not done'}: ${totals(entry)}`);
  };
}

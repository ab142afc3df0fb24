import type { Trace } from '../../drivers/devtools';
import { LogMask } from '../../policy/log-mask';
import type { Reply } from '../../session/reply';
import { escapeText, shorten } from '../../snapshot/format';
import { PagehandError } from '../../utils/errors';
import { open } from '../navigate';
import type { ToolContext } from '../tool';
import type { DevInput } from '.';
import { devtoolsFor, filesFor } from './needs';
import { type Figures, figuresOf } from './trace-figures';

export async function trace({ do: verb, file }: DevInput<'trace'>, context: ToolContext): Promise<Reply> {
  const { session } = context;
  const devtools = await devtoolsFor('trace', session);
  if (verb === 'start') {
    if (file) throw new PagehandError('input', 'Name the file when you stop the trace.');
    await devtools.startTrace();
    return { message: 'Tracing. Act or navigate, then stop the trace.' };
  }
  const save = await filesFor('trace', context).prepare('trace', file);
  let loaded: Reply = {};
  let recorded: Trace;
  if (verb === 'load') await devtools.startTrace();
  try {
    if (verb === 'load') loaded = await open('reload', context);
  } finally {
    recorded = await devtools.stopTrace();
  }
  if (loaded.failure) return loaded;
  const mask = new LogMask(session.policy.secrets, []);
  const clean = (key: string, value: unknown): unknown =>
    key === 'headers'
      ? undefined
      : typeof value === 'string' && /url|^(name|message)$/i.test(key) && /[/=]/.test(value)
        ? mask.text(value)
        : value;
  const path = await save(JSON.stringify({ traceEvents: recorded.events }, clean));
  const figures = figuresOf(recorded);
  const said = [
    `Saved the trace to ${escapeText(path)}`,
    recorded.cut && 'It grew too large, and its end is missing.',
    verb === 'load' && 'The page was loaded again, so its UIDs are new: take a snapshot before you act.',
  ];
  const lines = describe(figures).map((line) => escapeText(mask.text(line)));
  const { notices, pending } = loaded;
  return {
    notices,
    pending,
    message: said.filter(Boolean).join('\n'),
    data: { path, ...figures },
    view: { kind: 'list', name: 'trace', lines },
  };
}

function describe({ loaded, lcp, cls, interaction, longTasks }: Figures): string[] {
  const tasks = longTasks.slice(0, 3).map(({ ms, source }) => `${ms} ms${source ? ` in ${shorten(source, 120)}` : ''}`);
  return [
    `LCP: ${lcp ? `${lcp.ms} ms (${shorten(lcp.element, 80)})` : loaded ? 'nothing was painted' : 'no page load was traced'}`,
    `CLS: ${cls}`,
    `Slowest interaction: ${interaction ? `${interaction.ms} ms (${interaction.type})` : 'none was traced'}`,
    `Tasks over 50 ms: ${longTasks.length ? `${longTasks.length}; the longest: ${tasks.join('; ')}` : 'none'}`,
  ];
}

// What a batch says, in the words of the command line.
import type { Batch, BatchSummary, Change, Row } from '../../../flows/batch';
import { describeStep, type Flow, withoutPasswords } from '../../../flows/flow';
import type { Values } from '../../../flows/template';

const ROWS_PREVIEWED = 3;

export function describeSummary(summary: BatchSummary, results: string): string {
  const { rows, done, failed, unknown, pending, unknownRows } = summary;
  return [
    `${rows} rows: ${done} done, ${failed} failed, ${unknown} unknown, ${pending} pending. Results are in ${results}.`,
    unknown &&
      `Not known, and not sent again: row ${unknownRows.join(', ')}. Check on the site; --retry unknown sends them.`,
    failed && 'To run the failed rows again from their first step, add --retry failed. Read their messages first.',
    pending && 'Run the same command again for the pending rows.',
  ]
    .filter(Boolean)
    .join('\n');
}

export function describeChanges(changes: Change[], flow: Flow, most = changes.length): string {
  const cells = (values: Values): string =>
    Object.values(withoutPasswords(flow, values))
      .map((value) => JSON.stringify(value))
      .join(', ');
  const lines = changes
    .slice(0, most)
    .flatMap(({ was, now }) => [
      `- row ${was.number ?? '?'}, ${was.status}: ${was.values ? cells(was.values) : '(its values were not kept)'}`,
      ...(now ? [`+ row ${now.number}: ${cells(now.values)}`] : []),
    ]);
  return [
    'Nothing was sent. Rows that were sent before (-) have gone from the data, and new ones have come:',
    ...lines,
    ...(changes.length > most ? [`… and ${changes.length - most} more, which --dry-run shows.`] : []),
    'If each + is the row above it, edited or saved again by a spreadsheet, add --changed same: it is not sent again.',
    'If they are other rows, add --changed new to send them. Or undo the edit.',
  ].join('\n');
}

/** The steps of a replay with its values filled in, other than passwords. */
export function stepsWith(flow: Flow, values: Values): string[] {
  const shown = withoutPasswords(flow, { ...flow.variables, ...values });
  return flow.steps.map((step, index) => `${index + 1}. ${describeStep(step, shown)}`);
}

export interface Preview {
  rows: number;
  toSend: number;
  first: { row: number; steps: string[] }[];
}

export function previewOf({ queue }: Batch, rows: Row[], flow: Flow, variables: Values): Preview {
  const first = queue
    .slice(0, ROWS_PREVIEWED)
    .map(({ number, values }) => ({ row: number, steps: stepsWith(flow, { ...variables, ...values }) }));
  return { rows: rows.length, toSend: queue.length, first };
}

export function describePreview({ rows, toSend, first }: Preview): string {
  const steps = first.flatMap(({ row, steps }) => [`Row ${row}:`, ...steps.map((step) => `  ${step}`)]);
  return [...steps, `${toSend} of ${rows} rows would be sent. Nothing was sent or written.`].join('\n');
}

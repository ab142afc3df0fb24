import { Command, InvalidArgumentError, Option } from 'commander';
import { PagehandError } from '../../../utils/errors';
import { addEngineFlags } from '../engine-flags';
import { examples } from '../help';
import { addModelFlags } from '../model-flags';
import { duration, wholeNumber } from '../numbers';
import type { ReplayFlags } from '../replay/run';

const BATCH_FLAGS = ['sheet', 'concurrency', 'out', 'retry', 'restart', 'changed', 'encoding', 'ignoreColumn'];

function variable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  // Commander's own error would print what may be a password.
  if (!name) throw new PagehandError('input', 'Write a variable as --var NAME=VALUE.');
  return { ...earlier, [name.trim()]: value };
}

function statuses(text: string): string[] {
  const given = text.split(',').map((word) => word.trim());
  if (given.every((word) => word === 'failed' || word === 'unknown')) return given;
  throw new InvalidArgumentError('Give failed, unknown, or failed,unknown.');
}

export const replay = new Command('replay')
  .description('Run a saved flow with no model, once or for each row of a file')
  .argument('<flow>', 'a file written by record, save or run --save, or in the panel')
  .option('--var <name=value>', 'a value for a variable; may be repeated (env: PAGEHAND_VAR_NAME)', variable)
  .option('--url <url>', "start here instead, and move the flow's other addresses to the same site")
  .option('--timeout <seconds>', 'how long a step waits for its target and its outcome', duration('seconds', 3600), 10)
  .option('--heal', 'have the model mend a step that no longer fits, show the change, and save it')
  .option('--dry-run', 'check the flow and the data, and print what would be typed, with no browser')
  .option('--json', 'print the outcome as JSON')
  .optionsGroup('Options for many rows:')
  .option('--data <file>', "a CSV or .xlsx file whose columns are the flow's variables")
  .addOption(new Option('--template', 'print a data file to start from, or write it to --out').conflicts('data'))
  .option('--sheet <name>', 'the sheet of a workbook, if several fit the flow')
  .option('--concurrency <n>', 'how many rows run at once (default: 1)', wholeNumber(1, 64))
  .option('--out <file>', 'where the results go, as CSV or .xlsx (default: DATA.results.csv)')
  .option('--retry <statuses>', 'send rows again that ended as failed, or unknown', statuses)
  .addOption(new Option('--restart', 'forget earlier runs, and send every row again').conflicts('retry'))
  .addOption(
    new Option('--changed <answer>', 'whether rows that replaced sent ones are the same rows, or new').choices([
      'same',
      'new',
    ]),
  )
  .option('--encoding <name>', 'of a data file that is not UTF-8, such as windows-1252, gbk or utf-16le')
  .option(
    '--ignore-column <name>',
    'a column that is not for the flow; may be repeated',
    (name, all: string[] = []) => [...all, name],
  );

addModelFlags(replay.optionsGroup('Options for --heal:'));
addEngineFlags(replay.optionsGroup('Options for the browser:'))
  .addHelpText(
    'after',
    examples(
      'replay flow.yaml --var title="Login is slow"',
      'replay flow.yaml --heal --model ollama/qwen3',
      'replay flow.yaml --template > rows.csv',
      'replay flow.yaml --data rows.csv --concurrency 4',
    ),
  )
  .action(async (path: string, flags: ReplayFlags) => {
    const needData = BATCH_FLAGS.filter((name) => name in flags && !(name === 'out' && flags.template));
    const stray = replay.options.find((option) => needData.includes(option.attributeName()));
    if (stray && !flags.data) throw new PagehandError('input', `${stray.long} needs --data, a file of rows.`);
    process.exitCode = await (await import('../replay/run')).runReplay(path, flags);
  });

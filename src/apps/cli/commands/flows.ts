import { Command, Option } from 'commander';
import { addEngineFlags } from '../engine-flags';
import { examples } from '../help';
import { nameFlag } from '../instance/name-flag';
import type { RecordFlags } from '../record/run';
import type { SaveFlags } from '../record/save';

export const record = new Command('record')
  .description('Open a window, and save what you do in it as a flow')
  .argument('<url>', 'where the job starts')
  .requiredOption('--save <flow>', 'the file to write when the window closes, or at Ctrl+C')
  .option('--task <text>', "the flow's title");

addEngineFlags(record.optionsGroup('Options for the browser:'))
  .addHelpText(
    'after',
    examples('record example.com --save flow.yaml', 'record example.com --save flow.yaml --profile work'),
  )
  .action(async (url: string, flags: RecordFlags) => {
    process.exitCode = await (await import('../record/run')).runRecord(url, flags);
  });

export const save = new Command('save')
  .description('Save as a flow what the open browser has done since it started or was last saved')
  .argument('[flow]', 'the file to write')
  .option('--task <text>', "the flow's title")
  .option('--discard', 'forget the steps so far, and write nothing')
  .addOption(nameFlag())
  .addHelpText('after', examples('save flow.yaml', 'save --discard'))
  .action(async (path: string | undefined, flags: SaveFlags) => (await import('../record/save')).runSave(path, flags));

export const exportFlow = new Command('export')
  .description('Print a flow as a test')
  .argument('<flow>', 'a flow file')
  .addOption(new Option('--to <runner>', 'the test runner').choices(['playwright']).makeOptionMandatory())
  .addHelpText('after', examples('export flow.yaml --to playwright > flow.spec.ts'))
  .action(async (path: string) => (await import('../record/export')).runExport(path));

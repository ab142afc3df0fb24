#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { failureOf, messageOf } from '../../utils/errors';
import { doctor } from './commands/doctor';
import { exportFlow, record, save } from './commands/flows';
import { installBrowser } from './commands/install-browser';
import { close, list } from './commands/instances';
import { mcp } from './commands/mcp';
import { pair } from './commands/pair';
import { recognize } from './commands/recognize';
import { replay } from './commands/replay';
import { run } from './commands/run';
import { skill } from './commands/skill';
import { toolCommands } from './commands/tools';
import { exitCodeOf } from './exit';
import { examples, polish } from './help';
import { printable } from './printable';

// The AI SDK announces its first warning on standard output, which holds answers and MCP's messages.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

// A command's file declares its flags and imports the rest when it runs, so that every start stays quick.
const program = new Command('pagehand')
  .description('Gives a language model eyes and hands in a web page.')
  .version(version)
  .addHelpText('after', examples('open example.com', 'click 12', 'fill 14 "Tartu"', 'close', 'click --help'));

program.addCommand(run);
program.addCommand(record);
program.addCommand(save);
program.addCommand(replay);
program.addCommand(exportFlow);
program.addCommand(mcp);
program.addCommand(pair);
program.addCommand(recognize);
program.addCommand(skill);
program.addCommand(doctor);
program.addCommand(installBrowser);

// A tool that has a command of its own above keeps it.
const taken = program.commands.map((command) => command.name());
for (const command of [...toolCommands(), close, list])
  if (!taken.includes(command.name())) program.addCommand(command);
polish(program);

// A reader that has had enough, such as `head`, is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  const usage = error instanceof CommanderError;
  const { code } = usage ? { code: 'input' as const } : failureOf(error);
  process.exitCode = usage && !error.exitCode ? 0 : exitCodeOf(code);
  if (process.exitCode && process.argv.includes('--json')) {
    console.log(JSON.stringify({ text: messageOf(error), isError: true, code }));
  }
  // Commander has printed its own.
  if (!usage) console.error(printable(messageOf(error)));
}

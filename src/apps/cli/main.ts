#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { failureOf } from '../../utils/errors';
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
import { examples, polish } from './help';
import { allowClosedPipe, outputOfError, print } from './print';

// The AI SDK announces its first warning on standard output, which holds answers and MCP's messages.
Object.assign(globalThis, { AI_SDK_LOG_WARNINGS: false });

// A command's file declares its flags and imports the rest when it runs, so that every start stays quick.
const program = new Command('pagehand')
  .description('Gives a language model eyes and hands in a web page.')
  .version(version)
  .addHelpText('after', examples('open example.com', 'click 12', 'fill 14 "Tartu"', 'close', 'click --help'));

const own = [run, record, save, replay, exportFlow, mcp, pair, recognize, skill, doctor, installBrowser];
// A tool that has a command of its own keeps it.
const forTools = toolCommands().filter((command) => !own.some((each) => each.name() === command.name()));
for (const command of [...own, ...forTools, close, list]) program.addCommand(command);
polish(program);

allowClosedPipe();

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) print(outputOfError(error, failureOf(error).code));
  // Commander has printed its own.
  else if (error.exitCode) print({ ...outputOfError(error, 'input'), err: undefined });
}

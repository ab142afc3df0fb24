#!/usr/bin/env node
// Hands a command for an open browser to its process as it was typed, and loads the program only for the others.
// It is bundled apart as CommonJS, since Node's module loader alone would take longer than most commands.
import { version } from '../../../package.json';
import { ask, lostDuringCommand, socketName } from './instance/protocol';
import { reach } from './instance/socket';
import { allowClosedPipe, outputOfError, print } from './print';

/** The names of the commands that run a tool. The build fills them in. */
declare const TOOL_COMMANDS: string[];

/** Whether an open browser took the command. If not, nothing has been done. */
async function forward([command = '', ...rest]: string[]): Promise<boolean> {
  // Headers are a setting that the browser must be checked against.
  if (!TOOL_COMMANDS.includes(command) || process.env.PAGEHAND_CDP_HEADERS !== undefined) return false;
  const words = ['--name', process.env.PAGEHAND_NAME ?? 'default', ...rest];
  // A guess, which the browser's process checks when it has parsed the words.
  const flat = words.flatMap((word) => (word.startsWith('--name=') ? word.split('=') : word));
  const name = flat[flat.lastIndexOf('--name') + 1] ?? '';
  const socket = /[\\/]/.test(name) ? undefined : await reach(socketName(name)).catch(() => undefined);
  if (!socket) return false;
  const answer = ask(socket, { do: 'call', version, command, words, cwd: process.cwd() });
  allowClosedPipe();
  const reply = await answer;
  const output = reply ? reply.output : outputOfError(lostDuringCommand(name), 'gone');
  if (output) print(output);
  return Boolean(output);
}

const program = './cli.js';
void forward(process.argv.slice(2)).then((done) => done || import(program));

import { resolve } from 'node:path';
import type { Command } from 'commander';
import { APART } from '../../../session/state';
import { PagehandError } from '../../../utils/errors';
import { addEngineFlags } from '../engine-flags';
import { examples } from '../help';
import { callInstance } from '../instance/client';
import { socketName } from '../instance/protocol';
import { reach } from '../instance/socket';
import { duration } from '../numbers';
import { print } from '../print';
import { commandOf, type Flags, inputOf, outputOfReply, readSpecs, sortArguments } from '../tools/command';
import { addressOf, firstAddressOf } from '../tools/input';
import { printResult } from '../tools/output';
import type { CommandSpec } from '../tools/specs';

export const BROWSER_GROUP = 'Use a browser that stays open between commands:';
/** The commands that can start a browser, and so take its flags. */
const STARTERS = ['navigate', 'take_snapshot', 'tabs', 'extract'];

/** A command for each tool, and for each verb of `act`. */
export const toolCommands = (): Command[] => readSpecs().map(toolCommand);

function toolCommand(spec: CommandSpec): Command {
  const command = commandOf(spec)
    .summary(spec.summary)
    .description(spec.description)
    .usage(`${spec.usage.join(' ')} [options]`.trim())
    .helpGroup(spec.verb ? 'Act on the page:' : spec.dev ? 'Check your own app:' : BROWSER_GROUP);
  // A model may know the tools, so their names work too.
  if (!spec.verb && spec.tool !== spec.name) command.alias(spec.tool);
  if (STARTERS.includes(spec.tool)) addStartingFlags(command);
  if (spec.examples.length) command.addHelpText('after', examples(...spec.examples));
  return command.action((flags: Flags) => run(spec, command.args, flags));
}

function addStartingFlags(command: Command): void {
  const own = command.options.map(({ long }) => long);
  const add = command.addOption.bind(command);
  // Where a tool has an argument of the same name, such as a budget, the flag is the tool's.
  command.addOption = (option) => (own.includes(option.long) ? command : add(option));
  addEngineFlags(command.optionsGroup('Options for starting the browser:')).option(
    '--idle <minutes>',
    'close the browser after this long without a command (default: 30)',
    duration('minutes', 10_000),
  );
}

async function run(spec: CommandSpec, words: string[], { name, json, stdin, out, ...flags }: Flags): Promise<void> {
  const { tool } = spec;
  const piped = stdin
    ? [(await (await import('node:stream/consumers')).text(process.stdin)).replace(/\r?\n$/, '')]
    : [];
  const { page, file, given, options } = sortArguments(spec, [...words, ...piped], flags);
  for (const key of ['files', 'downloads'] as const) if (options[key]) options[key] = resolve(options[key]);
  const save = out === undefined ? undefined : (await import('../tools/extraction-file')).saverFor(out, given);
  const running = async (): Promise<boolean> => Boolean((await reach(socketName(name)))?.destroy());

  if (page !== undefined) {
    if (given.uid) throw new PagehandError('input', `--uid needs a page that stays open: pagehand open ${page}`);
    // A UID from a page that was read and closed must not hit anything in the open browser.
    const [url, state] = [firstAddressOf(page), (await running()) ? APART : undefined];
    const { callOnce } = await import('../tools/once');
    const result = await callOnce(url, tool, given, { ...options, state });
    return printResult((await save?.(result)) ?? result, {
      json,
      samePage: [page, ...(options.source ? ['--source', options.source] : [])],
    });
  }
  const opens = 'url' in given && !spec.dev;
  const input = inputOf(spec, given, opens && (await running()) ? addressOf : firstAddressOf);
  const starts = opens || 'cdp' in options || 'extension' in options;
  const reply = await callInstance(name, { tool, input, options, starts });
  print(outputOfReply(spec, (await save?.(reply)) ?? reply, { name, json, file }));
}

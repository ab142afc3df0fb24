import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command, Option } from 'commander';
import { APART } from '../../../session/state';
import { PagehandError } from '../../../utils/errors';
import { addEngineFlags } from '../engine-flags';
import { examples } from '../help';
import { callInstance } from '../instance/client';
import { nameFlag } from '../instance/name-flag';
import { type InstanceOptions, socketName } from '../instance/protocol';
import { reach } from '../instance/socket';
import { duration } from '../numbers';
import { addressOf, firstAddressOf, type Input, placeWords } from '../tools/input';
import { flagOf, printResult } from '../tools/output';
import type { CommandSpec } from '../tools/specs';

interface Flags extends Input {
  name: string;
  json?: boolean;
  stdin?: boolean;
  out?: string;
}

export const BROWSER_GROUP = 'Use a browser that stays open between commands:';
/** The commands that can start a browser, and so take its flags. */
const STARTERS = ['navigate', 'take_snapshot', 'tabs', 'extract'];

/** A command for each tool, and for each verb of `act`. */
export function toolCommands(): Command[] {
  const specs: CommandSpec[] = JSON.parse(readFileSync(new URL('commands.json', import.meta.url), 'utf8'));
  return specs.map(commandOf);
}

function commandOf(spec: CommandSpec): Command {
  const command = new Command(spec.name)
    .summary(spec.summary)
    .description(spec.description)
    .usage(`${spec.usage.join(' ')} [options]`.trim())
    .helpGroup(spec.verb ? 'Act on the page:' : spec.dev ? 'Check your own app:' : BROWSER_GROUP)
    .allowExcessArguments();
  // Replies and errors speak of tools, so their names work too.
  if (!spec.verb && spec.tool !== spec.name) command.alias(spec.tool);
  for (const [key, { type, description, enum: choices }] of Object.entries(spec.flags)) {
    const value = type === 'boolean' ? '' : type === 'integer' ? ' <n>' : ' <value>';
    const option = new Option(flagOf(key) + value, description);
    // `at` is typed as 40,25.
    if (type === 'array') option.argParser((text) => (text.startsWith('[') ? text : `[${text}]`));
    command.addOption(choices ? option.choices(choices) : option);
  }
  if (spec.usage.at(-1)?.startsWith('<') && spec.usage.at(-1) !== '<uid>') {
    command.option('--stdin', `read ${spec.usage.at(-1)} from standard input`);
  }
  if (spec.tool === 'extract') command.option('--out <file>', 'write the data to this file; .xlsx gives a workbook');
  command.addOption(nameFlag()).option('--json', 'print the reply as data');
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
  const { tool, verb } = spec;
  const piped = stdin
    ? [(await (await import('node:stream/consumers')).text(process.stdin)).replace(/\r?\n$/, '')]
    : [];
  const { page, file, ...given } = placeWords(spec, [...words, ...piped]) as Input & { page?: string; file?: string };
  if (spec.dev && file !== undefined) given.file = file;
  const options: InstanceOptions & Input = {};
  for (const [key, value] of Object.entries(flags)) (key in spec.flags ? given : options)[key] = value;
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
  if (typeof given.url === 'string' && !spec.dev)
    given.url = (await running()) ? addressOf(given.url) : firstAddressOf(given.url);
  if (tool === 'tabs') given.do ??= 'list';
  const input = verb ? { actions: [{ do: verb, ...given }] } : given;
  const starts = ('url' in given && !spec.dev) || 'cdp' in options || 'extension' in options;
  const reply = await callInstance(name, { tool, input, options, starts });
  if (spec.optIn && reply.code === 'input' && reply.failure?.reason?.kind === 'disabled') {
    reply.text += ` Close the browser, and open it with --enable ${tool}.`;
  }
  printResult((await save?.(reply)) ?? reply, { json, file, samePage: name === 'default' ? [] : ['--name', name] });
}

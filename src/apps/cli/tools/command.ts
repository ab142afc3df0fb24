// A tool's command, from its words to its output. The program and an open browser's process both use it.
import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import type { ToolResult } from '../../../tools/tool';
import { nameFlag } from '../instance/name-flag';
import type { InstanceOptions } from '../instance/protocol';
import type { Output } from '../print';
import { type Input, placeWords } from './input';
import { flagOf, outputOf } from './output';
import type { CommandSpec } from './specs';

export interface Flags extends Input {
  name: string;
  json?: boolean;
  stdin?: boolean;
  out?: string;
}

export const readSpecs = (): CommandSpec[] =>
  JSON.parse(readFileSync(new URL('commands.json', import.meta.url), 'utf8'));

/** With all its flags but those that start a browser. */
export function commandOf(spec: CommandSpec): Command {
  const command = new Command(spec.name).allowExcessArguments();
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
  return command.addOption(nameFlag()).option('--json', 'print the reply as data');
}

/** Tells what is `given` to the tool from the browser's `options`, a `page` to read apart, and an image's `file`. */
export function sortArguments(spec: CommandSpec, words: string[], flags: Input) {
  const { page, file, ...given } = placeWords(spec, words) as Input & { page?: string; file?: string };
  if (spec.dev && file !== undefined) given.file = file;
  const options: InstanceOptions & Input = {};
  for (const [key, value] of Object.entries(flags)) (key in spec.flags ? given : options)[key] = value;
  return { page, file, given, options };
}

/** `toAddress` is for an address, which may be a file's name. */
export function inputOf({ tool, verb, dev }: CommandSpec, given: Input, toAddress: (page: string) => string): Input {
  const input = { ...given };
  if (typeof input.url === 'string' && !dev) input.url = toAddress(input.url);
  if (tool === 'tabs') input.do ??= 'list';
  const { query, ...action } = input;
  return verb ? { actions: [{ do: verb, ...action }], query } : input;
}

export function outputOfReply(
  { optIn, tool }: CommandSpec,
  reply: ToolResult,
  { name, json, file }: Pick<Flags, 'name' | 'json'> & { file?: string | undefined },
): Output {
  if (optIn && reply.code === 'input' && reply.failure?.reason?.kind === 'disabled') {
    reply.text += ` Close the browser, and open it with --enable ${tool}.`;
  }
  return outputOf(reply, { json, file, samePage: name === 'default' ? [] : ['--name', name] });
}

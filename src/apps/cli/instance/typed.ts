import type { ToolResult } from '../../../tools/tool';
import type { Output } from '../print';
import { commandOf, type Flags, inputOf, outputOfReply, readSpecs, sortArguments } from '../tools/command';
import { addressOf } from '../tools/input';
import type { CallRequest, TypedRequest } from './protocol';

const SPECS = readSpecs();
const ignore = (): void => {};

/**
 * The call that a command stands for. There is none where the caller's own process is needed: for help and usage
 * errors, the flags that start a browser, standard input, a file to write, and a page that is read apart.
 */
export function parseTyped(
  instance: string,
  { command: typed, words, version, cwd }: TypedRequest,
): { call: CallRequest; outputOf(reply: ToolResult): Output } | undefined {
  const spec = SPECS.find(({ name, tool, verb }) => name === typed || (!verb && tool === typed));
  if (!spec || spec.tool === 'take_screenshot') return undefined;
  try {
    const command = commandOf(spec).exitOverride().configureOutput({ writeOut: ignore, writeErr: ignore });
    const { name, json, stdin, out, ...flags } = command.parse(words, { from: 'user' }).opts<Flags>();
    const { page, given } = sortArguments(spec, command.args, flags);
    if (name !== instance || stdin || out !== undefined || page !== undefined) return undefined;
    const input = inputOf(spec, given, (url) => addressOf(url, cwd));
    return {
      call: { do: 'call', version, tool: spec.tool, input, options: {}, cwd },
      outputOf: (reply) => outputOfReply(spec, reply, { name, json }),
    };
  } catch {
    return undefined;
  }
}

// The opt-in tools with which an MCP client keeps what it has done, and does it again.
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import * as z from 'zod/mini';
import { parseFlow, stringifyFlow } from '../../flows/file';
import { describeStep, variablesOf } from '../../flows/flow';
import { StepHistory } from '../../flows/record/step-history';
import { replay, toToolResult } from '../../flows/replay';
import { readText, replaceFile } from '../../node/files';
import { fileToUpload, folderOfFile } from '../../policy/upload-folder';
import { escapeText, fence, quote } from '../../snapshot/format';
import { parseInput, specOf } from '../../tools/schema';
import type { Tool, ToolResult, Tools } from '../../tools/tool';
import { failureOf, hasCode, PagehandError } from '../../utils/errors';
import { oneAtATime } from '../../utils/waiting';

type Served = Tools & { introduce?(client: string | undefined): void };

const SAVE = {
  name: 'save_flow',
  description:
    'Save the steps taken since the start or the last save as a flow, which replays with no model. Typed values become variables. Without file, only forgets the steps: do that before a clean run of the job.',
  input: z.object({
    file: z.optional(z.string().check(z.describe('Such as add-contact.yaml'))),
    task: z.optional(z.string().check(z.describe('A title'))),
  }),
};

const REPLAY = {
  name: 'replay_flow',
  description: 'Run a saved flow in the current tab. A password variable takes {{secret:NAME}}.',
  input: z.object({
    file: z.string(),
    variables: z.optional(z.array(z.string()).check(z.describe('Each as name=value'))),
  }),
};

/** `files` is the folder that flows may be in, as for uploads. */
export function withFlowTools(engine: Served, names: string[], files: string | undefined): Served {
  const offered = [SAVE, REPLAY].filter(({ name }) => names.includes(name)) as unknown as Tool[];
  const history = names.includes(SAVE.name) ? new StepHistory(engine) : undefined;
  const inTurn = oneAtATime();
  const read = async (file: string) => parseFlow(readText(await fileToUpload(files, file)), file);

  async function save({ file, task }: z.output<typeof SAVE.input>, signal?: AbortSignal): Promise<ToolResult> {
    let text = 'Forgot the steps so far. The next flow starts here.';
    if (file && history) {
      if (!/^[^.].*\.ya?ml$/i.test(basename(file)))
        throw new PagehandError('input', `${quote(file)} is no name for a flow. Give one such as add-contact.yaml.`);
      const path = resolve(await folderOfFile(files, file), basename(file));
      if (existsSync(path) && !(await read(file).catch(() => undefined)))
        throw new PagehandError('input', `${quote(file)} exists and is not a flow. Give another name.`);
      const flow = await history.flow(task, signal).catch((error) => {
        if (!hasCode(error, 'unsupported', 'limit')) throw error;
        throw new PagehandError(error.code, `${error.message} To start anew, call save_flow without a file.`);
      });
      replaceFile(path, stringifyFlow(flow));
      const steps = flow.steps.map((step, index) => escapeText(`${index + 1}. ${describeStep(step)}`));
      const variables = variablesOf(flow).map(
        ({ name, password }) => name + (password ? ' (a password, not saved)' : ''),
      );
      text = `Saved ${steps.length} steps in ${path}.\n${fence('steps', [...steps, `Variables: ${variables.join(', ') || 'none'}`])}`;
    }
    history?.forget();
    return { text };
  }

  async function run(
    { file, variables = [] }: z.output<typeof REPLAY.input>,
    signal?: AbortSignal,
  ): Promise<ToolResult> {
    const pairs = variables.map((text) => {
      const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
      if (!name) throw new PagehandError('input', 'Write each variable as name=value.');
      return [name.trim(), value];
    });
    return toToolResult(await replay(engine, await read(file), { variables: Object.fromEntries(pairs), signal }));
  }

  return {
    list: () => [...engine.list(), ...offered.map(specOf)],
    introduce: (client) => engine.introduce?.(client),
    // A replay is many calls, and no other may come between them.
    call: (name, input, options) =>
      inTurn(async () => {
        const tool = offered.find((each) => each.name === name);
        if (!tool) return engine.call(name, input, options);
        return (name === SAVE.name ? save : run)(parseInput(tool, input) as never, options?.signal);
      }).catch(failureOf),
  };
}

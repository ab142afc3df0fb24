import * as z from 'zod';
import { Sites } from '../../policy/sites';
import { squeeze } from '../../snapshot/format';
import type { ToolResult } from '../../tools/tool';
import { PagehandError } from '../../utils/errors';
import { isRecord, readArguments } from '../models/arguments';
import type { OwnTool } from '../toolset';
import type { AgentOptions, Skill } from '../types';

const SCRIPT = /^scripts\/.+\.js$/;
const FLOW = /^flows\/.+\.ya?ml$/;

/** All that a prompt holds of skills until one is loaded: with a `url` those tied to its site, else the others. */
export function describeSkills(skills: Skill[] = [], url?: string): string {
  const offered = skills.filter(({ sites }) => (url === undefined ? !sites?.length : new Sites(sites ?? []).has(url)));
  if (!offered.length) return '';
  return [
    `Skills${url === undefined ? '' : ' for this site'}; call load_skill when one fits:`,
    ...offered.map(({ name, description }) => `- ${name}: ${squeeze(description)}`),
  ].join('\n');
}

/** The one of `paths` that the model means, by its path or else by its bare name. */
function choose(skill: Skill, paths: string[], written: string): string {
  const wanted = written.trim().replace(/^\.\//, '');
  if (paths.includes(wanted)) return wanted;
  const alike = paths.filter((path) => [path, path.replace(/\.\w+$/, '')].some((each) => each.endsWith(`/${wanted}`)));
  if (alike[0] && alike.length === 1) return alike[0];
  throw new PagehandError('input', `"${written}" is not one of ${skill.name}'s: ${paths.join(', ') || 'it has none'}.`);
}

interface Run {
  name: string;
  file: string;
  args?: string | null;
}

export function skillTools({ skills = [], tools, runFlow }: AgentOptions): Record<string, OwnTool> {
  if (!skills.length) return {};
  const find = (name: string): Skill => {
    const skill = skills.find((skill) => skill.name === name);
    if (skill) return skill;
    throw new PagehandError('input', `There is no skill "${name}". Use a name that you were given.`);
  };
  const filesOf = ({ files = {} }: Skill): string[] => Object.keys(files);
  const runnable = (skill: Skill): string[] =>
    filesOf(skill).filter((path) => SCRIPT.test(path) || (runFlow && FLOW.test(path)));

  function load({ name, file }: { name: string; file?: string | null }): ToolResult {
    const skill = find(name);
    if (file && file !== 'SKILL.md') return { text: skill.files?.[choose(skill, filesOf(skill), file)] || '(empty)' };
    const toRun = runnable(skill);
    const toRead = filesOf(skill).filter((path) => !toRun.includes(path));
    const lists = [
      toRead.length && `Files for load_skill: ${toRead.join(', ')}`,
      toRun.length && `For run_skill: ${toRun.join(', ')}`,
    ];
    return { text: [skill.instructions || skill.description, ...lists].filter(Boolean).join('\n\n') };
  }

  async function run({ name, file, args }: Run, signal: AbortSignal): Promise<ToolResult> {
    const skill = find(name);
    const { sites } = skill;
    const path = choose(skill, runnable(skill), file);
    const source = skill.files?.[path] ?? '';
    const values = readArguments(args);
    if (!values) throw new PagehandError('input', '"args" must be one JSON object.');
    if (!runFlow || SCRIPT.test(path)) {
      // The arguments are the model's, so they go in as a string and never as code.
      const script = `(async (args) => {\n${source}\n})(JSON.parse(${JSON.stringify(JSON.stringify(values))}))`;
      return tools.call('evaluate', { script }, { signal, skill: { sites } });
    }
    if (sites?.length && !new Sites(sites).has((await tools.url?.()) ?? ''))
      throw new PagehandError('forbidden', `This skill is only for ${sites.join(', ')}. Go there first.`);
    const variables = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, String(value ?? '')]));
    const result = await runFlow(source, variables, { signal });
    const page = await tools.call('take_snapshot', {}, { signal });
    return { ...result, text: `${result.text}\n${page.text}` };
  }

  // A string, as some providers refuse an object whose properties are not listed.
  const args = z.preprocess((value) => (isRecord(value) ? JSON.stringify(value) : value), z.string());
  return {
    load_skill: {
      description: "Read a skill's instructions, or one of its files.",
      inputSchema: z.object({ name: z.string(), file: z.string().nullish() }),
      readOnly: true,
      run: load,
    },
    ...(skills.some((skill) => runnable(skill).length) && {
      run_skill: {
        description: "Run one of a skill's scripts or flows in the page. args is a JSON object.",
        inputSchema: z.object({ name: z.string(), file: z.string(), args: args.nullish() }),
        run,
      },
    }),
  };
}

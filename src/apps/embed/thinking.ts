// Loaded for the first task, with the model layer.
import { createAgent } from '../../agent/agent';
import type { Agent, AgentOptions, CustomTool, Skill } from '../../agent/types';
import { Recorder } from '../../flows/recorder';
import type { Tools } from '../../tools/tool';
import { messageOf, PagehandError } from '../../utils/errors';
import type { Work } from './handover';
import type { PagehandOptions } from './options';
import type { Pagehand } from './pagehand';

export interface Thinker {
  agent: Agent;
  recorder: Recorder | undefined;
}

export interface ThinkerHost {
  options: PagehandOptions;
  tools: Tools;
  /** What hooks and custom tools are handed. */
  self: Pagehand;
  /** Whether tasks are recorded as flows. */
  records: boolean;
  asker(): AgentOptions['onAskUser'];
}

/** The paths that a SKILL.md mentions, in the folders that the Agent Skills specification names, and `flows`. */
const SKILL_FILE = /(?<![\w/-])(?:\.\/)?((?:references|scripts|assets|flows)\/[\w./-]*\.\w+)/g;

export async function createThinker(
  host: ThinkerHost,
  earlier: Work,
  { alive, runFlow }: Pick<AgentOptions, 'runFlow'> & { alive(): boolean },
): Promise<Thinker> {
  const { options, tools, self } = host;
  const { model, provider, baseURL, apiKey, headers, toolCalling, customTools = {} } = options;
  if (!model) throw new PagehandError('input', 'No model is set. Give Pagehand the options model and baseURL.');
  const skills = await Promise.all(
    (options.skills ?? []).map((skill) => (typeof skill === 'string' ? fetchSkill(skill) : skill)),
  );
  const recorder = host.records ? new Recorder(tools) : undefined;
  const bound = Object.entries(customTools).map(([name, tool]): [string, CustomTool | null] => [
    name,
    tool && { ...tool, execute: tool.execute?.bind(self) },
  ]);
  const agent = createAgent({
    ...options,
    tools: recorder ?? tools,
    model: typeof model === 'string' ? { model, provider, baseURL, apiKey, headers, toolCalling } : model,
    conversation: earlier.conversation,
    skills,
    customTools: Object.fromEntries(bound),
    runFlow,
    get onAskUser() {
      return host.asker();
    },
    onBeforeTask: () => options.onBeforeTask?.(self),
    onAfterTask: (_, result) => {
      if (!alive()) return;
      self.lastResult = result;
      return options.onAfterTask?.(self, result);
    },
    onBeforeStep: (_, step) => options.onBeforeStep?.(self, step),
    onAfterStep: (_, history) => options.onAfterStep?.(self, history),
    onDispose: undefined,
  });
  return { agent, recorder };
}

async function fetchSkill(address: string): Promise<Skill> {
  const main = new URL(/\.md$/i.test(address) ? address : address.replace(/\/?$/, '/SKILL.md'), document.baseURI);
  const read = async (url: URL): Promise<string> => {
    const response = await fetch(url);
    if (response.ok) return response.text();
    throw new Error(`${url.pathname} gave HTTP ${response.status}.`);
  };
  try {
    const [text, { parseSkill }] = await Promise.all([read(main), import('../../agent/skills/parse')]);
    const paths = new Set([...text.matchAll(SKILL_FILE)].map(([, path]) => path as string));
    const files = await Promise.all([...paths].map(async (path) => [path, await read(new URL(path, main))]));
    return parseSkill({ 'SKILL.md': text, ...Object.fromEntries(files) });
  } catch (cause) {
    throw new PagehandError('input', `The skill at ${main} could not be loaded: ${messageOf(cause)}`, { cause });
  }
}

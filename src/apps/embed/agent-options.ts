// Loaded for the first task, with the model layer.
import type { AgentOptions, CustomTool, Skill } from '../../agent/types';
import { messageOf, PagehandError } from '../../utils/errors';
import type { Pagehand } from './pagehand';

/** The paths that a SKILL.md mentions, in the folders that the Agent Skills specification names, and `flows`. */
const SKILL_FILE = /(?<![\w/-])(?:\.\/)?((?:references|scripts|assets|flows)\/[\w./-]*\.\w+)/g;

/** The agent's options for the script tag's. Hooks and custom tools are handed `self`. */
export async function agentOptionsOf(
  self: Pagehand,
  askInPanel: AgentOptions['onAskUser'],
): Promise<Omit<AgentOptions, 'tools'>> {
  const options = self.config;
  const { model, provider, baseURL, apiKey, headers, toolCalling, customTools = {} } = options;
  if (!model) throw new PagehandError('input', 'No model is set. Give Pagehand the options model and baseURL.');
  const skills = await Promise.all(
    (options.skills ?? []).map((skill) => (typeof skill === 'string' ? fetchSkill(skill) : skill)),
  );
  const bound = Object.entries(customTools).map(([name, tool]): [string, CustomTool | null] => [
    name,
    tool && { ...tool, execute: tool.execute?.bind(self) },
  ]);
  return {
    ...options,
    model: typeof model === 'string' ? { model, provider, baseURL, apiKey, headers, toolCalling } : model,
    skills,
    customTools: Object.fromEntries(bound),
    get onAskUser() {
      return self.onAskUser ?? askInPanel;
    },
    onBeforeTask: () => options.onBeforeTask?.(self),
    onBeforeStep: (_, step) => options.onBeforeStep?.(self, step),
    onAfterStep: (_, history) => options.onAfterStep?.(self, history),
    onAfterTask: undefined,
    onDispose: undefined,
  };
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

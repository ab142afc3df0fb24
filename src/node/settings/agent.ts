import type { AgentOptions } from '../../agent/types';
import { readConfig } from './config';
import { chatModel, type ModelFlags } from './model';
import { loadSkills } from './skills';

export interface AgentFlags extends ModelFlags {
  temperature?: number;
  maxSteps?: number;
  contextTokens?: number;
  /** In seconds. */
  stallTimeout?: number;
  skills?: string;
}

/** The agent as the flags, the environment and the config file set it. Throws if none of them names a model. */
export function agentSettings(flags: AgentFlags): Omit<AgentOptions, 'tools'> {
  const { temperature, maxSteps, contextTokens, stallTimeout } = { ...readConfig(), ...flags };
  return {
    model: chatModel(flags),
    temperature,
    maxSteps,
    contextTokens,
    stallTimeoutMs: stallTimeout === undefined ? undefined : stallTimeout * 1000,
    skills: loadSkills(flags.skills),
  };
}

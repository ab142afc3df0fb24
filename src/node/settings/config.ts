import { existsSync } from 'node:fs';
import * as z from 'zod';
import { PagehandError } from '../../utils/errors';
import { homePath } from '../../utils/home';
import { readJsonFile } from './json-file';

const VERSION = 1;

const model = {
  model: z.string().optional(),
  baseURL: z.string().optional(),
  apiKey: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
};
const sites = z.array(z.string());

// Strict, as a misspelt rule must not pass for no rule.
const Config = z.strictObject({
  version: z.literal(VERSION).optional(),
  ...model,
  toolCalling: z.enum(['auto', 'native', 'text']).optional(),
  temperature: z.number().optional(),
  maxSteps: z.int().optional(),
  contextTokens: z.int().optional(),
  stallTimeout: z.number().optional(),
  vision: z.strictObject(model).optional(),
  allowedSites: sites.optional(),
  blockedSites: sites.optional(),
  allowedSchemes: z.array(z.string()).optional(),
  readOnly: z.boolean().optional(),
  secrets: z
    .record(z.string(), z.strictObject({ sites, value: z.string().optional(), env: z.string().optional() }))
    .optional(),
});
export type Config = z.infer<typeof Config>;

export const configPath = (): string => homePath('config.json');

/** The settings in PAGEHAND_HOME/config.json, which need not exist. Pagehand never writes that file. */
export function readConfig(): Config {
  const path = configPath();
  if (!existsSync(path)) return {};
  const stored = readJsonFile(path) as Config | null;
  if (Number(stored?.version) > VERSION) {
    throw new PagehandError(
      'input',
      `${path} is for a newer Pagehand (format ${stored?.version}; this one reads ${VERSION}). Update Pagehand.`,
    );
  }
  const { data, error } = Config.safeParse(stored);
  if (data) return data;
  throw new PagehandError(
    'input',
    `${path} has a mistake:\n${z.prettifyError(error)}\nIts keys are ${Object.keys(Config.shape).join(', ')}.`,
  );
}

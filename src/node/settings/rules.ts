import type { Rules, Secret } from '../../policy/types';
import { PagehandError } from '../../utils/errors';
import { readConfig } from './config';

/** Without a `value`, a secret is in the environment variable `env`, which by default has the secret's name. */
export interface SecretSource {
  sites: string[];
  value?: string | undefined;
  env?: string | undefined;
}

export interface RuleSettings extends Omit<Rules, 'secrets'> {
  secrets?: Record<string, SecretSource> | undefined;
}

function secretOf(name: string, { sites, env = name, value = process.env[env] }: SecretSource): Secret {
  if (value) return { sites, value };
  throw new PagehandError('input', `The secret ${name} has no value. Set the environment variable ${env}.`);
}

/** The given rules over those of the config file. What the file blocks stays blocked. */
export function rulesWith(given: RuleSettings = {}): Rules {
  const file = readConfig();
  const secrets = Object.entries({ ...file.secrets, ...given.secrets });
  return {
    ...given,
    allowedSites: given.allowedSites ?? file.allowedSites,
    blockedSites: [file.blockedSites ?? [], given.blockedSites ?? []].flat(),
    allowedSchemes: given.allowedSchemes ?? file.allowedSchemes,
    readOnly: given.readOnly ?? file.readOnly,
    secrets: Object.fromEntries(secrets.map(([name, source]) => [name, secretOf(name, source)])),
  };
}

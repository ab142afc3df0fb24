import { type Command, InvalidArgumentError } from 'commander';
import type { RuleSettings } from '../../node/settings/rules';

interface RuleFlags {
  allowSite?: string[];
  blockSite?: string[];
  allowScheme?: string[];
  readOnly?: boolean;
  secret?: string[];
}

const list = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.trim().split(/\s*,\s*/)];

/** The flags that make the `rules` of `EngineOptions`. They name secrets, and never hold one. */
export function addRuleFlags(command: Command): Command {
  return command
    .option('--allow-site <sites>', 'open and act on no other sites', list)
    .option('--block-site <sites>', 'never open or act on these sites', list)
    .option('--read-only', 'open, read and scroll, but never click or type')
    .option(
      '--secret <NAME@sites>',
      'let {{secret:NAME}} fill in the environment variable NAME, on those sites only',
      (text, earlier: string[] = []) => [...earlier, text],
    )
    .option('--allow-scheme <schemes>', 'let addresses such as file: be opened', list)
    .hook('preAction', () => {
      const { allowSite, blockSite, allowScheme, readOnly, secret } = command.opts<RuleFlags>();
      const rules: RuleSettings = {
        allowedSites: allowSite,
        blockedSites: blockSite,
        allowedSchemes: allowScheme,
        readOnly,
        secrets: secret && Object.fromEntries(secret.map(bindingOf)),
      };
      if (Object.values(rules).some(Boolean)) command.setOptionValue('rules', rules);
    });
}

// Not in the option's own parser, whose complaint would repeat the argument: it may be the value itself.
function bindingOf(text: string): [string, { sites: string[] }] {
  const [, name, sites] = /^([\w-]+)@(.+)$/.exec(text) ?? [];
  if (name && sites) return [name, { sites: list(sites) }];
  throw new InvalidArgumentError(
    '--secret takes a name and its sites, such as SHOP_PASSWORD@shop.example. The value goes in the environment variable of that name.',
  );
}

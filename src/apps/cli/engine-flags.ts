import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { PagehandError } from '../../utils/errors';
import { homePath } from '../../utils/home';
import { wholeNumber } from './numbers';
import { addRuleFlags } from './rule-flags';
import { addVisionFlags } from './vision-flags';

/** The flags whose values are `EngineOptions`. */
export function addEngineFlags(command: Command): Command {
  return addVisionFlags(addRuleFlags(command))
    .option(
      '--cdp <url>',
      'use the running browser at this http(s):// or ws(s):// endpoint, or your own: chrome, edge, chromium',
    )
    .addOption(headerFlag())
    .addOption(extensionFlag())
    .addOption(new Option('--grid <url>', 'take the browser from this Selenium Grid or chromedriver').conflicts('cdp'))
    .option('--grid-capabilities <json>', 'WebDriver capabilities to ask the Grid for', capabilities)
    .option('--headed', 'show the browser window')
    .addOption(
      new Option('--profile <name>', 'keep logins under this name, or in this folder if it is a path')
        .argParser((name) => (/^[\p{L}\p{N}_-]+$/u.test(name) ? homePath('profiles', name) : resolve(name)))
        .conflicts(['cdp', 'grid']),
    )
    .option('--ignore-https-errors', 'open sites whose certificates are not trusted')
    .option('--grant <permissions>', 'give every site these, such as geolocation,notifications', list)
    .option(
      '--http-auth <user@sites>',
      'answer HTTP logins there with the password in PAGEHAND_HTTP_PASSWORD',
      httpAuth,
    )
    .option(
      '--storage-state <file>',
      "start with the cookies and storage in this file of Playwright's format",
      (file) => resolve(file),
    )
    .option('--har <file>', 'write all requests to this file when the browser closes', (file) => resolve(file))
    .addOption(sourceFlag())
    .option('--files <dir>', 'the folder that uploads may come from (default: the working directory)')
    .option('--downloads <dir>', 'the folder that downloads and large extractions go to')
    .option('--enable <tools>', 'offer opt-in tools: evaluate, dev', list)
    .option('--max-tokens <n>', 'the budget of one reply (default: 3000)', wholeNumber(200));
}

function list(names: string): string[] {
  return names.split(',').flatMap((name) => name.trim() || []);
}

// Commander's own error would print the value, in which a password may have been put.
function httpAuth(text: string): unknown {
  const [, username, sites] = /^([^:]+)@([^@]+)$/.exec(text) ?? [];
  const password = process.env.PAGEHAND_HTTP_PASSWORD;
  if (username && sites && password !== undefined) return { username, password, sites: list(sites) };
  throw new PagehandError(
    'input',
    'Write --http-auth USER@SITES, such as ann@staging.example.com:8443, and put the password in PAGEHAND_HTTP_PASSWORD.',
  );
}

function extensionFlag(): Option {
  return new Option('--extension', 'work in your own Chrome, through the extension (see `pagehand pair`)').conflicts([
    'cdp',
    'grid',
    'headed',
    'profile',
    'ignoreHttpsErrors',
    'grant',
    'httpAuth',
    'storageState',
    'har',
  ]);
}

function sourceFlag(): Option {
  return new Option('--source <source>', "snapshots from the in-page walk or Chrome's accessibility tree").choices([
    'dom',
    'ax',
  ]);
}

/** Each use adds a header. The variable, which keeps a key out of the list of processes, holds one a line. */
function headerFlag(): Option {
  const flag = new Option('--cdp-header <header>', '"Name: value" to send to --cdp or --grid; may be repeated');
  flag.attributeName = () => 'cdpHeaders';
  return flag.env('PAGEHAND_CDP_HEADERS').argParser((text, headers: Record<string, string> = {}) => {
    for (const line of text.split(/\r?\n/).filter(Boolean)) {
      const [, name, value = ''] = /^\s*([\w-]+)\s*:\s*(.*)$/.exec(line) ?? [];
      // Commander's own error would print the key.
      if (!name) throw new PagehandError('input', 'Write a header as "Name: value".');
      headers[name.toLowerCase()] = value.trim();
    }
    return headers;
  });
}

function capabilities(text: string): unknown {
  try {
    if (text.trim().startsWith('{')) return JSON.parse(text);
  } catch {
    // Refused below.
  }
  throw new InvalidArgumentError(`Give a JSON object, such as '{"browserVersion": "stable"}'.`);
}

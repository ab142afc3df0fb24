import { Command } from 'commander';
import { examples } from '../help';

export const installBrowser = new Command('install-browser')
  .description('Install a browser, unless there is one, and print its path')
  .option('--quiet', 'do not print the path')
  .addHelpText('after', examples('install-browser'))
  .action(async ({ quiet }: { quiet?: boolean }) => {
    const path = await (await import('../../../drivers/cdp/find-browser')).installBrowser();
    if (!quiet) console.log(path);
  });

import { Command } from 'commander';
import type { PairFlags } from '../../../node/bridge/pair';
import { wholeNumber } from '../numbers';

export const pair = new Command('pair')
  .description('Pair with the Chrome extension, once, for --extension')
  .option('--port <n>', 'the loopback port of the bridge', wholeNumber(1024, 65535))
  .option('--reset', 'make a new code, which ends the old pairing')
  .option('--no-wait', 'print the code and end')
  .action(async (flags: PairFlags) => {
    process.exitCode = await (await import('../../../node/bridge/pair')).pair(flags);
  });

import { Command } from 'commander';
import type { CommandOptions } from '../../../node/open-engine';
import { addEngineFlags } from '../engine-flags';

export const mcp = addEngineFlags(new Command('mcp'))
  .description('Serve the tools over MCP on standard input and output')

  .action(async (options: CommandOptions) => {
    const [{ openEngine }, { serveMcp }] = await Promise.all([
      import('../../../node/open-engine'),
      import('../../mcp/server'),
    ]);
    const toolbox = await openEngine(options, 'MCP client');
    await serveMcp(toolbox);
    await toolbox.close();
    process.exit();
  });

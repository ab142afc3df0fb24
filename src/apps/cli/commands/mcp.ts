import { Command } from 'commander';
import type { CommandOptions } from '../../../node/open-engine';
import { addEngineFlags } from '../engine-flags';

const FLOW_TOOLS = ['save_flow', 'replay_flow'];

export const mcp = addEngineFlags(new Command('mcp'))
  .description('Serve the tools over MCP on standard input and output')
  .addHelpText('after', `\n--enable also takes ${FLOW_TOOLS.join(' and ')} here.`)
  .action(async (options: CommandOptions) => {
    const [{ openEngine }, { serveMcp }] = await Promise.all([
      import('../../../node/open-engine'),
      import('../../mcp/server'),
    ]);
    // These two stand above the engine, and are loaded only when asked for.
    const flowTools = options.enable?.filter((name) => FLOW_TOOLS.includes(name)) ?? [];
    const enable = options.enable?.filter((name) => !flowTools.includes(name));
    const toolbox = await openEngine({ ...options, enable }, 'MCP client');
    const more = flowTools.length ? await import('../../mcp/flow-tools') : undefined;
    await serveMcp(more ? more.withFlowTools(toolbox, flowTools, options.files) : toolbox);
    await toolbox.close();
    process.exit();
  });

// `npm run demo`: the demo shop with the script tag in it, for a person to try.
import { spawn } from 'node:child_process';
import { Command } from 'commander';
import { addModelFlags } from '../../src/apps/cli/model-flags';
import { chatModel, findChatModel, type ModelFlags } from '../../src/node/settings/model';
import { messageOf } from '../../src/utils/errors';
import { startShopWithPanel } from './with-panel';

const OPENERS: Record<string, string> = { darwin: 'open', win32: 'explorer' };

const command = addModelFlags(new Command('npm run demo --'))
  .description('Serve the demo shop with the panel in it.')
  .option('--no-open', 'only print its address');
const flags = command.parse().opts<ModelFlags & { open: boolean }>();

try {
  const chosen = flags.baseUrl ? chatModel(flags) : findChatModel(flags);
  const { url } = await startShopWithPanel(chosen);
  console.log(`The shop is at ${url}. Press Ctrl+C to end it.`);
  console.log(
    chosen
      ? `The panel uses ${chosen.model} through this server, which keeps the key.`
      : 'No model is set, so the panel knows one scripted task. For any task: npm run demo -- --model provider/name',
  );
  if (flags.open) {
    const opener = spawn(OPENERS[process.platform] ?? 'xdg-open', [url], { stdio: 'ignore', detached: true });
    opener.on('error', () => console.log('Open that address in a browser.')).unref();
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}

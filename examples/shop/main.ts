// `npm start`: a scripted purchase in the demo shop, or with an argument, that task for the user's model.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { openToolbox } from '../../src/node/engine';
import { messageOf } from '../../src/utils/errors';
import { type Shop, startShop } from './shop';
import { tour } from './tour';

async function scripted({ url, orders }: Shop): Promise<number> {
  console.log('These steps are scripted: no model is used. The browser, the tools and their replies are real.');
  const toolbox = openToolbox();
  await tour(toolbox, url, console.log).finally(() => toolbox.close());
  const [order] = orders;
  if (!order) throw new Error('The shop received no order.');
  console.log(`\nThe shop's server recorded order ${order.number}: ${order.lines[0]?.product.name} for ${order.name}.`);
  console.log('To hand the shop to your own model: npm start -- "Buy the cheapest bicycle"');
  return 0;
}

async function delegated({ url }: Shop, args: string[]): Promise<number> {
  const cli = fileURLToPath(new URL('cli.js', import.meta.url));
  const [code] = await once(spawn(process.execPath, [cli, 'run', ...args, '--url', url], { stdio: 'inherit' }), 'exit');
  return code ?? 1;
}

const shop = await startShop();
const args = process.argv.slice(2);
try {
  process.exitCode = await (args.length ? delegated(shop, args) : scripted(shop));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
await shop.close();

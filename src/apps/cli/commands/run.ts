import { Command, InvalidArgumentError } from 'commander';
import { addEngineFlags } from '../engine-flags';
import { examples } from '../help';
import { addModelFlags } from '../model-flags';
import { duration, wholeNumber } from '../numbers';
import type { RunFlags } from '../run/task';

function temperature(text: string): number {
  if (text.trim() && Number(text) >= 0 && Number(text) <= 2) return Number(text);
  throw new InvalidArgumentError('Give a number from 0 to 2.');
}

export const run = new Command('run')
  .description('Have a model do a task in the browser')
  .argument('<task...>', 'what to do')
  .option('--url <url>', 'the page to start on')

  .option('-y, --yes', 'read and act on any site without asking, in a browser that Pagehand did not start')
  .option('--json', 'print {success, data, ending, steps, usage, ms, history}')
  .option('--schema <file>', 'a JSON Schema that the answer must fit')
  .option('--save <file>', 'if the task works, save its steps as a flow to replay');

addModelFlags(run)
  .option('--max-steps <n>', 'the most replies of the model (default: 40)', wholeNumber(1))
  .option('--context-tokens <n>', 'the most tokens in one prompt (default: 60000)', wholeNumber(4000))
  .option('--temperature <n>', "the model's temperature", temperature)
  .option('--stall-timeout <seconds>', 'how long the model may send nothing (default: 90)', duration('seconds', 3600))
  .option('--skills <dir>', 'a folder of skills (default: PAGEHAND_HOME/skills)')
  .addHelpText(
    'after',
    examples(
      'run "Find the opening hours" --url example.com --model ollama/qwen3',
      'run "Sign in as demo" --url shop.example --secret SHOP_PASSWORD@shop.example',
    ),
  );

addEngineFlags(run).action(async (words: string[], flags: RunFlags) => {
  const { runTask } = await import('../run/task');
  process.exitCode = await runTask(words.join(' '), flags);
});

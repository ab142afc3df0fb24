import { estimateTokens } from '../../src/snapshot/tokens';
import type { Toolbox } from '../../src/tools/toolbox';

type Step = [verb: string, name: string, value?: string][];

export const STEPS: Step[] = [
  [['click', 'Red city bicycle']],
  [
    ['select', 'Size', 'Medium'],
    ['click', 'Add to basket'],
  ],
  [['click', 'Go to checkout']],
  [
    ['fill', 'Full name', 'Demo Customer'],
    ['fill', 'Email', 'customer@example.org'],
    ['select', 'Country', 'Estonia'],
    ['check', 'Gift wrap'],
  ],
  [['click', 'Place order']],
];

/** Buys a bicycle through the tools, finding each UID by name in their replies.  */
export async function tour(tools: Toolbox, url: string, print: (text: string) => void): Promise<void> {
  const uids = new Map<string, number>();
  const call = async (tool: string, input: object): Promise<void> => {
    const { text, isError, elements = [] } = await tools.call(tool, input);
    if (isError) throw new Error(text);
    for (const { name, uid } of elements) uids.set(name, uid);
    const html = String(await (await tools.session.tab()).evaluate('document.documentElement.outerHTML'));
    print(`\n→ ${tool} ${JSON.stringify(input)}\n${text}`);
    print(`(about ${estimateTokens(text)} tokens; the page's HTML is about ${estimateTokens(html)})`);
  };
  await call('navigate', { url });
  for (const step of STEPS) {
    await call('act', { actions: step.map(([verb, name, value]) => ({ do: verb, uid: uids.get(name), value })) });
  }
}

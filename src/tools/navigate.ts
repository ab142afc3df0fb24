import * as z from 'zod';
import { report } from '../session/report';
import { settle } from '../session/settle';
import { hasCode } from '../utils/errors';
import { completeAddress } from './address';
import { defineTool, type ToolContext, type ToolResult } from './tool';

export const navigate = defineTool({
  name: 'navigate',
  description: 'Open an address in the current tab and get its snapshot.',
  input: z.object({ url: z.string().max(20_000).describe('An address, or back, forward or reload') }),
  run: ({ url }, context) => open(url, context),
});

/** What `url` means, once it is known to be somewhere that the model may go. */
export async function destination(url: string, { session }: ToolContext): Promise<string> {
  const word = url.trim().toLowerCase();
  if (word === 'back' || word === 'forward' || word === 'reload') return word;
  const address = completeAddress(url, session.seen.get(await session.tab())?.url);
  session.policy.checkAddress(address);
  return address;
}

export async function open(url: string, context: ToolContext): Promise<ToolResult> {
  const { session, signal, budget } = context;
  const to = await destination(url, context);
  const tab = await session.tab();
  const since = Date.now();
  // Leaving the page is an answer to its dialog.
  if (tab.dialog) await tab.answerDialog(false);
  await tab.navigate(to, signal).catch((error) => {
    if (!hasCode(error, 'dialog')) throw error;
  });
  const quiet = await settle(session, { since, top: undefined, signal });
  const lines = await report(session, { quiet, show: 'page', since, budget, signal });
  const stayed = tab.dialog?.type === 'beforeunload';
  return { text: lines.join('\n'), ...(stayed && { isError: true }) };
}

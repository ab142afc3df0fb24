import * as z from 'zod/mini';
import { observe } from '../session/observe';
import type { Reply } from '../session/reply';
import { Work } from '../session/work';
import { hasCode } from '../utils/errors';
import { completeAddress } from './address';
import { query } from './search-page';
import { defineTool, type ToolContext } from './tool';

export const navigate = defineTool({
  name: 'navigate',
  description: 'Open a page and get its snapshot, or only matches of query.',
  input: z.object({
    url: z.string().check(z.maxLength(20_000), z.describe('Or back, forward, reload')),
    query: z.optional(query),
  }),
  navigates: true,
  needsNoPage: true,
  note: (policy) => policy.describeSites(),
  step: ({ url }) => ({ do: 'open', value: url }),
  run: async ({ url, query }, context): Promise<Reply> => ({ ...(await open(url, context)), query }),
});

/** What `url` means, once it is known to be somewhere that the model may go. */
export async function destination(url: string, { session }: ToolContext): Promise<string> {
  const word = url.trim().toLowerCase();
  if (word === 'back' || word === 'forward' || word === 'reload') return word;
  const address = completeAddress(url, session.seen.get(await session.tab())?.url);
  await session.policy.checkAddress(address);
  return address;
}

export async function open(url: string, context: ToolContext): Promise<Reply> {
  const { session, signal } = context;
  const to = await destination(url, context);
  const tab = await session.tab();
  const work = new Work(session);
  // Leaving the page is an answer to its dialog.
  if (tab.dialog) await tab.answerDialog(false);
  await tab.navigate(to, signal).catch((error) => {
    if (!hasCode(error, 'dialog')) throw error;
  });
  await work.settle(signal);
  const reply = { ...(await observe(session, { work, show: 'snapshot', signal })), evidence: work.takeEvidence() };
  const stayed = reply.dialog?.type === 'beforeunload';
  return stayed ? { ...reply, failure: { code: 'dialog', message: 'The page asks before it is left.' } } : reply;
}

import * as z from 'zod/mini';
import { originOf } from '../policy/sites';
import { observe } from '../session/observe';
import type { Reply } from '../session/reply';
import type { Session } from '../session/session';
import { escapeText, shorten, squeeze } from '../snapshot/format';
import { PagehandError } from '../utils/errors';
import { destination, open } from './navigate';
import { defineTool } from './tool';

export const tabs = defineTool({
  name: 'tabs',
  description: 'List, open, select or close tabs.',
  input: z.object({
    do: z.enum(['list', 'new', 'select', 'close']),
    id: z.optional(z.int()),
    url: z.optional(z.string()),
  }),
  navigates: true,
  needsNoPage: true,
  needsBrowser: true,
  async step({ do: verb, id, url }, { session }) {
    if (verb === 'list') return undefined;
    // A tab's id differs from run to run, so a flow names a tab by its place in the list, from 1.
    const place = id === undefined ? undefined : (await session.browser.tabs()).findIndex((tab) => tab.id === id) + 1;
    return { do: `${verb}_tab`, value: verb === 'new' ? url : place?.toString() };
  },
  async run({ do: verb, id, url }, context): Promise<Reply> {
    const { session, signal } = context;
    const { browser } = session;
    if (verb === 'list') return list(session);
    if (verb === 'new') {
      const to = url && (await destination(url, context));
      const message = `Opened tab ${(await browser.openTab()).id}.`;
      return { ...(to && (await open(to, context))), message };
    }
    if (verb === 'close') {
      if (session.policy.readOnly) throw new PagehandError('forbidden', 'No tab is closed in read-only mode.');
      const closing = id ?? (await session.tab()).id;
      await browser.closeTab(closing);
      return { ...(await list(session)), message: `Closed tab ${closing}.` };
    }
    if (id === undefined) throw new PagehandError('input', 'select needs the tab\'s "id". List the tabs to see them.');
    await browser.selectTab(id);
    const reply = await observe(session, { show: 'snapshot', signal });
    return { ...reply, message: `Selected tab ${id}.` };
  },
});

async function list({ browser, policy, mask }: Session): Promise<Reply> {
  const tabs = (await browser.tabs()).map(({ id, current, title, url }) =>
    policy.mayRead(url)
      ? { id, current, title: mask(title), url: mask(url) }
      : { id, current, title: policy.allowsSite(url) ? `a page of ${originOf(url)}` : 'off limits', url: '' },
  );
  const lines = tabs.map(({ id, current, title, url }) => {
    const page = `${shorten(squeeze(title), 80)} ${title === url ? '' : shorten(url, 160)}`;
    return escapeText(`${id}${current ? ' (current)' : ''}: ${page}`.trim());
  });
  const ending = (omitted: number): string => (omitted ? `${omitted} more tabs have higher ids.` : '');
  return { tabs, view: { kind: 'list', name: 'tabs', lines, ending } };
}

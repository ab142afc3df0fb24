import * as z from 'zod';
import { report } from '../session/report';
import { escapeText, fence, shorten, squeeze } from '../snapshot/format';
import { countFitting } from '../snapshot/tokens';
import { PagehandError } from '../utils/errors';
import { destination, open } from './navigate';
import { defineTool, type ToolContext } from './tool';

export const tabs = defineTool({
  name: 'tabs',
  description: 'List, open, select or close tabs.',
  input: z.object({
    do: z.enum(['list', 'new', 'select', 'close']),
    id: z.int().optional(),
    url: z.string().optional(),
  }),
  async run({ do: verb, id, url }, context) {
    const { session, budget, signal } = context;
    const { browser } = session;
    if (verb === 'list') return list(context);
    if (verb === 'new') {
      const to = url && (await destination(url, context));
      const opened = `Opened tab ${(await browser.openTab()).id}.`;
      if (!to) return opened;
      const result = await open(to, context);
      return { ...result, text: `${opened}\n${result.text}` };
    }
    if (verb === 'close') {
      if (session.options.rules?.readOnly) throw new PagehandError('forbidden', 'No tab is closed in read-only mode.');
      const closing = id ?? (await session.tab()).id;
      await browser.closeTab(closing);
      return `Closed tab ${closing}.\n${await list(context)}`;
    }
    if (id === undefined)
      throw new PagehandError('input', 'select needs the tab\'s "id". Call tabs with "list" to see them.');
    await browser.selectTab(id);
    const page = await report(session, { quiet: true, show: 'page', since: Date.now(), budget, signal });
    return [`Selected tab ${id}.`, ...page].join('\n');
  },
});

async function list({ session, budget }: ToolContext): Promise<string> {
  const lines = (await session.browser.tabs()).map(({ id, current, title, url }) => {
    const page = `${shorten(squeeze(title), 80)} ${title === url ? '' : shorten(url, 160)}`;
    return escapeText(
      `${id}${current ? ' (current)' : ''}: ${session.policy.allowsSite(url) ? page : 'off limits'}`.trim(),
    );
  });
  const count = countFitting(lines, budget - 40);
  const rest = count < lines.length ? `\n${lines.length - count} more tabs have higher ids.` : '';
  return fence('tabs', lines.slice(0, count)) + rest;
}

import * as z from 'zod';
import { Capture } from '../session/capture';
import { remember } from '../session/report';
import { GAP } from '../snapshot/budget';
import { shortenLine } from '../snapshot/excerpt';
import { fence, quote } from '../snapshot/format';
import { excerpt, formatPassage, search } from '../snapshot/search';
import { countFitting } from '../snapshot/tokens';
import { defineTool } from './tool';

const MOST_MATCHES = 100;
/** With more matches than this, their neighbours would cost more than they tell. */
const MOST_WITH_CONTEXT = 8;

export const searchPage = defineTool({
  name: 'search_page',
  description:
    'Find text or controls anywhere on the page. Cheaper than a snapshot. Matched text gets a UID to act on.',
  input: z.object({ query: z.string().trim().min(1).max(2000).describe('Text, a glob or /regex/') }),
  readOnly: true,
  async run({ query }, { session, budget }) {
    const capture = await Capture.take(session);
    const { lines, headings, top } = capture;
    if (session.seen.get(top.tab)?.top !== top) remember(session, capture);
    const unread = capture.cuts.size ? ` Not all was searched: ${[...capture.cuts].join('; ')}.` : '';
    const all = search(lines, query);
    if (!all.length)
      return `No match for ${quote(query)} in ${lines.length} lines. Try fewer words, or a glob such as "pay*card".${unread}`;

    const matches = all
      .slice(0, MOST_MATCHES)
      .map((match) => ({ line: match.line, pieces: excerpt(lines[match.line] as string, match) }));
    const passages = matches.flatMap(({ pieces }) => pieces.filter((piece) => typeof piece !== 'string'));
    const uids = await capture.pin(passages, (frame, local, next) => frame.call('pinPassages', local, next));
    const matched = new Set(matches.map(({ line }) => line));
    let last = -1;
    const blocks = matches.map(({ line, pieces }) => {
      const heading = headings.findLast((each) => each.line < line)?.line ?? -1;
      const around = all.length > MOST_WITH_CONTEXT ? [line] : [heading, line - 1, line, line + 1];
      const block: string[] = [];
      for (const index of around) {
        if (index <= last || index >= lines.length || (index !== line && matched.has(index))) continue;
        if (last >= 0 && index > last + 1 && around.length > 1 && last !== heading) block.push(GAP);
        const marked = pieces.map((piece) =>
          typeof piece === 'string' ? piece : formatPassage(piece, uids.get(piece)),
        );
        block.push(index === line ? marked.join('') : shortenLine(lines[index] as string, 100));
        last = index;
      }
      return block.join('\n');
    });
    const count = Math.max(1, countFitting(blocks, budget - 50));
    const rest =
      count < all.length
        ? `\nThese are the first ${count} of ${all.length} matching lines. Narrow the query for the rest.`
        : '';
    return fence('matches', blocks.slice(0, count)) + rest + unread;
  },
});

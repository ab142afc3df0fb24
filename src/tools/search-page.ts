import * as z from 'zod/mini';
import { findClosed, findMatches } from '../session/matches';
import { quote } from '../snapshot/format';
import { defineTool } from './tool';

export const searchPage = defineTool({
  name: 'search_page',
  description:
    'Find text or controls anywhere on the page. Cheaper than a snapshot. Matched text gets a UID to act on.',
  input: z.object({
    query: z.string().check(z.trim(), z.minLength(1), z.maxLength(2000), z.describe('Text, a glob or /regex/')),
  }),
  readOnly: true,
  async run({ query }, { session }) {
    const { capture, blocks, total } = await findMatches(session, query);
    const { top, lines, cuts } = capture;
    if (session.seen.get(top.tab)?.top !== top) session.remember(capture);
    const unread = cuts.size ? ` Not all was searched: ${[...cuts].join('; ')}.` : '';
    if (!total) {
      const closed = await findClosed(session, query);
      if (closed.places.length) {
        return {
          message: `No match for ${quote(session.mask(query))} is shown now. Open what holds it, or call take_snapshot with "hidden": true.`,
          view: {
            kind: 'list',
            name: 'matches',
            lines: closed.places.map((place) => `(A match is ${place}.)`),
            capture: closed.capture,
          },
        };
      }
      const advice = 'Try fewer words, or a glob such as "pay*card".';
      return { message: `No match for ${quote(session.mask(query))} in ${lines.length} lines. ${advice}${unread}` };
    }
    const ending = (omitted: number): string => {
      const count = blocks.length - omitted;
      const rest = `These are the first ${count} of ${total} matching lines. Narrow the query for the rest.`;
      return `${count < total ? rest : ''}${unread}`.trim();
    };
    return { view: { kind: 'list', name: 'matches', lines: blocks, ending, capture } };
  },
});

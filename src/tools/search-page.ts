import * as z from 'zod/mini';
import { Capture } from '../session/capture';
import { describeUnread, findClosed, listMatches } from '../session/matches';
import type { Reply } from '../session/reply';
import { quote } from '../snapshot/format';
import { defineTool } from './tool';

export const query = z.string().check(z.trim(), z.minLength(1), z.maxLength(2000));

export const searchPage = defineTool({
  name: 'search_page',
  description: 'Find text or controls anywhere. Cheaper than a snapshot. Matches get UIDs.',
  input: z.object({ query: query.check(z.describe('Text, a glob or /regex/')) }),
  readOnly: true,
  async run({ query }, { session }): Promise<Reply> {
    const capture = await Capture.take(session, { unseen: true });
    const view = await listMatches(session, capture, query);
    if (session.seen.get(capture.top.tab)?.top !== capture.top) session.remember(capture);
    if (view) return { view };
    const closed = await findClosed(session, query);
    if (closed.places.length) {
      return {
        message: `No match for ${quote(session.mask(query))} is shown now. Open what holds it, or take a snapshot with the option "hidden".`,
        view: {
          kind: 'list',
          name: 'matches',
          lines: closed.places.map((place) => `(A match is ${place}.)`),
          capture: closed.capture,
        },
      };
    }
    const advice = `Try fewer words, or a glob such as "pay*card".${describeUnread(capture)}`;
    return { message: `No match for ${quote(session.mask(query))} in ${capture.lines.length} lines. ${advice}` };
  },
});

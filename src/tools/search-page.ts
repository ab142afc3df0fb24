import * as z from 'zod/mini';
import { Capture } from '../session/capture';
import { findClosed, findMatches } from '../session/matches';
import type { Listing, Reply } from '../session/reply';
import type { Session } from '../session/session';
import { quote } from '../snapshot/format';
import { defineTool } from './tool';

export const query = z.string().check(z.trim(), z.minLength(1), z.maxLength(2000));

export const searchPage = defineTool({
  name: 'search_page',
  description:
    'Find text or controls anywhere on the page. Cheaper than a snapshot. Matched text gets a UID to act on.',
  input: z.object({ query: query.check(z.describe('Text, a glob or /regex/')) }),
  readOnly: true,
  async run({ query }, { session }): Promise<Reply> {
    const capture = await Capture.take(session);
    const view = await listMatches(session, capture, query);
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
    const advice = `Try fewer words, or a glob such as "pay*card".${unread(capture)}`;
    return { message: `No match for ${quote(session.mask(query))} in ${capture.lines.length} lines. ${advice}` };
  },
});

const unread = ({ cuts }: Capture): string => (cuts.size ? ` Not all was searched: ${[...cuts].join('; ')}.` : '');

/** Undefined if there are none. */
export async function listMatches(session: Session, capture: Capture, query: string): Promise<Listing | undefined> {
  const { blocks, total } = await findMatches(session, query, capture);
  if (session.seen.get(capture.top.tab)?.top !== capture.top) session.remember(capture);
  if (!total) return undefined;
  const ending = (omitted: number): string => {
    const count = blocks.length - omitted;
    const rest = `These are the first ${count} of ${total} matching lines. Narrow the query for the rest.`;
    return `${count < total ? rest : ''}${unread(capture)}`.trim();
  };
  return { kind: 'list', name: 'matches', lines: blocks, ending, capture };
}

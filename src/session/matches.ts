import { GAP } from '../snapshot/budget';
import { shortenLine } from '../snapshot/excerpt';
import { excerpt, formatPassage, searchOrMatch } from '../snapshot/search';
import { Capture } from './capture';
import type { Session } from './session';

const MOST_MATCHES = 100;
/** With more matches than this, their neighbours would cost more than they tell. */
const MOST_WITH_CONTEXT = 8;

export interface Matches {
  capture: Capture;
  /** Each of the first matching lines, with a little context. A match in plain text has a UID. */
  blocks: string[];
  total: number;
}

export async function findMatches(session: Session, query: string): Promise<Matches> {
  const capture = await Capture.take(session);
  const { lines, headings } = capture;
  const all = await searchOrMatch(lines, query);
  const matches = all
    .slice(0, MOST_MATCHES)
    .map((match) => ({ line: match.line, pieces: excerpt(lines[match.line] as string, match) }));
  const passages = matches.flatMap(({ pieces }) => pieces.filter((piece) => typeof piece !== 'string'));
  const uids = await capture.pin(passages, (frame, local) => frame.call('pinPassages', local));
  const matched = new Set(matches.map(({ line }) => line));
  let last = -1;
  const blocks = matches.map(({ line, pieces }) => {
    const heading = headings.findLast((each) => each.line < line)?.line ?? -1;
    const around = all.length > MOST_WITH_CONTEXT ? [line] : [heading, line - 1, line, line + 1];
    const block: string[] = [];
    for (const index of around) {
      if (index <= last || index >= lines.length || (index !== line && matched.has(index))) continue;
      if (last >= 0 && index > last + 1 && around.length > 1 && last !== heading) block.push(GAP);
      const marked = pieces.map((piece) => (typeof piece === 'string' ? piece : formatPassage(piece, uids.get(piece))));
      block.push(index === line ? marked.join('') : shortenLine(lines[index] as string, 100));
      last = index;
    }
    return block.join('\n');
  });
  return { capture, blocks, total: all.length };
}

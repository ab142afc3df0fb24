import { GAP } from '../snapshot/budget';
import { shortenLine } from '../snapshot/excerpt';
import { formatName, parseElements, type SnapshotElement, uidsIn } from '../snapshot/format';
import { excerpt, formatPassage, searchOrMatch } from '../snapshot/search';
import { Capture } from './capture';
import type { Listing } from './reply';
import type { Session } from './session';

const MOST_MATCHES = 100;
/** With more matches than this, their neighbours would cost more than they tell. */
const MOST_WITH_CONTEXT = 8;
const WARNING_ROLE = /^(alert|alertdialog|dialog)$/;
const WARNING_STATE = /^(invalid|red-border)$/;
const MOST_WARNINGS = 4;
const LONGEST_WARNING = 300;

export interface Matches {
  /** Each of the first matching lines, with a little context. A match in plain text has a UID. */
  blocks: string[];
  total: number;
}

export async function findMatches(session: Session, query: string, taken?: Capture): Promise<Matches> {
  const capture = taken ?? (await Capture.take(session));
  const { lines, headings } = capture;
  const all = await searchOrMatch(lines, query);
  const matches = all
    .slice(0, MOST_MATCHES)
    .map((match) => ({ line: match.line, pieces: excerpt(lines[match.line] as string, match) }));
  const passages = matches.flatMap(({ pieces }) => pieces.filter((piece) => typeof piece !== 'string'));
  const uids = await capture.pin(passages, (frame, local) => frame.call('pinPassages', local));
  const closed = await closedSections(session, capture, matches);
  const matched = new Set(matches.map(({ line }) => line));
  let last = -1;
  const blocks = matches.map(({ line, pieces }) => {
    const heading = headings.findLast((each) => each.line < line)?.line ?? -1;
    const around = all.length > MOST_WITH_CONTEXT ? [line] : [heading, line - 1, line, line + 1];
    const own = uidsIn(lines[line] as string);
    const marked = pieces.map((piece) => {
      if (typeof piece === 'string') return piece;
      const uid = uids.get(piece);
      // A select's options have no UID but the select's.
      return formatPassage(piece, uid && !own.includes(uid) ? uid : undefined);
    });
    const block: string[] = [];
    for (const index of around) {
      if (index <= last || index >= lines.length || (index !== line && matched.has(index))) continue;
      if (last >= 0 && index > last + 1 && around.length > 1 && last !== heading) block.push(GAP);
      block.push(index === line ? marked.join('') : shortenLine(lines[index] as string, 100));
      if (index === line && closed.has(line)) block.push(`(That match is ${closed.get(line)}.)`);
      last = index;
    }
    return block.join('\n');
  });
  return { blocks, total: all.length };
}

/** Undefined if there are none. */
export async function listMatches(session: Session, capture: Capture, query: string): Promise<Listing | undefined> {
  const { blocks, total } = await findMatches(session, query, capture);
  if (!total) return undefined;
  const ending = (omitted: number): string => {
    const count = blocks.length - omitted;
    const rest = `These are the first ${count} of ${total} matching lines. Narrow the query for the rest.`;
    return `${count < total ? rest : ''}${describeUnread(capture)}`.trim();
  };
  return { kind: 'list', name: 'matches', lines: blocks, ending, capture };
}

/** Adds what a page says is wrong or puts in the way, which whoever asks only for matches would otherwise miss. */
export function withWarnings(matches: Listing, { lines }: Capture): Listing {
  const warnings = lines.flatMap((line, index) => {
    const element = parseElements(line).find(isWarning);
    if (!element) return [];
    // A region's mark may stand alone above its text.
    const text = WARNING_ROLE.test(element.role) && line.endsWith(']') ? lines[index + 1] : undefined;
    return [line, text].flatMap((each) => (each ? shortenLine(each, LONGEST_WARNING) : [])).join('\n');
  });
  if (!warnings.length) return matches;
  const more = warnings.length > MOST_WARNINGS ? [`(and ${warnings.length - MOST_WARNINGS} more like these)`] : [];
  const first = [...warnings.slice(0, MOST_WARNINGS), ...more, GAP].join('\n');
  return { ...matches, lines: [first, ...matches.lines] };
}

function isWarning({ role, states }: SnapshotElement): boolean {
  return WARNING_ROLE.test(role) || states.some((state) => WARNING_STATE.test(state));
}

export function describeUnread({ cuts }: Capture): string {
  return cuts.size ? ` Not all was searched: ${[...cuts].join('; ')}.` : '';
}

/** For a query that matches nothing shown: the closed sections that hold it. Their text stays unsaid, as it is not rendered. */
export async function findClosed(session: Session, query: string): Promise<{ capture: Capture; places: string[] }> {
  const capture = await Capture.take(session, { hidden: true });
  const closed = await closedSections(session, capture, await searchOrMatch(capture.lines, query));
  return { capture, places: [...new Set(closed.values())] };
}

/** By line, the closed section that it is in. */
async function closedSections(
  session: Session,
  capture: Capture,
  matches: { line: number }[],
): Promise<Map<number, string>> {
  const places = new Map<number, string>();
  const found = matches.slice(0, MOST_WITH_CONTEXT * 2).map(({ line }) => ({ at: line, ...capture.origin(line) }));
  for (const frame of new Set(found.map((each) => each.frame))) {
    const own = found.filter((each) => each.frame === frame);
    const sections = await frame.call(
      'closedSections',
      own.map(({ line }) => line),
    );
    for (const [index, { at }] of own.entries()) {
      const section = sections[index];
      const uid = section?.opener && session.uids.uidOf(frame, section.opener);
      const line = uid ? capture.lines.find((each) => uidsIn(each).includes(uid)) : undefined;
      const opener = parseElements(line ?? '').find((element) => element.uid === uid);
      if (section) places.set(at, `in a closed section${opener ? `, which ${formatName(opener)} opens` : ''}`);
    }
  }
  return places;
}

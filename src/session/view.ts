// Fits the page's text into a budget.
import { joinRows, pickOutline, pickRows, type Row, readOn, toRows } from '../snapshot/budget';
import { condense } from '../snapshot/condense';
import { changedLines } from '../snapshot/diff';
import { shortenLine } from '../snapshot/excerpt';
import { formatElement, parseLine, plainText, shorten, squeeze } from '../snapshot/format';
import { countFitting, estimateTokens } from '../snapshot/tokens';
import { PagehandError } from '../utils/errors';
import type { Capture } from './capture';
import { listMatches, withWarnings } from './matches';
import type { Continuation, Listing, PageText, View } from './reply';
import { restyledLines } from './restyles';
import type { Session } from './session';

type ViewOf<Kind> = Extract<View, { kind: Kind }>;

const LONGEST_CHANGED_LINE = 1500;
const OUTLINE_SHARE = 0.09;
const OUTLINE_ENTRY = 13;
/** For the fence and the line that says how to go on. */
const OVERHEAD = 40;

export async function fitView(session: Session, view: View, budget: number, query?: string): Promise<PageText> {
  if (view.kind === 'list') return fitListing(session, view, budget);
  if (view.kind === 'part') return fitPart(session, view, budget);
  const changes = view.kind === 'changes' && (await fitChanges(session, view, budget));
  if (changes) return changes;
  if (query) return fitMatches(session, view.capture, budget, query);
  return fitSnapshot(session, view.capture, budget, view.kind === 'snapshot' ? view.again : {});
}

/** With no match it may not be the page that was expected, but a login or an error, so it is shown. */
async function fitMatches(session: Session, capture: Capture, budget: number, query: string): Promise<PageText> {
  session.remember(capture);
  const matches = await listMatches(session, capture, query);
  if (matches) return fitListing(session, { ...withWarnings(matches, capture), url: capture.url }, budget);
  const page = await fitSnapshot(session, capture, budget);
  return { ...page, omitted: `The query has no match. ${page.omitted ?? ''}`.trim() };
}

function fitListing(session: Session, { name, url, lines, keepsEnd, ending }: Listing, budget: number): PageText {
  const all = lines.map(session.mask);
  const count = Math.min(all.length, countFitting(keepsEnd ? all.toReversed() : all, budget - OVERHEAD) || 1);
  return {
    kind: name,
    url: url && session.mask(url),
    lines: keepsEnd ? all.slice(all.length - count) : all.slice(0, count),
    omitted: ending?.(all.length - count),
  };
}

/** Undefined where the page is better read anew. */
async function fitChanges(
  session: Session,
  { capture, scrolled }: ViewOf<'changes'>,
  budget: number,
): Promise<PageText | undefined> {
  const { top, url, lines } = capture;
  const seen = session.seen.get(top.tab);
  const changes =
    seen?.top !== top || (scrolled && !fits(lines, budget))
      ? undefined
      : changedLines([...seen.tools, ...seen.lines], [...capture.tools, ...lines]);
  const moved = seen?.url !== url;
  // An application that swaps most of the page under a new address has navigated.
  if (!changes || (moved && changes.length > Math.max(lines.length / 2, 5))) return undefined;
  session.remember(capture);
  if (!changes.length) changes.push(...(await restyledLines(session, capture)));
  const short = changes.map((line) => shortenLine(condense(line), LONGEST_CHANGED_LINE));
  const count = countFitting(short, budget - 60);
  const omitted =
    count < short.length ? `${short.length - count} more lines changed. Take a snapshot to read them.` : undefined;
  return { kind: 'changes', url, moved, lines: short.slice(0, count), omitted };
}

/** A snapshot's heading, and what is left of the budget beside it. */
function begin(session: Session, capture: Capture, kind: 'snapshot' | 'part', budget: number) {
  const { title, url, cuts } = capture;
  if (kind === 'snapshot' || !session.snapshots) session.snapshots++;
  const omitted = cuts.size ? `Not all was read: ${[...cuts].join('; ')}.` : undefined;
  const room = budget - estimateTokens(`title="${title.slice(0, 120)}" url="${url.slice(0, 300)}" snapshot="s1"`);
  return { head: { kind, title, url, snapshotId: `s${session.snapshots}`, omitted }, room };
}

function linesWithin({ lines }: Capture, budget: number): string[] {
  return budget === Number.POSITIVE_INFINITY ? lines : lines.map(condense);
}

function fits(lines: readonly string[], budget: number): boolean {
  return budget === Number.POSITIVE_INFINITY || countFitting(lines, budget - OVERHEAD) === lines.length;
}

/** The whole page if it fits; else what is on screen, what follows, and an outline. */
async function fitSnapshot(
  session: Session,
  capture: Capture,
  budget: number,
  again: Continuation = {},
): Promise<PageText> {
  const { top } = capture;
  const lines = linesWithin(capture, budget);
  const tools = capture.tools.slice(0, countFitting(capture.tools, budget / 4));
  const { head, room } = begin(session, capture, 'snapshot', budget - estimateTokens(tools.join('\n')));
  // Changes are reported against a plain, whole reading.
  if (capture === session.latest) session.remember(capture);
  session.reading = undefined;
  if (fits(lines, room)) return { ...head, lines: tools.length ? [...tools, ...lines] : lines };

  const rows = toRows(lines, capture.runOn);
  const outlineRoom = room * OUTLINE_SHARE;
  const { shown, start, next } = pickRows(rows, await capture.linesOnScreen(), room - OVERHEAD - outlineRoom);
  const shownLines = new Set(shown.map((index) => (rows[index] as Row).line));
  const entries = await outline(capture, shownLines, Math.floor(outlineRoom / OUTLINE_ENTRY));
  const kept = entries.slice(0, countFitting(entries, outlineRoom * 1.2));
  const from = next < rows.length ? next : 0;
  session.reading = { top, start, next: from, text: rows[from]?.text ?? '' };
  const rest = kept.length
    ? [`Not shown, of ${capture.skimmed ? 'over ' : ''}${lines.length} lines (open by uid): ${kept.join(' ')}`]
    : [];
  const more = shown.length < rows.length ? { from: from + 1, ...again } : undefined;
  return { ...head, lines: [...tools, ...joinRows(rows, shown), ...rest], more };
}

/** Headings of what is not shown, or where there are none, its first words at even steps. */
async function outline(capture: Capture, shown: ReadonlySet<number>, count: number): Promise<string[]> {
  const { lines } = capture;
  const words = (line: number): string => shorten(squeeze(plainText(lines[line] ?? '').replace(/^(\* )?#* ?/, '')), 36);
  const headings = pickOutline(
    capture.headings.filter(({ line }) => !shown.has(line)),
    count,
  );
  if (headings.length >= Math.min(3, count)) {
    const items = headings.map(({ line }) => ({ line, name: words(line) }));
    const uids = await capture.pin(items, (frame, local) => frame.call('pinHeadings', local));
    return items.flatMap((item) => entry(uids.get(item), 'heading', item.name));
  }
  const unseen = lines.flatMap((text, line) => (shown.has(line) || text.length < 8 ? [] : { line, level: 1 }));
  const items = pickOutline(unseen, Math.min(count, 6)).flatMap(({ line }) => {
    const text = parseLine((lines[line] as string).slice(0, 300)).flatMap(
      (segment) => segment.text.match(/[\p{L}\d][^|]{0,20}/u) ?? [],
    )[0];
    return text ? { line, text, nth: 0 } : [];
  });
  const uids = await capture.pin(items, (frame, local) => frame.call('pinPassages', local));
  return items.flatMap((item) => entry(uids.get(item), 'text', words(item.line)));
}

function entry(uid: number | undefined, role: string, name: string): string[] {
  return uid ? [formatElement({ uid, role, states: [], name })] : [];
}

function fitPart(session: Session, { capture, from, span, again }: ViewOf<'part'>, budget: number): PageText {
  const rows = toRows(span ? capture.lines : linesWithin(capture, budget), capture.runOn);
  const rowOf = (line: number): number => {
    const index = rows.findIndex((row) => row.line >= line);
    return index < 0 ? rows.length : index;
  };
  const reading = session.reading?.top === capture.top ? session.reading : undefined;
  let start = from === undefined ? rowOf(span?.[0] ?? 0) : from - 1;
  if (from !== undefined && start > 0 && reading?.next === start) {
    start = findAgain(rows, start, reading.text);
    if (reading.start && reading.start <= reading.next)
      reading.start = Math.max(0, reading.start + start - reading.next);
  }
  if (start >= Math.max(rows.length, 1)) {
    throw new PagehandError(
      'input',
      `"from" is ${from}, but the page ends at ${rows.length}. Take a snapshot without it.`,
    );
  }
  const wrapAt = span ? 0 : (reading?.start ?? 0);
  const end = span ? rowOf(span[1]) : start < wrapAt ? wrapAt : rows.length;
  const { head, room } = begin(session, capture, 'part', budget);
  const shown = readOn(rows, start, end, room - OVERHEAD);
  const after = start + shown.length;
  const next = after < end ? after : wrapAt && start >= wrapAt ? 0 : undefined;
  session.reading = {
    top: capture.top,
    start: reading?.start ?? 0,
    next: next ?? -1,
    text: rows[next ?? 0]?.text ?? '',
  };
  return { ...head, lines: joinRows(rows, shown), more: next === undefined ? undefined : { from: next + 1, ...again } };
}

/** The row nearest to `index` that has this text. */
function findAgain(rows: readonly Row[], index: number, text: string): number {
  for (let distance = 0; distance < Math.max(index, rows.length); distance++) {
    for (const candidate of [index - distance, index + distance]) if (rows[candidate]?.text === text) return candidate;
  }
  return index;
}

// Fits a capture into a budget, as the reply of take_snapshot, navigate and act.

import { joinRows, pickOutline, pickRows, type Row, readOn, toRows } from '../snapshot/budget';
import { attribute, fence, formatElement, parseLine, plainText, shorten, squeeze } from '../snapshot/format';
import type { Span } from '../snapshot/lines';
import { countFitting, estimateTokens } from '../snapshot/tokens';
import { PagehandError } from '../utils/errors';
import type { Capture } from './capture';
import type { Session } from './session';

const OUTLINE_SHARE = 0.09;
const OUTLINE_ENTRY = 13;
/** For the fence and the line that says how to go on. */
const OVERHEAD = 40;

function headOf(session: Session, { title, url }: Capture, part: boolean): string {
  if (!part || !session.snapshots) session.snapshots++;
  return `${attribute('title', title, 120)} ${attribute('url', url, 300)} snapshot="s${session.snapshots}"${part ? ' part' : ''}`;
}

function ending({ cuts }: Capture, more?: object): string {
  const limits = cuts.size ? `\nNot all was read: ${[...cuts].join('; ')}.` : '';
  return limits + (more ? `\nMore: take_snapshot ${JSON.stringify(more).replace(/[:,]/g, '$& ')}` : '');
}

export function fits(lines: readonly string[], budget: number): boolean {
  return countFitting(lines, budget - OVERHEAD) === lines.length;
}

/** The whole page if it fits; else what is on screen, what follows, and an outline. `again` repeats the call's options. */
export async function pageView(
  session: Session,
  capture: Capture,
  budget: number,
  again: object = {},
): Promise<string> {
  const { lines, top } = capture;
  const head = headOf(session, capture, false);
  const room = budget - estimateTokens(head);
  // A recorder reads the whole page between a model's calls, which must not lose the model's place.
  if (budget === Number.POSITIVE_INFINITY) return fence(head, lines) + ending(capture);
  session.reading = undefined;
  if (fits(lines, room)) return fence(head, lines) + ending(capture);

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
  return fence(head, [...joinRows(rows, shown), ...rest]) + ending(capture, more);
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
    const uids = await capture.pin(items, (frame, local, next) => frame.call('pinHeadings', local, next));
    return items.flatMap((item) => entry(uids.get(item), 'heading', item.name));
  }
  const unseen = lines.flatMap((text, line) => (shown.has(line) || text.length < 8 ? [] : { line, level: 1 }));
  const items = pickOutline(unseen, Math.min(count, 6)).flatMap(({ line }) => {
    const text = parseLine((lines[line] as string).slice(0, 300)).flatMap(
      (segment) => segment.text.match(/[\p{L}\d][^|]{0,20}/u) ?? [],
    )[0];
    return text ? { line, text, nth: 0 } : [];
  });
  const uids = await capture.pin(items, (frame, local, next) => frame.call('pinPassages', local, next));
  return items.flatMap((item) => entry(uids.get(item), 'text', words(item.line)));
}

function entry(uid: number | null | undefined, role: string, name: string): string[] {
  return uid ? [formatElement({ uid, role, states: [], name })] : [];
}

/** Lines from row `from` (counted from 1), within `span` if there is one. */
export function partView(
  session: Session,
  capture: Capture,
  budget: number,
  from: number | undefined,
  span: Span | undefined,
  again: object,
): string {
  const rows = toRows(capture.lines, capture.runOn);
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
      `"from" is ${from}, but the page ends at ${rows.length}. Call take_snapshot without it.`,
    );
  }
  const wrapAt = span ? 0 : (reading?.start ?? 0);
  const end = span ? rowOf(span[1]) : start < wrapAt ? wrapAt : rows.length;
  const head = headOf(session, capture, true);
  const shown = readOn(rows, start, end, budget - estimateTokens(head) - OVERHEAD);
  const after = start + shown.length;
  const next = after < end ? after : wrapAt && start >= wrapAt ? 0 : undefined;
  session.reading = {
    top: capture.top,
    start: reading?.start ?? 0,
    next: next ?? -1,
    text: rows[next ?? 0]?.text ?? '',
  };
  return (
    fence(head, joinRows(rows, shown)) + ending(capture, next === undefined ? undefined : { from: next + 1, ...again })
  );
}

/** The row nearest to `index` that has this text. */
function findAgain(rows: readonly Row[], index: number, text: string): number {
  for (let distance = 0; distance < Math.max(index, rows.length); distance++) {
    for (const candidate of [index - distance, index + distance]) if (rows[candidate]?.text === text) return candidate;
  }
  return index;
}

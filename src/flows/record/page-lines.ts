// A person does not wait for a reading, so the one that their own document made at the input is put into the last whole one.
import type { Frame } from '../../drivers/types';
import type { Reading, TextTarget } from '../../page/record/reports';
import type { Capture } from '../../session/capture';
import type { Session } from '../../session/session';
import type { PageLines, StepEvent } from '../../session/steps';
import { parseElements } from '../../snapshot/format';
import { excerpt, formatPassage, search } from '../../snapshot/search';

export type PassageTarget = Extract<StepEvent, { type: 'start' }>['passages'][number];

/** Beyond any UID that a page has. */
let nextPassage = 1e12;

const isInside = (frame: Frame | undefined, outer: Frame): boolean =>
  frame !== undefined && (frame === outer || isInside(frame.owner?.frame, outer));

export function pageWith(session: Session, capture: Capture | undefined, frame: Frame, reading: Reading): PageLines {
  const known = capture && isInside(frame, capture.top) ? capture : undefined;
  const all = known?.lines ?? [];
  const origins = all.map((_, line) => known?.origin(line).frame);
  const linesIn = (outer: Frame): string[] => all.filter((_, line) => isInside(origins[line], outer));
  const own = session.uids.translate(frame, reading.lines).flatMap((text, line) => {
    const token = reading.frames.find((each) => each.line === line)?.token;
    const child = known?.documents.find(({ owner }) => owner?.frame === frame && owner.token === token);
    return [session.mask(text), ...(child ? linesIn(child) : [])];
  });
  if (!frame.owner || !known) return { url: session.mask(reading.url), lines: own };
  const start = origins.findIndex((origin) => isInside(origin, frame));
  const outer = all.filter((_, line) => !isInside(origins[line], frame));
  return { url: known.url, lines: outer.toSpliced(start < 0 ? outer.length : start, 0, ...own) };
}

/** What the search of a replay will find for a text. Nothing, if it cannot be told which match is the one. */
export function passageIn({ lines }: PageLines, { text, nth, of }: TextTarget): PassageTarget | undefined {
  const uids: number[] = [];
  const matches = search(lines, text).map((match) =>
    excerpt(lines[match.line] as string, match)
      .map((piece) => (typeof piece === 'string' ? piece : formatPassage(piece, uids[uids.push(nextPassage++) - 1])))
      .join(''),
  );
  const uid = uids.length === 1 ? uids[0] : uids.length === of ? uids[nth] : undefined;
  return uid ? { element: { uid, role: 'text', name: text }, matches } : undefined;
}

export function holdsElement(page: PageLines | undefined, uid: number): boolean {
  return Boolean(
    page?.lines.some((line) => line.includes(`${uid}`) && parseElements(line).some((each) => each.uid === uid)),
  );
}

/** The lines of `page` that `other` lacks. A number that ticks is no change. */
export function linesOnlyIn(page: PageLines, other: PageLines): string[] {
  const bare = (line: string): string => line.replace(/\d+/g, '');
  const known = new Set(other.lines.map(bare));
  return page.lines.filter((line) => !known.has(bare(line)));
}

/** A control that counts, or two that swap places, are a change all the same. */
export function differ(one: PageLines, other: PageLines): boolean {
  const controls = ({ lines }: PageLines): string =>
    JSON.stringify(parseElements(lines.join('\n')).map(({ uid, states, value }) => [uid, states, value]));
  const changed = linesOnlyIn(one, other).length + linesOnlyIn(other, one).length > 0;
  return one.url !== other.url || changed || controls(one) !== controls(other);
}

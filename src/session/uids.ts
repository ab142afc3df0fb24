import type { Frame } from '../drivers/types';
import { renumber, uidsIn } from '../snapshot/format';
import type { Wording } from '../snapshot/lines';

/** An element by its key in a document, or by the negative number under which that holds it during an action. */
export interface Handle {
  frame: Frame;
  handle: number;
}

/** Keys of one document that have consecutive UIDs. */
interface Range {
  frame: Frame;
  key: number;
  uid: number;
  count: number;
}

/**
 * The one table of UIDs. A document only numbers its own elements; a number becomes a UID here, when its answer is
 * taken. So an answer that comes late, or never, gives out nothing.
 */
export class UidTable {
  next = 1;
  private ranges: Range[] = [];
  private readonly byFrame = new WeakMap<Frame, Range[]>();
  /** How the elements that have changed their words were last shown. The others still read as they did at first. */
  private readonly shown = new WeakMap<Frame, Map<number, Wording>>();

  get used(): boolean {
    return this.next > 1;
  }

  uidOf(frame: Frame, key: number): number {
    const own = this.byFrame.get(frame) ?? [];
    const last = own.at(-1);
    const end = last ? last.key + last.count : 1;
    if (key < end) {
      const range = last && last.key <= key ? last : (own.findLast((each) => each.key <= key) as Range);
      return range.uid + key - range.key;
    }
    const count = key - end + 1;
    if (last && last.uid + last.count === this.next) last.count += count;
    else {
      const range = { frame, key: end, uid: this.next, count };
      this.byFrame.set(frame, [...own, range]);
      this.ranges = [...this.ranges.filter((each) => !each.frame.gone), range];
    }
    this.next += count;
    return this.next - 1;
  }

  /** A document's lines, with UIDs in place of its keys. */
  translate(frame: Frame, lines: readonly string[]): string[] {
    const uidOf = (key: number): number => this.uidOf(frame, key);
    return lines.map((line) => renumber(line, uidOf));
  }

  find(uid: number): Handle | undefined {
    const range = this.ranges.findLast((each) => each.uid <= uid);
    return range && uid < range.uid + range.count
      ? { frame: range.frame, handle: range.key + uid - range.uid }
      : undefined;
  }

  /** Notes that a reply holds `lines`, of a reading in which these elements had these words. */
  markShown(lines: readonly string[], relabelled: ReadonlyMap<number, Wording>): void {
    if (!relabelled.size) return;
    for (const uid of lines.flatMap(uidsIn)) {
      const wording = relabelled.get(uid);
      const found = wording && this.find(uid);
      if (found) this.shown.set(found.frame, (this.shown.get(found.frame) ?? new Map()).set(found.handle, wording));
    }
  }

  lastShown({ frame, handle }: Handle): Wording | undefined {
    return this.shown.get(frame)?.get(handle);
  }

  /** A document's `relabelled`, by UID. */
  wordings(frame: Frame, relabelled: Record<number, Wording>): [number, Wording][] {
    return Object.entries(relabelled).map(([key, wording]) => [this.uidOf(frame, Number(key)), wording]);
  }
}

import { dom } from '../dom/native';
import { ancestry, elementAt, type Win } from '../dom/tree';

/** Fewer children than this are read whole. */
export const LONG_LIST = 500;
const SAMPLES = 12;
const LAST_KEPT = 20;
const PROBES = 5;

/** Passes over the far end of a very long list, for a reading that can show only the screen and what follows it. */
export class Skimmer {
  skipped = false;
  private onScreen: Set<Element> | undefined;

  /** `reach` is how many characters to read beyond the screen. */
  constructor(
    private readonly win: Win,
    private readonly reach: number,
  ) {}

  /** The children of `list` to read. `read` gives the number of characters read so far. */
  *children(list: Element, read: () => number): Generator<Node> {
    const count = dom(list).childElementCount;
    let enough = Number.POSITIVE_INFINITY;
    let tag = '';
    let index = 0;
    for (let node = dom(list).firstChild; node; node = dom(node).nextSibling) {
      const { localName } = dom(node as Element);
      const far = read() > enough;
      if (localName) index++;
      if (far && localName === tag && index < count - LAST_KEPT && index % Math.ceil(count / SAMPLES)) {
        // A row far down may hold a dialog that is drawn over the screen.
        if (!this.drawn().has(node as Element)) {
          this.skipped = true;
          continue;
        }
      } else if (!far && localName) {
        // The outline is made of the headings.
        if (!/^h\d$/.test(localName)) tag = localName;
        const below = index % 50 === 0 && dom(node as Element).getBoundingClientRect().top > this.win.innerHeight;
        if (below) enough = Math.min(enough, read() + this.reach);
      }
      yield node;
    }
  }

  private drawn(): Set<Element> {
    const { document, innerWidth, innerHeight } = this.win;
    const part = (n: number): number => (n + 0.5) / PROBES;
    this.onScreen ??= new Set(
      Array.from({ length: PROBES ** 2 }, (_, n) => {
        const hit = elementAt(document, innerWidth * part(n % PROBES), innerHeight * part(Math.floor(n / PROBES)));
        return hit ? ancestry(hit) : [];
      }).flat(),
    );
    return this.onScreen;
  }
}

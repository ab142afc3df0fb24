const MOST_ELEMENTS = 250_000;
const MOST_CHARACTERS = 10_000_000;
const MOST_IN_A_NODE = 1_000_000;
const DEEPEST = 400;

/** How much of a document one walk reads. */
export class Limits {
  /** The limit that was reached, in words. */
  cut: string | undefined;
  characters = 0;
  private elements = 0;

  /** Counts an element, and says whether it may be read. */
  admits(depth: number): boolean {
    if (++this.elements > MOST_ELEMENTS) this.cut = `the page has more than ${MOST_ELEMENTS} elements`;
    else if (this.characters >= MOST_CHARACTERS) this.cut = `the page has more than ${MOST_CHARACTERS} characters`;
    else if (depth > DEEPEST) this.cut = `the page nests more than ${DEEPEST} levels deep`;
    else return true;
    return false;
  }

  /** Counts a text, and gives as much of it as may be read. */
  take(text: string): string {
    if (this.characters >= MOST_CHARACTERS) {
      this.cut = `the page has more than ${MOST_CHARACTERS} characters`;
      return '';
    }
    this.characters += Math.min(text.length, MOST_IN_A_NODE);
    if (text.length <= MOST_IN_A_NODE) return text;
    this.cut = `a text is longer than ${MOST_IN_A_NODE} characters`;
    return text.slice(0, MOST_IN_A_NODE);
  }
}

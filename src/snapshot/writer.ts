import { collapse, escapeText } from './format';
import { merge } from './merge';

/** Collects text and elements into escaped lines, and remembers what each line came from. */
export class LineWriter<Source> {
  readonly lines: string[] = [];
  /** The sources of line `n` are `sources[starts[n]]` up to `sources[starts[n + 1]]`. */
  readonly sources: Source[] = [];
  readonly starts: number[] = [0];
  /** The lines that go on with the preformatted text of the line before. */
  runOn: number[] = [];
  /** Goes before the next line that has content. */
  prefix = '';
  /** While above zero, breaks become spaces: a heading or a table row stays on one line. */
  joined = 0;
  inCell = false;
  /** How many pieces of text have been written. */
  texts = 0;
  private line = '';
  // Text is escaped a run at a time, so that "</pa" and "ge>" in two nodes cannot add up to a fence.
  private run = '';
  private spaced = true;
  private glued = false;
  private afterElement = false;
  private verbatim = false;
  private caption = '';

  /** The number of the line being written. */
  get index(): number {
    return this.lines.length;
  }

  /** One past the last line that has content so far. */
  get end(): number {
    return this.lines.length + (this.line || this.run ? 1 : 0);
  }

  text(text: string, source: Source): void {
    if (text === ' ') {
      this.space();
      return;
    }
    let collapsed = collapse(text);
    if (this.spaced && collapsed[0] === ' ') collapsed = collapsed.slice(1);
    if (!collapsed) return;
    this.run += collapsed;
    this.spaced = collapsed.endsWith(' ');
    if (collapsed === ' ') return;
    this.texts++;
    this.note(source);
  }

  keep(text: string, source: Source): void {
    if (this.joined && (!this.inCell || text.includes('\n'))) {
      // A line of code in a cell keeps its indentation.
      if (this.inCell && text.trimEnd() && !text.trimEnd().includes('\n')) this.keep(`${text.trimEnd()} `, source);
      else this.text(text, source);
      return;
    }
    const pieces = text.split('\n');
    for (const [index, piece] of pieces.entries()) {
      if (index) this.endLine();
      if (index && (piece || index < pieces.length - 1)) this.runOn.push(this.index);
      this.verbatim = true;
      if (!piece) continue;
      this.run += piece;
      this.spaced = false;
      this.note(source);
    }
  }

  /** With `glue`, the content that follows starts on this line. */
  element(markup: string, source: Source, glue = false): void {
    // "][" is one token, and "] [" two.
    if (this.run === ' ' && this.afterElement) this.run = '';
    this.flushRun();
    if (!this.spaced && /\w/.test(this.line.slice(-1))) this.line += ' ';
    this.line += glue ? `${markup} ` : markup;
    this.spaced = glue;
    this.note(source);
    this.glued = glue;
    this.afterElement = !glue;
  }

  /** Text that the next content follows on its line. A box and one in it may say the same. */
  lead(text: string, source: Source): void {
    if (!this.run.endsWith(`${text} `)) this.text(` ${text} `, source);
    this.glued = true;
  }

  /** Takes back the text since the last element, if the next element's name says it all. */
  dropCaption(name: string): void {
    if (name && this.run.trim() === name) {
      this.run = this.line && !this.line.endsWith('|') ? ' ' : '';
      this.spaced = true;
    }
  }

  /** Leaves out the text up to the next element, if the last element's name says it all. */
  expectCaption(name: string): void {
    this.caption = name;
  }

  space(): void {
    if (this.spaced) return;
    this.run += ' ';
    this.spaced = true;
  }

  nextCell(): void {
    this.flushRun();
    this.line = `${this.line.trimEnd()}|`;
    this.spaced = true;
  }

  break(): void {
    if (this.joined || this.glued) this.space();
    else if (this.line || this.run) this.endLine();
    else this.verbatim = false;
  }

  /** Ends a row, which `source` alone stands for. A row of empty cells is dropped. */
  endRow(source: Source): void {
    this.flushRun();
    this.line = this.line.trimEnd();
    if (/^\|*$/.test(this.line)) this.line = '';
    this.sources.length = this.starts.at(-1) ?? 0;
    if (this.line) this.note(source);
    this.break();
  }

  /** The last step. Gives the new number of any line. */
  mergeLines(): (line: number) => number {
    const { lines, starts } = this;
    const numbers: number[] = [];
    let count = 0;
    let last = '';
    for (const [index, line] of lines.entries()) {
      const merged = count ? merge(lines[count - 1] as string, last, line) : undefined;
      if (merged) lines[count - 1] = merged;
      else {
        starts[count] = starts[index] as number;
        lines[count++] = line;
      }
      numbers.push(count - 1);
      last = line;
    }
    lines.length = count;
    starts.splice(count, Number.POSITIVE_INFINITY, this.sources.length);
    const moved = (line: number): number => numbers[line] ?? count;
    this.runOn = this.runOn.map(moved);
    return moved;
  }

  unglue(): void {
    this.glued = false;
  }

  private note(source: Source): void {
    this.sources.push(source);
    this.glued = false;
  }

  private flushRun(): void {
    this.afterElement = false;
    if (this.caption && this.run.trim() === this.caption) this.run = ' ';
    this.caption = '';
    if (!this.run) return;
    const escaped = escapeText(this.run);
    this.line += this.inCell && escaped.includes('|') ? escaped.replaceAll('|', '\\|') : escaped;
    this.run = '';
  }

  /** Cell text is escaped differently, so the run must end where a cell does. */
  setInCell(inCell: boolean): void {
    this.flushRun();
    this.inCell = inCell;
  }

  private endLine(): void {
    this.flushRun();
    this.lines.push(this.prefix + (this.verbatim ? this.line : this.line.trimEnd()));
    this.starts.push(this.sources.length);
    this.line = this.prefix = '';
    this.spaced = true;
    this.glued = this.verbatim = false;
  }
}

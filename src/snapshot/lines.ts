export interface ReadOptions {
  links?: boolean | undefined;
  hidden?: boolean | undefined;
  /** Of a very long list, only this many characters beyond the screen are needed. */
  skim?: number | undefined;
  /** The model will see little or nothing of this reading. */
  unseen?: boolean | undefined;
  /** The key of an element whose lines are wanted in `FrameLines.focus`. */
  focus?: number | undefined;
}

/** Line numbers, the end not included. */
export type Span = [start: number, end: number];

/** How an element reads. */
export interface Wording {
  /** Its own words, the same whichever source named it. */
  words: string;
  name: string;
}

/** One document as lines of snapshot text. Its elements have the document's own keys, which are not yet UIDs. */
export interface FrameLines {
  title: string;
  url: string;
  /** The document is the browser's viewer of a PDF. */
  pdf?: boolean | undefined;
  lines: string[];
  /** The lines that stand for frames, whose own lines belong after them. */
  frames: { line: number; token: number }[];
  headings: { line: number; level: number }[];
  /** The lines that go on with the text of the line before, as in a code block. */
  runOn: number[];
  focus?: Span | undefined;
  /** Some lines far below the screen were passed over. */
  skimmed?: boolean | undefined;
  /** The browser has WebMCP. */
  mayHaveTools?: boolean | undefined;
  /** The limit that cut the reading short, in words. */
  cut?: string | undefined;
  /** By key, the elements that have not always read as they do now. */
  relabelled: Record<number, Wording>;
}

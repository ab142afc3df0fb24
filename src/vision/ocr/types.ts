/** Opaque RGBA, row by row, as a canvas gives it. */
export interface Pixels {
  data: Uint8ClampedArray;
  width: number;
  height: number;
}

/** A rectangle that may be turned: its centre, its size, and the angle of its long way in radians. */
export interface Strip {
  x: number;
  y: number;
  width: number;
  height: number;
  angle: number;
}

export interface Print {
  /** A line for each line of print. */
  text: string;
  /** The same with `(?)` after each word that may be misread, if there is one. */
  marked?: string;
}

export type TextReader = (pixels: Pixels, signal?: AbortSignal) => Promise<Print>;

/** What `ocr/engine.js` exports. `readFile` gives a file that lies beside it. */
export interface OcrEngine {
  createReader(readFile: (name: string) => Promise<Uint8Array>): Promise<TextReader>;
}

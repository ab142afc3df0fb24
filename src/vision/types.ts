import type { LanguageModel } from 'ai';
import type { OcrEngine, Print, TextReader } from './ocr/types';

/** Any AI SDK model that takes images. A bare name is left out, as the SDK would send it to a hosted gateway. */
export type VisionModel = Exclude<LanguageModel, string>;

/** How images are recognised. Nothing here is loaded or called before the first image. */
export interface VisionOptions {
  /** Without one, or when the function gives none, embedded text recognition is used. A function is asked each time. */
  model?: VisionModel | (() => VisionModel | undefined | Promise<VisionModel | undefined>);
  /** In a browser, the address of the folder that holds `ocr/`, ending in a slash. Node finds it in the package. */
  files?: string | URL;
  /** `ocr/engine.js`, already imported, for a service worker, which may not call `import()`. */
  engine?: OcrEngine;
}

/** An image to look at. At least one of the two is there. */
export interface ImageSource {
  bytes?: Uint8Array | undefined;
  /** Where anyone can fetch the same image, with no login. */
  publicUrl?: string | undefined;
}

export interface Look {
  /** Without one, the image is described. */
  question?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface Recognition extends Print {
  /** `text` is embedded recognition, which gives the print in the image whatever the question. */
  kind: 'description' | 'answer' | 'text';
}

export type Drawable = CanvasImageSource & { width: number; height: number };

/** What differs between Node and a browser. `#platform` resolves to the one in use. */
export interface Platform {
  /** True in a service worker, which has no element to render SVG in. */
  readonly lacksSvg?: boolean;
  decode(bytes: Uint8Array, mediaType: string): Promise<Drawable>;
  createCanvas(width: number, height: number): OffscreenCanvas;
  loadReader(options: VisionOptions): Promise<TextReader>;
}

export interface PdfText {
  pages: { text: string; scanned?: true }[];
  /** The limit that cut the reading short, in words. */
  cut?: string | undefined;
}

import { fromUint8Array } from 'js-base64';
import { messageOf, PagehandError } from '../utils/errors';
import type { OcrEngine } from './ocr/types';
import type { Platform } from './types';

export const platform: Platform = {
  lacksSvg: typeof Image === 'undefined',

  async decode(bytes, mediaType) {
    if (mediaType !== 'image/svg+xml') return createImageBitmap(new Blob([bytes as Uint8Array<ArrayBuffer>]));
    // Only an element can render SVG.
    const image = Object.assign(new Image(), { src: `data:${mediaType};base64,${fromUint8Array(bytes)}` });
    await image.decode();
    return image;
  },

  createCanvas: (width, height) => new OffscreenCanvas(width, height),

  async loadReader({ files, engine }) {
    if (!files) {
      throw new PagehandError('unsupported', 'This build has no text recognition files beside it. Set a vision model.');
    }
    const folder = new URL('ocr/', files).href;
    try {
      const { createReader }: OcrEngine = engine ?? (await import(/* @vite-ignore */ `${folder}engine.js`));
      return await createReader(async (name) => {
        const response = await fetch(folder + name);
        if (!response.ok) throw new Error(`${name} gave HTTP ${response.status}`);
        return new Uint8Array(await response.arrayBuffer());
      });
    } catch (cause) {
      throw new PagehandError(
        'unsupported',
        `Text recognition could not start from ${folder} (${messageOf(cause).slice(0, 200)}). Serve that folder, and ` +
          "let the page's Content-Security-Policy allow it and 'wasm-unsafe-eval', or set a vision model.",
        { cause },
      );
    }
  },
};

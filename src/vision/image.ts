import { type ImageMeta, imageMeta } from 'image-meta';
import { fromUint8Array } from 'js-base64';
import { platform } from '#platform';
import type { Picture } from '../drivers/types';
import { PagehandError } from '../utils/errors';
import { checkByteCount, checkPixelCount } from './limits';
import type { Pixels } from './ocr/types';
import type { Drawable } from './types';

const MEDIA_TYPES: Record<string, string> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  webp: 'image/webp',
  gif: 'image/gif',
  avif: 'image/avif',
  bmp: 'image/bmp',
  ico: 'image/x-icon',
  svg: 'image/svg+xml',
};
/** What every provider takes as it is. */
const PORTABLE = ['image/png', 'image/jpeg', 'image/webp'];
export const MODEL_SIDE = 2000;
/** In Base64 this stays under 5 MB, the lowest limit among the providers. */
const MODEL_BYTES = 3_500_000;
const SCREENSHOT_BYTES = 1_000_000;
const READER_AREA = 16_000_000;
const THUMBNAIL_SIDE = 240;

/** Whether only a page can draw this image, as is so of SVG in a service worker. */
export function needsPage(bytes: Uint8Array): boolean {
  return platform.lacksSvg === true && identify(bytes).type === 'svg';
}

/** A decoded image, and the forms of it that a model, the text reader and the panel take. */
export class OpenImage {
  private constructor(
    private readonly bytes: Uint8Array,
    private readonly mediaType: string,
    readonly drawable: Drawable,
    /** What to paint behind it, if any of it is transparent. */
    private readonly backdrop: string | undefined,
  ) {}

  /** Refuses what is no image, damaged or past the limits. */
  static async open(bytes: Uint8Array): Promise<OpenImage> {
    checkByteCount(bytes.length);
    const { type = '', width, height } = identify(bytes);
    const mediaType = MEDIA_TYPES[type];
    if (!mediaType) {
      const what = type ? `a ${type.toUpperCase()} image, which cannot be read` : 'not an image';
      throw new PagehandError('input', `The file is ${what}. Use PNG, JPEG, WebP, GIF, AVIF, BMP, ICO or SVG.`);
    }
    if (needsPage(bytes)) throw new PagehandError('unsupported', 'Here an SVG is read only on a page that shows it.');
    checkPixelCount(width ?? 0, height ?? 0);
    const drawable = await platform.decode(bytes, mediaType).catch((cause: unknown) => {
      throw new PagehandError('input', 'The image is damaged and cannot be decoded. Get a whole copy.', { cause });
    });
    return new OpenImage(bytes, mediaType, drawable, chooseBackdrop(drawable));
  }

  /** Whether a provider that fetches this file can use it. */
  get portable(): boolean {
    return PORTABLE.includes(this.mediaType) && this.backdrop !== 'black';
  }

  /** The file itself where that will do, else a copy that is flattened and scaled down. */
  async forModel(): Promise<Picture> {
    const scale = MODEL_SIDE / Math.max(this.drawable.width, this.drawable.height);
    if (scale >= 1 && this.portable && !this.backdrop && this.bytes.length <= MODEL_BYTES) {
      return { data: fromUint8Array(this.bytes), mediaType: this.mediaType };
    }
    return encode(this.paint(Math.min(1, scale)).canvas, 0.9);
  }

  forReader(): Pixels {
    const pen = this.paint(Math.min(1, Math.sqrt(READER_AREA / this.drawable.width / this.drawable.height)));
    return pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
  }

  thumbnail(): Promise<Picture> {
    const scale = THUMBNAIL_SIDE / Math.max(this.drawable.width, this.drawable.height);
    return encode(this.paint(Math.min(1, scale)).canvas, 0.7);
  }

  private paint(scale: number): OffscreenCanvasRenderingContext2D {
    return paint(this.drawable, this.drawable.width * scale, this.drawable.height * scale, this.backdrop);
  }
}

/** Print stays sharp unless that makes the file too heavy. */
export async function encodeScreenshot(canvas: OffscreenCanvas): Promise<Picture> {
  const sharp = await encode(canvas);
  return sharp.data.length <= SCREENSHOT_BYTES ? sharp : encode(canvas, 0.85);
}

export function blankSheet(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const canvas = platform.createCanvas(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)));
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.imageSmoothingQuality = 'high';
  return pen;
}

function identify(bytes: Uint8Array): Partial<ImageMeta> {
  try {
    return imageMeta(bytes);
  } catch {
    return {};
  }
}

function paint(image: Drawable, width: number, height: number, backdrop?: string): OffscreenCanvasRenderingContext2D {
  const canvas = platform.createCanvas(Math.ceil(width), Math.ceil(height));
  const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  if (backdrop) {
    pen.fillStyle = backdrop;
    pen.fillRect(0, 0, canvas.width, canvas.height);
  }
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return pen;
}

/** A white logo on nothing would vanish on white. */
function chooseBackdrop(image: Drawable): string | undefined {
  const { data } = paint(image, 128, 128).getImageData(0, 0, 128, 128);
  let cover = 0;
  let light = 0;
  for (let at = 0; at < data.length; at += 4) {
    const [red = 0, green = 0, blue = 0, alpha = 0] = data.subarray(at, at + 4);
    cover += alpha / 255;
    light += ((0.3 * red + 0.59 * green + 0.11 * blue) / 255) * (alpha / 255);
  }
  if (cover === 128 * 128) return undefined;
  return light / cover > 0.7 ? 'black' : 'white';
}

/** As JPEG, or with no `quality` as PNG. */
async function encode(canvas: OffscreenCanvas, quality?: number): Promise<Picture> {
  const blob = await canvas.convertToBlob({ type: quality ? 'image/jpeg' : 'image/png', quality });
  return { data: fromUint8Array(new Uint8Array(await blob.arrayBuffer())), mediaType: blob.type };
}

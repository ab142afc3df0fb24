import { PagehandError } from '../utils/errors';

const MAX_MEGABYTES = 20;
const MAX_MEGAPIXELS = 50;

export function checkByteCount(count: number): void {
  if (count <= MAX_MEGABYTES * 2 ** 20) return;
  throw new PagehandError('limit', `The image is over the limit of ${MAX_MEGABYTES} MB. Use a smaller copy.`);
}

export function checkPixelCount(width: number, height: number): void {
  if (width * height <= MAX_MEGAPIXELS * 1e6) return;
  throw new PagehandError(
    'limit',
    `The image is ${width}×${height}, over the limit of ${MAX_MEGAPIXELS} megapixels. Use a smaller copy.`,
  );
}

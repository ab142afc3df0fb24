import type { Look, Recognition, VisionOptions } from '../../vision/types';

/**
 * Says what an image shows, or without a `model` reads its text. It needs no browser.
 * @param image A path, an address, or the bytes of an image file.
 */
export async function recognizeImage(
  image: string | Uint8Array,
  { model, ...look }: Look & Pick<VisionOptions, 'model'> = {},
): Promise<Recognition> {
  const [{ Vision }, { loadImage }] = await Promise.all([import('../../vision/vision'), import('../../vision/load')]);
  const source = typeof image === 'string' ? await loadImage(image, look.signal) : { bytes: image };
  const { kind, text, marked } = await new Vision({ model }).recognize(source, look);
  return marked ? { kind, text, marked } : { kind, text };
}

import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import { platform } from '#platform';
import type { Picture } from '../drivers/types';
import { PagehandError } from '../utils/errors';
import { OpenImage } from './image';
import type { TextReader } from './ocr/types';
import type { ImageSource, Look, Recognition, VisionModel, VisionOptions } from './types';

const REMEMBERED = 500;

/** One for the whole process: the models take tens of megabytes, and WebAssembly never gives memory back. */
let reader: Promise<TextReader> | undefined;

/** Says what an image shows, with a vision model if there is one and with embedded text recognition if not. */
export class Vision {
  private readonly known = new Map<string, Recognition>();

  constructor(private readonly options: VisionOptions = {}) {}

  /** The model in use at this moment, if any. */
  async model(): Promise<VisionModel | undefined> {
    const { model } = this.options;
    return typeof model === 'function' ? model() : model;
  }

  /** The same content with the same question is recognised once, whatever its address. */
  async recognize(source: ImageSource, look: Look = {}): Promise<Recognition & { thumbnail?: Picture }> {
    const model = await this.model();
    const image = source.bytes && (await OpenImage.open(source.bytes));
    const content = source.bytes ? bytesToHex(sha256(source.bytes)) : source.publicUrl;
    const key = JSON.stringify(model ? [content, model.provider, model.modelId, look.question] : [content]);
    const recognition =
      this.known.get(key) ?? (model ? await ask(model, image, source.publicUrl, look) : await this.read(image, look));
    this.known.set(key, recognition);
    if (this.known.size > REMEMBERED) this.known.delete(this.known.keys().next().value as string);
    return { ...recognition, thumbnail: await image?.thumbnail() };
  }

  private async read(image: OpenImage | undefined, { signal }: Look): Promise<Recognition> {
    if (!image) {
      throw new PagehandError(
        'unsupported',
        "The image's server does not let this page read its bytes. Set a vision model, or use the Pagehand extension.",
      );
    }
    reader ??= platform.loadReader(this.options);
    const read = await reader.catch((error: unknown) => {
      reader = undefined;
      throw error;
    });
    return { kind: 'text', ...(await read(image.forReader(), signal)) };
  }
}

async function ask(
  model: VisionModel,
  image: OpenImage | undefined,
  url: string | undefined,
  look: Look,
): Promise<Recognition> {
  const { askModel } = await import('./model');
  const publicUrl = !image || image.portable ? url : undefined;
  const text = await askModel(model, { ...look, publicUrl, picture: async () => image?.forModel() });
  return { kind: look.question ? 'answer' : 'description', text };
}

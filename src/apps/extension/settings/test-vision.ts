import { resolveModel } from '../../../agent/models/resolve';
import type { ModelConfig, ModelTest } from '../../../agent/types';
import { messageOf } from '../../../utils/errors';
import { Vision } from '../../../vision/vision';

/** Shows the model the extension's icon, as a model that answers text may still refuse pictures. */
export async function testVision(model: ModelConfig, signal: AbortSignal): Promise<ModelTest> {
  try {
    const bytes = await (await fetch('/icons/128.png')).bytes();
    const look = { question: 'What does this icon show? Answer in one short sentence.', signal };
    const { text } = await new Vision({ model: resolveModel(model) }).recognize({ bytes }, look);
    return { ok: true, message: text };
  } catch (error) {
    return { ok: false, message: messageOf(error) };
  }
}

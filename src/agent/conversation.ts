// No AI SDK here, so that a list of saved conversations can be drawn without loading it.
import { PagehandError } from '../utils/errors';
import type { Conversation, Usage } from './types';

const VERSION = 1;

export const NO_USAGE: Usage = { promptTokens: 0, completionTokens: 0, totalTokens: 0, cachedTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    promptTokens: a.promptTokens + b.promptTokens,
    completionTokens: a.completionTokens + b.completionTokens,
    totalTokens: a.totalTokens + b.totalTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    ...((a.estimated || b.estimated) && { estimated: true }),
  };
}

export function newConversation(): Conversation {
  return { version: VERSION, history: [], messages: [], usage: NO_USAGE };
}

/** A copy of a stored conversation. Throws, with the code `input`, if it is damaged or from a newer release. */
export function readConversation(stored: unknown): Conversation {
  const { version, history, messages, usage } = (stored ?? {}) as Partial<Conversation>;
  if (typeof version === 'number' && version > VERSION) {
    throw new PagehandError(
      'input',
      `This conversation was saved by a newer Pagehand (format ${version}; this one reads ${VERSION}). Update Pagehand to open it.`,
    );
  }
  if (version !== VERSION || !Array.isArray(history) || !Array.isArray(messages) || !usage) {
    throw new PagehandError('input', 'This is not a saved Pagehand conversation, or it is damaged. Start a new one.');
  }
  return JSON.parse(JSON.stringify(stored));
}

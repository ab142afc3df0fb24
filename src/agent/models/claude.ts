// From generation 5 on, Claude writes its note beside a tool call as a thinking block, which counts only while all
// before it is unchanged. Replacing a snapshot changes that, so the note is also kept as text.
import type { RawReply } from './request';

export function notesInThinking(modelId: string): boolean {
  return /claude/i.test(modelId) && !/claude-(\d|[a-z]+-4\b)/i.test(modelId);
}

/** Thinking blocks are empty unless their text is asked for. `updates` gives the notes alone, and takes two betas. */
export const THINKING_OPTIONS = {
  updates: { type: 'adaptive', display: 'updates', blockBinding: { prefixMismatchBehavior: 'drop_block' } },
  summaries: { type: 'adaptive', display: 'summarized' },
};

function notesOf({ parts, providerOptions }: RawReply): string[] {
  const details = providerOptions?.openaiCompatible?.reasoning_details as { text?: string }[] | undefined;
  const calls = parts.filter((part) => part.type === 'tool-call').length;
  // OpenRouter gives the blocks apart from the calls. Each call has at most one note, and the reasoning comes first.
  if (details) {
    const written = parts.some((part) => part.type === 'text' && part.text.trim()) ? 1 : 0;
    return calls > written ? details.flatMap(({ text }) => text || []).slice(written - calls) : [];
  }
  return parts.flatMap((part, index) =>
    part.type === 'reasoning' && parts[index + 1]?.type === 'tool-call' ? part.text : [],
  );
}

export function withNotes(raw: RawReply): RawReply {
  const text = notesOf(raw).join('\n').trim();
  if (!text) return raw;
  // After the last thinking block, so that what comes before each of them stays as it was.
  const at = raw.parts.findLastIndex((part) => part.type !== 'tool-call') + 1;
  const gap = raw.parts.some((part) => part.type === 'text') ? '\n' : '';
  return { ...raw, parts: raw.parts.toSpliced(at, 0, { type: 'text', text: gap + text }) };
}

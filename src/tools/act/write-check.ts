import type { FieldState } from '../../page/act/fields';
import { holdsPart, meansTheSame } from './meaning';
import type { Step } from './step';

export interface WriteCheck {
  /** Why the write failed, if it did. */
  refusal?: string;
  /** What to add to a success. */
  note?: string;
}

const unspaced = (text: string): string => text.replace(/\s+/g, '');

/** Tells a field that reformatted `wanted` from one that rejected it. With `added`, it was typed into what was there. */
export function checkWrite(
  step: Pick<Step, 'quote'>,
  before: FieldState,
  wanted: string,
  now: string,
  added = false,
): WriteCheck {
  const { kind, secret, limits, type } = before;
  const changed = now !== before.value;
  if (now === wanted) return {};
  if (kind === 'code' && !added) {
    if (now.trimEnd() === wanted.trimEnd()) return {};
    return {
      refusal: changed
        ? 'the editor changed the text. Take a snapshot to read it.'
        : 'the editor did not take the text. It may be read-only.',
    };
  }
  // A password has no other dress.
  const same = (text: string): boolean => (type === 'password' ? text === now : meansTheSame(text, now, before));
  const inserted = before.value.trim() !== '' && (type === 'password' ? now.includes(wanted) : holdsPart(wanted, now));
  const holds = secret ? 'something else' : now ? step.quote(now) : 'nothing';
  const lostBreaks = {
    refusal: `it lost the line breaks and holds ${holds}. Write a line at a time, and press Enter between.`,
  };
  // An editor may trim what is pasted, and so join a new paragraph to the last.
  if (added && before.value.trim() && /^\n+\S/.test(wanted) && now === before.value + wanted.trim()) return lostBreaks;
  if (added ? changed && (same(wanted) || same(before.value + wanted) || inserted) : same(wanted)) {
    const [ours, theirs] = kind === 'text' ? [wanted, now] : [unspaced(wanted), unspaced(now)];
    return secret || (added ? theirs.includes(ours) : theirs === ours) ? {} : { note: `; it now holds ${holds}` };
  }
  if (wanted.trim().includes('\n') && changed && unspaced(now).includes(unspaced(wanted))) return lostBreaks;
  if (kind === 'rich' && changed)
    return {
      refusal: `the editor changed, but holds ${holds}, which is not what was asked. Read it before you retry.`,
    };
  const next = type === 'number' ? 'Give a plain number, such as 1234.5.' : 'Check which values it takes.';
  return { refusal: `the field rejected the value and holds ${holds}${limits && ` (${limits})`}. ${next}` };
}

import type { FieldState } from '../../page/act/fields';
import type { Step } from './step';

export interface WriteCheck {
  /** Why the write failed, if it did. */
  refusal?: string;
  /** What to add to a success. */
  note?: string;
}

/** Letters, digits and symbols such as emoji: what a mask or a formatter leaves alone. */
function substance(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{So}]/gu, '');
}

function asNumber(text: string): number {
  return /^[^\d]{0,4}\d[\d,. ]*[^\d]{0,4}$/.test(text) ? Number(text.replace(/[^\d.-]/g, '')) : Number.NaN;
}

/** Whether `part` is `whole` with some characters dropped. */
function isThinned(part: string, whole: string): boolean {
  let at = 0;
  for (const char of whole) if (part.startsWith(char, at)) at += char.length;
  return at === part.length;
}

/** Tells a field that reformatted `wanted` from one that rejected it. With `added`, it was typed into what was there. */
export function checkWrite(
  step: Pick<Step, 'quote'>,
  before: FieldState,
  wanted: string,
  now: string,
  added = false,
): WriteCheck {
  const { kind, secret, limits } = before;
  if (now === wanted || (added && now.includes(wanted) && now !== before.value)) return {};
  if (kind === 'code' && !added) {
    if (now.trimEnd() === wanted.trimEnd()) return {};
    return {
      refusal:
        now === before.value
          ? 'the editor did not take the text. It may be read-only.'
          : 'the editor changed the text. Read it with take_snapshot.',
    };
  }
  if (kind === 'rich' && now.replace(/\s+/g, '') === wanted.replace(/\s+/g, '')) return {};

  const holds = secret ? 'something else' : now ? step.quote(now) : 'nothing';
  const [ours, theirs, old] = [substance(wanted), substance(now), substance(before.value)];
  const reformatted = secret ? {} : { note: `; it now holds ${holds}` };
  const rejected = {
    refusal: `the field rejected the value and holds ${holds}${limits && ` (${limits})`}. Check which values it takes.`,
  };
  if (added) return now !== before.value && theirs.includes(ours) ? reformatted : rejected;
  if (!wanted.trim()) return now !== before.value || !theirs ? reformatted : rejected;
  if (asNumber(now) === asNumber(wanted)) return reformatted;
  // "1.5" and "15" share their digits, and are different amounts.
  if (/^-?\d*\.\d+$|^-\d+$/.test(wanted) && /^\d+$/.test(now)) return rejected;
  if (theirs === ours && ours) return reformatted;
  const leftover = old.length > 3 && !ours.includes(old) && theirs.includes(old);
  if (secret || now === before.value || leftover || isThinned(theirs, ours)) return rejected;
  // A number that became another was clamped; anything else was rewritten, as a date is.
  return /^-?[\d.]+$/.test(wanted) && /^-?[\d.]+$/.test(now) ? rejected : reformatted;
}

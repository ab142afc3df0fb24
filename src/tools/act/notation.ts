// Models copy what they read, and a snapshot puts a backslash before \, [ and ].
import { escapeText, quote, unescapeText } from '../../snapshot/format';
import type { Field } from './special-fields';
import { refuse } from './step';

export interface Passage {
  text: string;
  /** The notation that it was given in, if it holds anything that shows that. */
  notation: 'escaped' | 'raw' | undefined;
}

/** The passage that `find` means, as typed or as copied from a snapshot. */
export function findOnce({ value, secret }: Field, given: string): Passage {
  if (secret) refuse('wrong-control', '"find" does not work on a secret value. Fill it whole.');
  const find = given.replace(/\r\n?/g, '\n');
  const text = [find, unescapeText(find)].find((each) => value.includes(each));
  if (!text) refuse('not-found', `it does not hold ${quote(find)}. Copy the passage exactly from a snapshot.`);
  const count = value.split(text).length - 1;
  if (count > 1)
    refuse('ambiguous', `it holds ${quote(find)} ${count} times. Give a longer passage, which occurs once.`);
  return { text, notation: text !== find ? 'escaped' : escapeText(text) === text ? undefined : 'raw' };
}

/**
 * Gives what to add to the outcome if a value reads like a snapshot's text. It is refused if it replaces a text that
 * has those very characters without the backslash, as it was then copied from there.
 */
export function checkEscapes(value: string, replaced: string): string {
  const escapes = value.match(/\\[\\[\]<]/g);
  if (!escapes || escapeText(unescapeText(value)) !== value) return '';
  if (escapes.some((each) => replaced.includes(each.slice(1)) && !replaced.includes(each))) {
    refuse(
      'rejected',
      "the value has a snapshot's escapes, backslashes that the text itself lacks. Leave them out; if they are meant, clear the field first.",
    );
  }
  return " Its backslashes were written too: if they are a snapshot's escapes, fill it again without them.";
}

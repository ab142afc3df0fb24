import { Beginnings, echoOf } from '../policy/echoes';
import type { Flow } from './flow';
import type { Values } from './template';

/** Gives what puts `mask`, or else each password's name, in place of its value, in any form in which a page may echo it. */
export function passwordMask({ passwords = [] }: Flow, values: Values, mask?: string): (text: string) => string {
  const known = passwords
    .map((name) => ({ name, value: values[name] ?? '' }))
    .filter(({ value }) => value.trim())
    // Longest first, as one may hold another.
    .sort((a, b) => b.value.length - a.value.length)
    .map(({ name, value }) => ({
      slot: mask ?? `{{${name}}}`,
      echo: echoOf(value),
      beginnings: new Beginnings(value),
    }));
  return (text) =>
    known.reduce(
      (rest, { slot, echo, beginnings }) =>
        beginnings.replace(
          rest.replace(echo, slot),
          slot,
          ({ length, after }) => length >= 4 && /^(…|\.{3})/.test(after),
        ),
      text,
    );
}

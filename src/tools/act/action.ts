import * as z from 'zod/mini';
import { VERBS } from './verbs';

/** Without the verb, whose names would make this type circular. */
const argumentsOfVerbs = z.object({
  uid: z.optional(z.int()),
  value: z.optional(z.string().check(z.maxLength(1_000_000))),
  to: z.optional(z.int().check(z.describe('UID to drag to'))),
  at: z.optional(
    z
      .array(z.number())
      .check(z.length(2), z.describe('[x,y] px from top left of uid (or to); alone, in the last screenshot')),
  ),
  find: z.optional(z.string().check(z.minLength(1), z.describe('fill replaces only this text'))),
});

export const action = z.object({ do: z.enum(VERBS.map(({ name }) => name)), ...argumentsOfVerbs.shape });

export type Action = z.output<typeof argumentsOfVerbs> & { do: string };

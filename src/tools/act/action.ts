import * as z from 'zod/mini';
import { VERBS } from './verbs';

/** Without the verb, whose names would make this type circular. */
const argumentsOfVerbs = z.object({
  uid: z.optional(z.int()),
  value: z.optional(z.string().check(z.maxLength(1_000_000))),
  to: z.optional(z.int().check(z.describe('UID to drag to'))),
  at: z.optional(
    z.array(z.number()).check(z.length(2), z.describe('[x,y] px from top left of to, else uid, else last screenshot')),
  ),
  find: z.optional(z.string().check(z.minLength(1), z.describe('fill replaces only this text'))),
  modifiers: z.optional(z.string().check(z.describe('Keys held, as Control+Shift'))),
  hold: z.optional(z.int().check(z.gte(0), z.lte(20_000), z.describe('ms the mouse stays down'))),
  path: z.optional(
    z
      .array(z.array(z.number()).check(z.length(2)))
      .check(z.maxLength(500), z.describe('drag through [x,y] points of uid')),
  ),
});

export const action = z.object({ do: z.enum(VERBS.map(({ name }) => name)), ...argumentsOfVerbs.shape });

export type Action = z.output<typeof argumentsOfVerbs> & { do: string };

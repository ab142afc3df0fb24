import type { Verb } from '../verb';
import { accept, dismiss } from './answer';
import { check, uncheck } from './check';
import { click, dblclick, rightclick } from './click';
import { drag } from './drag';
import { fill } from './fill';
import { hover } from './hover';
import { press } from './press';
import { scroll } from './scroll';
import { select } from './select';
import { selecttext } from './selecttext';
import { type } from './type';
import { upload } from './upload';
import { wait } from './wait';

/** Every verb, in the order in which a model is told of them. */
export const VERBS = [
  click,
  dblclick,
  rightclick,
  hover,
  fill,
  type,
  select,
  selecttext,
  check,
  uncheck,
  press,
  scroll,
  drag,
  upload,
  accept,
  dismiss,
  wait,
] as const;

export function verbNamed(name: string): Verb | undefined {
  return VERBS.find((verb) => verb.name === name);
}

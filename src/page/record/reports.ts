// What a watched document tells of a person's input. Plain JSON.
import type { FrameLines } from '../../snapshot/lines';

/** The names that the relay and the driver share in the isolated world. */
export const BINDING = 'pagehandReport';
export const RELAY = 'pagehandRelay';

export type Reading = Pick<FrameLines, 'url' | 'lines' | 'frames'>;

/** Plain text as a target: the `nth`, from 0, of `of` places that read so. */
export interface TextTarget {
  text: string;
  nth: number;
  of: number;
}

/** What the person meant, in the terms of `act`. Elements are named by their keys. */
export interface Intent {
  do: string;
  on?: number | TextTarget | undefined;
  to?: number | TextTarget | undefined;
  value?: string | undefined;
  at?: [number, number] | undefined;
  path?: [number, number][] | undefined;
  modifiers?: string | undefined;
  secret?: boolean | undefined;
  /** It sets the control's whole value, and so corrects an earlier step that did. */
  sets?: boolean | undefined;
  /** It may have been idle. It counts if the page `changed`, or only if a write or the next step `needed` it. */
  keepIf?: 'changed' | 'needed' | undefined;
}

/** Why some input cannot become a step. */
export type Omission = 'unnamed' | 'drag' | 'formatting' | 'deselect' | 'early';

export interface StepReport {
  /** A second report with the same id takes the place of the first, and of those in between. */
  id: number;
  intent: Intent;
  /** How many milliseconds ago the input began. */
  ago: number;
  /** The document as the input found it. Only the first report of an id has it. */
  reading?: Reading | undefined;
  /** What the pointer crossed that may have brought the target up, outermost first. */
  hovered?: (number | TextTarget)[] | undefined;
}

export type Report = StepReport | { omitted: Omission };

import type { Action } from './action';
import type { Step } from './step';

/** The one definition that `act`, its command, the recorder and the reference are derived from. */
export interface Verb<Name extends string = string> {
  name: Name;
  /** For the command's help, with the words of some calls. */
  summary: string;
  examples: string[];
  /** The arguments that it uses. Any other is named in the reply. */
  takes: Partial<Record<Exclude<keyof Action, 'do'>, 'needed' | 'optional'>>;
  /** What follows "Did not", with a target: `hover over`. The default is its name. */
  phrase?: string;
  /** It changes nothing but the view, so read-only mode allows it and nobody is asked. */
  readOnly?: boolean;
  /** It is what a native dialog waits for. */
  answersDialog?: boolean;
  /** It goes on with the work of the action before it. */
  continues?: boolean;
  /** It brings another part of the page on screen, which the reply then shows. */
  scrolls?: boolean;
  /** Its value is the user's own data, and so a variable of a flow; or a text of the page, which may echo one. */
  value?: 'data' | 'page text';
  /** It reads its own result back or has none, so a flow needs no sign of success for it. */
  verified?: boolean;
  /** Gives the action's line, or throws the reason why it failed. */
  run(step: Step): Promise<string>;
}

export function defineVerb<const Name extends string>(verb: Verb<Name>): Verb<Name> {
  return verb;
}

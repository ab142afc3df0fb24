// What no list of models could keep up with is learned from the service's refusals.
import type { Fault } from './faults';
import { NOT_A_STREAM } from './request';

const UNSUPPORTED =
  "(not|n't) (be )?(support|allow|permit|enabled|accept)|unsupported|unrecognized|unknown|no endpoints found|only supported|requires --|must be verified";
const lacks = (feature: string) => `^(?=.*(${feature}))(?=.*(${UNSUPPORTED}))`;
const says = (...patterns: string[]) => {
  const pattern = new RegExp(patterns.join('|'), 'is');
  return ({ details }: Fault) => pattern.test(details.refusal ?? '');
};
const noSuchApi = ({ details }: Fault) => details.kind === 'no-api';
const thinkingSetting = says('thinking\\.\\w', 'thinking: ', 'adaptive thinking', 'anthropic.beta');

interface Rule {
  when(fault: Fault): boolean;
  notice: string;
}

/** In the order in which they are tried. */
export const ADAPTATIONS = {
  responsesApi: {
    when: says('/responses', 'Responses API'),
    notice: "This model needs OpenAI's Responses API, so that is used.",
  },
  chatApi: { when: noSuchApi, notice: 'This endpoint has only Chat Completions, so that is used.' },
  noTemperature: { when: says(lacks('temperature')), notice: 'This model takes no temperature, so it is left out.' },
  keepNotes: {
    when: says('bound to a different conversation'),
    notice: 'This model ties its thinking to old snapshots, so its notes are kept as text.',
  },
  noReasoning: {
    when: says(
      lacks('reasoning_(content|details)'),
      'invalid .?signature.? in .?thinking',
      'invalid_encrypted_content',
    ),
    notice: 'This endpoint does not take earlier reasoning back, so it is left out.',
  },
  noBetas: {
    when: thinkingSetting,
    notice: "This endpoint gives a model's notes only as summaries, so it gets those.",
  },
  noThinkingSetting: { when: thinkingSetting, notice: 'This endpoint takes no thinking setting, so it is left out.' },
  noEffort: {
    when: says("tools with reasoning_effort.*'none'"),
    notice: 'Here this model calls tools only with reasoning off, so it is switched off.',
  },
  noStream: {
    when: says(NOT_A_STREAM, lacks('\\bstream')),
    notice: 'This endpoint does not stream, so replies come whole.',
  },
  textCalls: {
    when: says(lacks('\\btools?\\b|tool_choice|function.?call')),
    notice: 'This model has no tool calling, so calls go as text.',
  },
} satisfies Record<string, Rule>;

export type Adaptation = keyof typeof ADAPTATIONS;

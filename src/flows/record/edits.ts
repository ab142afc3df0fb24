// What a person may change in a flow before saving it.
import { squeeze } from '../../snapshot/format';
import { mapStrings } from '../../utils/strings';
import type { Flow } from '../flow';
import { anyNumbers, type Values, withVariables } from '../template';

const LONGEST_SIGN = 100;

/** A name as typed, fit for a variable. Empty if nothing of it is. */
export const variableName = (text: string): string => (text.match(/[\p{L}\p{N}-]+/gu) ?? []).join('_');

/** `names` gives the new name for an old one. */
export function renamed(flow: Flow, names: ReadonlyMap<string, string>): Flow {
  const nameOf = (name: string): string => names.get(name) ?? name;
  const rename = (text: string): string => text.replace(/(?<!\\)\{\{([^{}]+)\}\}/g, (_, name) => `{{${nameOf(name)}}}`);
  const variables = Object.entries(flow.variables ?? {}).map(([name, value]) => [nameOf(name), value]);
  return {
    ...flow,
    variables: flow.variables && (Object.fromEntries(variables) as Values),
    passwords: flow.passwords?.map(nameOf),
    steps: mapStrings(flow.steps, rename),
  };
}

/** The flow whose last step must be followed by this text, of which the first line counts. */
export function withSign(flow: Flow, picked: string): Flow {
  const line = squeeze(picked.trim().split('\n')[0] ?? '');
  const short = line.length > LONGEST_SIGN ? line.slice(0, LONGEST_SIGN).replace(/ \S*$/, '') : line;
  const text = anyNumbers(withVariables(short, flow.variables ?? {}));
  const last = flow.steps.length - 1;
  const steps = flow.steps.map((step, index) => {
    const { url } = step.expect ?? {};
    return index === last ? { ...step, expect: url ? { url, text } : { text } } : step;
  });
  return { ...flow, steps };
}

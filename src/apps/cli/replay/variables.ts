import { type Flow, variablesOf } from '../../../flows/flow';
import type { Values } from '../../../flows/template';
import { PagehandError } from '../../../utils/errors';

export const environmentName = (variable: string): string =>
  `PAGEHAND_VAR_${variable.toUpperCase().replaceAll('-', '_')}`;

/** The values that the flags give, over those of the environment. */
export function givenVariables(flow: Flow, flags: Values = {}): Values {
  const fromEnvironment = variablesOf(flow).flatMap(({ name }) => {
    const value = process.env[environmentName(name)];
    return value === undefined ? [] : [[name, value]];
  });
  return { ...Object.fromEntries(fromEnvironment), ...flags };
}

/** Throws if a variable has neither a default nor one of these values. */
export function checkComplete(flow: Flow, given: string[]): void {
  const missing = variablesOf(flow).find(({ name, value }) => value === undefined && !given.includes(name))?.name;
  if (!missing) return;
  const how = `Add --var ${missing}=VALUE, or set ${environmentName(missing)}.`;
  throw new PagehandError('input', `The flow needs a value for "${missing}". ${how}`);
}

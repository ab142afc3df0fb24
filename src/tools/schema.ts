import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { quote } from '../snapshot/format';
import { PagehandError } from '../utils/errors';
import { repairArguments, type Schema } from './repair-arguments';
import type { Tool, ToolSpec } from './tool';

/** Checked all the same, but not worth their tokens in every prompt. */
const UNSAID = [
  '$schema',
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'additionalProperties',
];
const specs = new WeakMap<Tool, ToolSpec>();

export function specOf(tool: Tool): ToolSpec {
  const { name, description, readOnly = false } = tool;
  let spec = specs.get(tool);
  if (!spec) {
    const json = JSON.stringify(z.toJSONSchema(tool.input, { io: 'input' }), (key, value) =>
      UNSAID.includes(key) && typeof value !== 'object' ? undefined : value,
    );
    spec = { name, description, readOnly, inputSchema: JSON.parse(json) };
    specs.set(tool, spec);
  }
  return spec;
}

/** Repairs and checks a call's arguments. */
export function parseInput(tool: Tool, given: unknown): unknown {
  const schema = specOf(tool).inputSchema as Schema;
  const input = repairArguments(given ?? {}, schema);
  const { data, error } = z.safeParse(tool.input, input, { error: en().localeError });
  const issues = error?.issues.slice(0, 3).map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`);
  const problem = unknownKey(input, schema) ?? issues?.join('; ');
  if (problem)
    throw new PagehandError('input', `Bad arguments for ${tool.name}: ${problem}. Mend that and call it again.`);
  return data;
}

function unknownKey(value: unknown, { properties, items }: Schema): string | undefined {
  if (Array.isArray(value)) return items && value.map((item) => unknownKey(item, items)).find(Boolean);
  if (typeof value !== 'object' || !value || !properties) return undefined;
  return Object.entries(value)
    .map(([key, each]) =>
      Object.hasOwn(properties, key)
        ? unknownKey(each, properties[key] as Schema)
        : `there is no ${quote(key, 40)}; it takes ${Object.keys(properties).join(', ')}`,
    )
    .find(Boolean);
}

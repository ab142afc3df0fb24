import * as z from 'zod/mini';
import en from 'zod/v4/locales/en.js';
import { quote } from '../snapshot/format';
import { PagehandError } from '../utils/errors';
import { repairArguments, type Schema } from './repair-arguments';
import type { Tool, ToolSpec } from './tool';

const specs = new WeakMap<Tool, ToolSpec>();

export function specOf(tool: Tool): ToolSpec {
  const { name, description, readOnly = false } = tool;
  let spec = specs.get(tool);
  if (!spec) {
    spec = { name, description, readOnly, inputSchema: JSON.parse(JSON.stringify(jsonSchemaOf(tool.input))) };
    specs.set(tool, spec);
  }
  return spec;
}

/**
 * For the few kinds that tools' arguments have: Zod's own generator would be a twentieth of the script tag. Bounds are
 * checked all the same, but are not worth their tokens in every prompt.
 */
function jsonSchemaOf(schema: z.core.$ZodType): object {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  const said = z.globalRegistry.get(schema);
  switch (def.type) {
    case 'optional':
      return { ...jsonSchemaOf(def.innerType), ...said };
    case 'object': {
      const fields = Object.entries(def.shape);
      const required = fields.flatMap(([key, field]) => (field._zod.optin ? [] : key));
      const properties = Object.fromEntries(fields.map(([key, field]) => [key, jsonSchemaOf(field)]));
      return { type: 'object', properties, required: required.length ? required : undefined, ...said };
    }
    case 'array':
      return { type: 'array', items: jsonSchemaOf(def.element), ...said };
    case 'enum':
      return { type: 'string', enum: Object.values(def.entries), ...said };
    default:
      return { type: 'format' in def && def.format === 'safeint' ? 'integer' : def.type, ...said };
  }
}

/** Repairs and checks a call's arguments. */
export function parseInput(tool: Tool, given: unknown): unknown {
  const schema = specOf(tool).inputSchema as Schema;
  const input = repairArguments(given ?? {}, schema);
  const { data, error } = z.safeParse(tool.input, input, { error: en().localeError });
  const issues = error?.issues.slice(0, 3).map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`);
  const problem = unknownKey(input, schema) ?? issues?.join('; ');
  if (problem) throw new PagehandError('input', `Bad arguments: ${problem}. Mend that and call it again.`);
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

import * as z from 'zod';
import { quote } from '../snapshot/format';
import { PagehandError } from '../utils/errors';
import type { Tool, ToolSpec } from './tool';

interface Schema {
  type?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
}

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

/** Checks a call's arguments, after mending what can only mean one thing: `null`, "12" for 12, 12 for "12". */
export function parseInput(tool: Tool, input: unknown): unknown {
  const refuse = (problem: string): never => {
    throw new PagehandError('input', `Bad arguments for ${tool.name}: ${problem}. Mend that and call it again.`);
  };
  const mend = (value: unknown, { type, properties, items }: Schema): unknown => {
    if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
    if (typeof value === 'string')
      return mendText(value, type, (parsed) => mend(parsed, { type, properties, items } as Schema));
    if (typeof value !== 'object' || value === null) return value;
    if (items) return (Array.isArray(value) ? value : [value]).map((item) => mend(item, items));
    if (!properties || Array.isArray(value)) return value;
    const given = Object.entries(value).filter(([, each]) => each !== null && each !== undefined);
    return Object.fromEntries(
      given.map(([key, each]) => {
        if (!Object.hasOwn(properties, key))
          refuse(`there is no ${quote(key, 40)}; it takes ${Object.keys(properties).join(', ')}`);
        return [key, mend(each, properties[key] as Schema)];
      }),
    );
  };
  const parsed = tool.input.safeParse(mend(input ?? {}, specOf(tool).inputSchema as Schema));
  if (parsed.success) return parsed.data;
  return refuse(
    parsed.error.issues
      .slice(0, 3)
      .map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`)
      .join('; '),
  );
}

function mendText(text: string, type: string | undefined, again: (parsed: unknown) => unknown): unknown {
  if (!text.trim()) return undefined;
  try {
    const parsed: unknown = JSON.parse(type === 'integer' ? text.replace(/^\[(\d+)\]$/, '$1') : text);
    return typeof parsed === 'string' ? text : again(parsed);
  } catch {
    return text;
  }
}

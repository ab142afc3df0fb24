/** As much of JSON Schema as tools' arguments use. */
export interface Schema {
  type?: unknown;
  /** `JSON` marks a string that holds it. */
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/**
 * Gives each value the type that its schema asks for, where it can only mean one thing: `"12"` for 12, 12 for `"12"`,
 * one item for a list, `null` for nothing. `parse` reads a list or an object that was sent as text.
 */
export function repairArguments(value: unknown, schema: Schema | undefined, parse = parseJson): unknown {
  const { type, properties, required, items } = schema ?? {};
  if (schema?.description === 'JSON' && typeof value === 'object' && value) return JSON.stringify(value);
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  if (typeof value === 'string' && typeof type === 'string') {
    if (!value.trim()) return undefined;
    const isNested = type === 'array' || type === 'object';
    const parsed = isNested ? parse(value) : parseJson(value.toLowerCase().replace(/^\[(\d+)\]$/, '$1'));
    return parsed === undefined || typeof parsed === 'string' ? value : repairArguments(parsed, schema, parse);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (items) return (Array.isArray(value) ? value : [value]).map((item) => repairArguments(item, items, parse));
  if (!properties || Array.isArray(value)) return value;
  const entries = Object.entries(value).flatMap(([key, given]) => {
    const each = repairArguments(given, Object.hasOwn(properties, key) ? properties[key] : undefined, parse);
    return each === undefined || (each === null && !required?.includes(key)) ? [] : [[key, each]];
  });
  return Object.fromEntries(entries);
}

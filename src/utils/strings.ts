/** The fields of a reply that hold our own fixed words, which programs compare. */
const KEYWORDS = new Set(['kind', 'type', 'verb', 'status', 'code', 'role', 'state', 'method', 'snapshotId']);

/** A copy of a reply's data with `change` applied to each text in it. In `data`, which is the page's, keys are text too. */
export function mapStrings<Value>(value: Value, change: (text: string) => string, foreign = false): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => mapStrings(each, change, foreign)) as Value;
  const entries = Object.entries(value).flatMap(([key, each]) => {
    if (each === undefined) return [];
    if (foreign) return [[change(key), mapStrings(each, change, true)]];
    return [[key, KEYWORDS.has(key) ? each : mapStrings(each, change, key === 'data')]];
  });
  return Object.fromEntries(entries);
}

import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { TOOLS } from '../../src/tools/all';
import { specOf } from '../../src/tools/schema';

test.each(TOOLS)("the schema of $name is Zod's own, without the bounds", (tool) => {
  const whole = JSON.stringify(z.toJSONSchema(tool.input, { io: 'input' }), (key, value) =>
    /^(\$schema|(min|max)(imum|Length|Items)|additionalProperties)$/.test(key) ? undefined : value,
  );
  expect(specOf(tool).inputSchema).toEqual(JSON.parse(whole));
});

test('the default tools take at most 1,100 tokens', () => {
  const specs = TOOLS.filter(({ optIn }) => !optIn).map(specOf);
  const listed = specs.map(({ readOnly, ...spec }) => ({ ...spec, annotations: { readOnlyHint: readOnly } }));
  expect(encode(JSON.stringify(listed)).length).toBeLessThanOrEqual(1100);
});

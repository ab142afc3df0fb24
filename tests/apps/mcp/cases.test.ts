import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CASES, runCase } from '../../support/cases';
import { ROOT } from '../../support/site';
import { useStage } from '../../support/stage';

const stage = useStage();

test.each(CASES)('%s', async (name) => {
  await stage.go(`${stage.site.origin}/${name}.html`);
  await runCase(name, stage.mcp, stage.evaluate);
});

test('each case has a second page among the tests', () => {
  const folder = join(ROOT, 'tests');
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.test.ts'));
  const source = files.map((file) => readFileSync(join(folder, file), 'utf8'));
  expect(CASES.filter((name) => !new RegExp(`test\\(['"]${name}: `).test(source.join()))).toEqual([]);
});

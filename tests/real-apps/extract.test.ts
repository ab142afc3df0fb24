import { encode } from 'gpt-tokenizer';
import { afterAll, expect, test } from 'vitest';
import { useStage } from '../support/stage';
import { startGitea } from './support/gitea';

const gitea = await startGitea();
const stage = useStage();
afterAll(() => gitea.stop());

test("Gitea's 26 open bugs, on two pages, come in one call of at most 1,000 tokens", async () => {
  const bugs = await gitea.api('/repos/boss/tracker/issues?state=open&labels=bug&limit=50');
  await stage.go(`${gitea.url}/boss/tracker/issues?state=open&labels=${bugs[0].labels[0].id}`);
  const reply = await stage.ok('extract', { next: true });
  expect(reply).toMatch(/^Extracted 26 rows from 2 pages\. Reached the end\./);
  const [columns, ...rows] = reply
    .split('\n')
    .filter((line) => line.includes('|'))
    .map((line) => line.split('|'));
  const column = (name) => rows.map((row) => row[columns.indexOf(name)]);
  expect(column('title').sort()).toEqual(bugs.map(({ title }) => title).sort());
  expect(column('link').sort()).toEqual(bugs.map(({ number }) => `/boss/tracker/issues/${number}`).sort());
  expect(reply).toContain('labels = bug');
  console.log(`${encode(reply).length} tokens`);
  expect(encode(reply).length).toBeLessThanOrEqual(1000);
});

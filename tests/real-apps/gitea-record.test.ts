import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { startChromium } from '../support/chromium';
import { personAt, runPlaywright, typeInto } from '../support/person';
import { useShell } from '../support/shell';
import { ADMIN, startGitea } from './support/gitea';

const gitea = await startGitea();
afterAll(() => gitea.stop());
const shell = useShell();

const ROWS = Array.from({ length: 20 }, (_, n) => [`Printer ${n} jams`, `Seen on floor ${n}, "east" wing`]);

async function newIssues() {
  const issues = await gitea.api('/repos/boss/tracker/issues?limit=50');
  return issues
    .filter(({ number }) => number > 60)
    .sort((a, b) => a.number - b.number)
    .map(({ title, body, labels }) => [title, body, labels.map(({ name }) => name).join()]);
}

test('an issue that a person files once is filed by the exported test, and for 20 rows', async () => {
  const chromium = await startChromium();
  onTestFinished(() => chromium.close());
  const [page] = (await personAt(chromium.endpoint)).pages();
  const start = `${gitea.url}/user/login?redirect_to=/boss/tracker/issues`;
  const { output, child, ended } = shell.start(['record', start, '--save', 'issue.yaml', '--cdp', chromium.endpoint]);
  onTestFinished(() => child.kill());
  const printed = (text) => vi.waitFor(() => expect(output.err).toContain(text), 120_000);

  await printed('Recording');
  await typeInto(page.getByLabel('Username'), ADMIN.name);
  await page.keyboard.press('Tab');
  await typeInto(page.getByLabel('Password'), ADMIN.password);
  await page.keyboard.press('Enter');
  await printed('"Enter"');
  await page.getByRole('link', { name: 'New Issue' }).click();
  await printed('"New Issue"');
  await typeInto(page.getByPlaceholder('Title'), 'Demo reprot');
  for (const key of ['Backspace', 'Backspace', 'Backspace', 'o', 'r', 't']) await page.keyboard.press(key);
  await typeInto(page.getByPlaceholder('Leave a comment'), 'First line\nSecond line');
  await page.locator('.issue-content-right').getByText('Labels', { exact: true }).click();
  await page.locator('.issue-content-right .menu').getByText('bug').click();
  await page.getByPlaceholder('Title').click();
  await page.getByRole('button', { name: 'Create Issue' }).click();
  await page.waitForURL('**/issues/61');
  child.kill('SIGINT');
  const { code, err } = await ended;
  const flow = shell.read('issue.yaml');
  expect([code, err.includes('Not recorded')], err).toEqual([0, false]);
  expect(flow + err).not.toContain(ADMIN.password);
  const shown = ['Demo report', 'First line\r\nSecond line', 'bug'];
  expect(await newIssues()).toEqual([shown]);

  const env = { PAGEHAND_VAR_PASSWORD: ADMIN.password };
  const source = await shell.ok('export', 'issue.yaml', '--to', 'playwright');
  expect(source).not.toContain(ADMIN.password);
  expect(await runPlaywright({ issue: source }, env, 80_000), source).toEqual({ issue: '' });
  expect(await newIssues()).toEqual([shown, shown]);

  const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
  shell.write('rows.csv', ['Title,Leave a comment', ...ROWS.map((row) => row.map(quoted).join())].join('\n'));
  const login = ['--var', `username_or_email_address=${ADMIN.name}`];
  const batch = await shell.start(['replay', 'issue.yaml', '--data', 'rows.csv', '--timeout', 60, ...login], { env })
    .ended;
  expect(batch.out, batch.err + flow).toContain('20 done');
  const replayed = ROWS.map((row) => [...row, 'bug']);
  expect(await newIssues()).toEqual([shown, shown, ...replayed]);
}, 900_000);

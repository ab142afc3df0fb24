import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, expect, test, vi } from 'vitest';
import { act, startModel } from '../support/model';
import { useShell } from '../support/shell';
import { ADMIN, startGitea } from './support/gitea';

const gitea = await startGitea();
afterAll(() => gitea.stop());
const shell = useShell();

/** The issues that the rows made, as "title: body". */
async function filed() {
  const pages = await Promise.all(
    [1, 2, 3].map((page) => gitea.api(`/repos/boss/tracker/issues?state=all&limit=50&page=${page}`)),
  );
  const issues = new Map(pages.flat().map((issue) => [issue.number, issue]));
  return [...issues.values()]
    .filter(({ title }) => title.startsWith('Row '))
    .map(({ title, body }) => `${title}: ${body}`);
}

test('a flow saved on Gitea files 50 issues with no model, each at most once, through a kill', async ({
  onTestFinished,
}) => {
  const model = await startModel([
    (turn) =>
      act(
        { do: 'fill', uid: turn.uid('Username'), value: ADMIN.name },
        { do: 'fill', uid: turn.uid(':textbox,required Password'), value: ADMIN.password },
        { do: 'click', uid: turn.uid(':button Sign In') },
      ),
    'DONE: Signed in.',
    (turn) =>
      act(
        { do: 'fill', uid: turn.uid('Title'), value: 'Printer is on fire' },
        { do: 'fill', uid: turn.uid('Leave a comment'), value: 'Since this morning.' },
        { do: 'click', uid: turn.uid('Create Issue') },
      ),
    'DONE: Filed.',
  ]);
  onTestFinished(model.close);
  const flags = ['--profile', join(shell.temporary, 'signed-in'), ...model.flags];
  await shell.ok('run', 'Sign in', '--url', `${gitea.url}/user/login`, ...flags);
  await shell.ok(
    'run',
    'File an issue',
    '--url',
    `${gitea.url}/boss/tracker/issues/new`,
    '--save',
    'issue.yaml',
    ...flags,
  );
  const asked = model.requests.length;

  const rows = Array.from({ length: 50 }, (_, n) => [`Row ${n + 1}; 第${n + 1}行`, `Seen "${n}" times`]);
  const quoted = rows.map((cells) => cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(';'));
  shell.write('rows.csv', `\ufeffTITLE;Leave a comment\r\n${quoted.join('\r\n')}\r\n;\r\n`);
  const replay = () =>
    shell.start(['replay', 'issue.yaml', '--data', 'rows.csv', '--concurrency', 3, '--timeout', 60, ...flags]);

  const first = replay();
  await vi.waitFor(() => expect(first.output.err).toContain('[25/50]'), { timeout: 400_000, interval: 50 });
  first.child.kill('SIGKILL');
  await first.ended;
  await vi.waitFor(() => expect(shell.browsers()).toEqual([]), 60_000);
  expect((await filed()).length).toBeLessThan(50);
  const { out } = await replay().ended;

  const results = parse(shell.read('rows.results.csv'), { bom: true, columns: true });
  const issues = await filed();
  expect(results.map(({ title }) => title)).toEqual(rows.map(([title]) => title));
  for (const [index, { status, message }] of results.entries()) {
    const count = issues.filter((issue) => issue === rows[index].join(': ')).length;
    expect(['done 1', 'unknown 0', 'unknown 1'], message).toContain(`${status} ${count}`);
  }
  expect(new Set(issues).size).toBe(issues.length);
  const unknown = results.filter(({ status }) => status === 'unknown').map(({ row }) => row);
  expect(unknown.length).toBeLessThanOrEqual(3);
  if (unknown.length) expect(out).toContain(`row ${unknown.join(', ')}.`);
  expect(model.requests).toHaveLength(asked);
}, 900_000);

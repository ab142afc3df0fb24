import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, expect, test, vi } from 'vitest';
import { act, startModel } from '../support/model';
import { useShell } from '../support/shell';
import { ADMIN, startGitea } from './support/gitea';

const gitea = await startGitea();
afterAll(() => gitea.stop());
const shell = useShell();

const [ROWS, LANES, PASSWORD] = [200, 3, 'dummy-pass-456'];
/** Gitea answers each of these with the status 200 and the form again. */
const FAULTS = [{ email: 'boss@example.test' }, { username: 'ghost' }, { password: 'q7z' }];
const rows = Array.from({ length: ROWS }, (_, n) => ({
  username: `member${n}`,
  email: `member${n}@example.test`,
  password: PASSWORD,
  refused: n % 5 === 2,
  ...(n % 5 === 2 && FAULTS[n % FAULTS.length]),
}));

async function accounts() {
  const pages = await Promise.all([1, 2, 3, 4].map((page) => gitea.api(`/admin/users?limit=50&page=${page}`)));
  return pages.flat().map(({ login, email }) => `${login} ${email}`);
}

test('200 accounts, of which Gitea refuses 40, get their true status through two kills', async ({ onTestFinished }) => {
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
        { do: 'fill', uid: turn.uid('Username'), value: 'demo' },
        { do: 'fill', uid: turn.uid('Email Address'), value: 'demo@example.test' },
        { do: 'fill', uid: turn.uid(':textbox,required Password'), value: PASSWORD },
        { do: 'click', uid: turn.uid(':button Create User Account') },
      ),
    'DONE: Created.',
  ]);
  onTestFinished(model.close);
  const flags = ['--profile', join(shell.temporary, 'signed-in'), ...model.flags];
  await shell.ok('run', 'Sign in', '--url', `${gitea.url}/user/login`, ...flags);
  await shell.ok('run', 'Add a user', '--url', `${gitea.url}/-/admin/users/new`, '--save', 'user.yaml', ...flags);
  const asked = model.requests.length;

  const lines = rows.map(({ username, email, password }) => [username, email, password].join(';'));
  shell.write('rows.csv', `\ufeffUSERNAME;Email Address;Password\r\n${lines.join('\r\n')}\r\n;;\r\n`);
  const replay = () =>
    shell.start(['replay', 'user.yaml', '--data', 'rows.csv', '--concurrency', LANES, '--timeout', 60, ...flags]);

  /** The rows whose last line in the journal is the one written before a step. */
  function underWay() {
    const entries = shell.read('rows.results.csv.journal').split('\n').slice(1, -1);
    const last = new Map(entries.map((line) => JSON.parse(line)).map(({ number, message }) => [number, message]));
    return [...last].flatMap(([number, message]) => (message.startsWith('Interrupted') ? number : []));
  }
  for (const [kills, count] of [60, 130].entries()) {
    const { output, child, ended } = replay();
    await vi.waitFor(() => expect(output.err).toContain(`[${count}/${ROWS}]`), { timeout: 600_000, interval: 50 });
    child.kill('SIGKILL');
    await ended;
    await vi.waitFor(() => expect(shell.browsers()).toEqual([]), 60_000);
    expect(underWay().length).toBeLessThanOrEqual((kills + 1) * LANES);
  }
  const killed = underWay().sort((a, b) => a - b);
  const { out } = await replay().ended;

  const results = parse(shell.read('rows.results.csv'), { bom: true, columns: true });
  const stored = await accounts();
  expect(results).toHaveLength(ROWS);
  for (const [index, { status, message }] of results.entries()) {
    const { username, email, refused } = rows[index];
    if (killed.includes(index + 2)) continue;
    // A row that was sent twice would be stored, and failed.
    expect([status, stored.includes(`${username} ${email}`)], message).toEqual([refused ? 'failed' : 'done', !refused]);
    if (refused) expect(message).toMatch(/already used|is reserved|cannot be less than/);
  }
  expect(results.filter(({ status }) => status === 'unknown').map(({ row }) => Number(row))).toEqual(killed);
  if (killed.length) expect(out).toContain(`row ${killed.join(', ')}.`);
  expect(shell.read('rows.results.csv') + shell.read('rows.results.csv.journal')).not.toContain(PASSWORD);
  expect(model.requests).toHaveLength(asked);
}, 1_800_000);

import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { readRows } from '../../src/apps/cli/batch/rows';
import { parseFlow } from '../../src/flows';
import { startModel } from '../support/model';
import { useShell } from '../support/shell';
import { serve } from '../support/site';

const site = await serve();
afterAll(() => site.close());
const shell = useShell();
const eventually = (check) => vi.waitFor(check, { timeout: 40_000, interval: 50 });

let joined = [];
/** The server takes this name and never answers. */
let stuck: string | undefined;
beforeEach(() => {
  [joined, stuck] = [[], undefined];
});
const names = () => joined.map(({ name }) => name).sort();
const html = { 'content-type': 'text/html; charset=utf-8' };
const url = site.route('/join', async (request, response) => {
  const form =
    '<form method="post"><label>Full name <input name="name"></label><label>City <input name="city"></label><button>Join</button></form>';
  if (request.method === 'GET') return response.writeHead(200, html).end(form);
  const { name, city } = Object.fromEntries(new URLSearchParams(await text(request)));
  if (name === 'Banned') return response.writeHead(200, html).end(`<p role="alert">Not you</p>${form}`);
  joined.push({ name, city, cookie: request.headers.cookie });
  if (name !== stuck) response.writeHead(200, { ...html, 'set-cookie': 'member=1' }).end('<h1>Welcome</h1>');
});
const source = `version: 1
variables: { city: Tartu }
steps:
  - { do: open, value: "${url}" }
  - { do: fill, on: { role: textbox, name: Full name }, value: "{{full_name}}" }
  - { do: fill, on: { role: textbox, name: City }, value: "{{city}}" }
  - { do: click, on: { role: button, name: Join }, expect: { text: Welcome } }
`;
shell.write('join.yaml', source);
const command = (data, ...flags) => ['replay', 'join.yaml', '--data', data, ...flags];
const results = (name) => parse(shell.read(`${name}.results.csv`), { bom: true, columns: true });
const statuses = (name) => results(name).map(({ status }) => status);

describe('replay --data', () => {
  test('runs each row once, in a context of its own, and writes a result for each', async () => {
    const data = shell.write('a.csv', 'full_name,city\nAnn,Oslo\nBanned,Rome\n=1+1,北京\nAnn,Oslo\n');
    const first = await shell.run(...command(data, '--concurrency', 2, '--timeout', 2));
    expect(first).toMatchObject({ code: 1, out: expect.stringContaining('4 rows: 3 done, 1 failed') });
    expect(names()).toEqual(['=1+1', 'Ann', 'Ann']);
    expect(joined.filter(({ cookie }) => cookie)).toEqual([]);
    expect(results('a')).toMatchObject([
      { row: '2', status: 'done' },
      { row: '3', status: 'failed', message: expect.stringContaining('Not you') },
      { full_name: "'=1+1", city: '北京' },
      { status: 'done' },
    ]);

    shell.write(data, 'City;Full Name\nBern;Zoe\nOslo;Ann\n北京;=1+1\nOslo;Ann\n');
    await shell.ok(...command(data));
    expect(names()).toEqual(['=1+1', 'Ann', 'Ann', 'Zoe']);
    expect(shell.browsers()).toEqual([]);
  });

  test('after a kill, reports the row that was in flight and sends no row twice', async () => {
    const data = shell.write('b.csv', 'full_name\nAnn\nBob\nCy\n');
    stuck = 'Bob';
    const first = shell.start(command(data));
    await eventually(() => expect(names()).toEqual(['Ann', 'Bob']));
    expect(statuses('b')).toEqual(['done']);
    expect(await shell.run(...command(data))).toMatchObject({
      code: 2,
      err: expect.stringContaining('Another replay'),
    });
    first.child.kill('SIGKILL');
    await first.ended;
    appendFileSync(join(shell.cwd, 'b.results.csv.journal'), '{"key":"cut sh');

    stuck = undefined;
    expect(await shell.run(...command(data))).toMatchObject({
      code: 1,
      out: expect.stringContaining('not sent again: row 3'),
    });
    expect(names()).toEqual(['Ann', 'Bob', 'Cy']);
    expect(statuses('b')).toEqual(['done', 'unknown', 'done']);
    await shell.ok(...command(data, '--retry', 'unknown'));
    expect(names()).toEqual(['Ann', 'Bob', 'Bob', 'Cy']);
  });

  test('goes on in a new browser when its browser dies', async () => {
    await eventually(() => expect(shell.browsers()).toEqual([]));
    stuck = 'Ann';
    const batch = shell.start(command(shell.write('c.csv', 'full_name\nAnn\nBob\n')));
    await eventually(() => expect(names()).toEqual(['Ann']));
    for (const pid of shell.browsers()) process.kill(pid, 'SIGKILL');
    expect((await batch.ended).code).toBe(1);
    expect(statuses('c')).toEqual(['unknown', 'done']);
  });

  test('leaves rows pending when there is no browser', async () => {
    const data = shell.write('d.csv', 'full_name\nAnn\n');
    const { code, out } = await shell.run(...command(data, '--cdp', site.origin, '--json'));
    expect([code, JSON.parse(out)]).toMatchObject([4, { pending: 1, failed: 0 }]);
    await shell.ok(...command(data));
    expect(names()).toEqual(['Ann']);
  });

  test("gives every row a profile's login", async () => {
    const login = site.route('/login', (_, response) => response.setHeader('set-cookie', 'user=ann').end('In'));
    await shell.ok('open', login, '--profile', 'work');
    await shell.ok('close');
    await shell.ok(...command(shell.write('e.csv', 'full_name\nA\nB\nC\n'), '--profile', 'work', '--concurrency', 2));
    expect(joined.map(({ cookie }) => cookie)).toEqual(['user=ann', 'user=ann', 'user=ann']);
  });

  test('asks the model once for a mend that every row needs', async ({ onTestFinished }) => {
    const model = await startModel([{ call: ['take_snapshot', {}] }, (turn) => `${turn.uid('Join')}`]);
    onTestFinished(model.close);
    shell.write('old.yaml', source.replace('name: Join', 'name: Sign up'));
    await shell.ok(
      'replay',
      'old.yaml',
      '--data',
      shell.write('f.csv', 'full_name\nA\nB\n'),
      '--heal',
      '--timeout',
      2,
      ...model.flags,
    );
    expect([names(), model.requests.length]).toEqual([['A', 'B'], 2]);
  });

  test("will not run rows side by side in the user's own browser", async () => {
    const { code, err } = await shell.run(
      ...command(shell.write('h.csv', 'full_name\nAnn\n'), '--extension', '--concurrency', 2),
    );
    expect([code, err]).toEqual([2, expect.stringContaining('one at a time')]);
  });

  test('names an encoding that it cannot read, and reads it when told', async () => {
    const data = shell.write('g.csv', Buffer.from('full_name\nJosé\n', 'latin1'));
    expect(await shell.run(...command(data))).toMatchObject({ code: 2, err: expect.stringContaining('--encoding') });
    await shell.ok(...command(data, '--encoding', 'windows-1252'));
    expect(names()).toEqual(['José']);
  });
});

describe('a data file', () => {
  const read = (data) =>
    readRows(data, parseFlow(source), { name: 'rows.csv', variables: {}, ignore: [] }).map(({ values }) => values);

  test.each([
    'full_name,city\n"Acme, Inc",007\n',
    'Full Name;CITY\r\nAcme, Inc;007\r\n;\r\n\r\n',
    'city\tfullname\r007\tAcme, Inc',
    'Members, spring\n\nfull_name , city,,\n\n"Acme, Inc", 007,,\n',
    'sep=;\nfull_name;city\nAcme, Inc;007\n',
  ])('gives the same rows as %j', (data) => {
    expect(read(data)).toEqual([{ full_name: 'Acme, Inc', city: '007' }]);
  });

  test.each([
    ['Ann,Oslo\n', /needs a header row/],
    ['full_name,city\n', /no rows/],
    ['full_name,cty\nAnn,Oslo\n', /no variable for the column "cty"/],
    ['full_name,city\nAcme, Inc,Oslo\n', /row 2 has 3 cells.*quotes/],
    ['full_name,Full name\nAnn,Bob\n', /two columns/],
    ['full_name,city\nAnn,Oslo\nfull_name,city\n', /row 3 repeats the header/],
    ['full_name,city\n"Ann,Oslo\nBob,Rome\n', /not valid CSV/],
    ['full_name,city\nAnn,1\nTotal,1\n', /row 3 looks like a total/],
    ['full_name,city\n,(km)\nAnn,1\n', /row 2 looks like units/],
    ['city\nOslo\n', /needs a value for "full_name"/],
    ['full_name\n{{secret:KEY}}\n', /row 2.*names a secret/],
  ])('is refused with its cause: %j', (data, message) => {
    expect(() => read(data)).toThrow(message);
  });
});

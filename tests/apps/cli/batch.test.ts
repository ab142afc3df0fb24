import { appendFileSync, existsSync, linkSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { readWorkbook } from '../../../src/flows/batch/read-workbook';
import { startModel } from '../../support/model';
import { useShell } from '../../support/shell';
import { serve } from '../../support/site';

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
const withCities = (data, ...flags) => ['replay', 'join.yaml', '--data', data, ...flags];
const command = (data, ...flags) => withCities(data, '--var', 'city=Tartu', ...flags);
const results = (name) => parse(shell.read(`${name}.results.csv`), { bom: true, columns: true });
const statuses = (name) => results(name).map(({ status }) => status);

test('extract --out writes rows as a workbook, and refuses text', async () => {
  const cells = [
    ['Part', '2024'],
    ['007', '=1+1'],
    ['Nut, "M5"', '1.50'],
    ['Bolt', '-2'],
  ];
  const table = cells.map((row, index) => `<tr>${row.map((cell) => `<t${index ? 'd' : 'h'}>${cell}`).join('')}`);
  expect(await shell.ok('extract', site.page(`<table>${table.join('')}</table>`), '--out', 'parts.xlsx')).toBe('');
  const [{ rows }] = await readWorkbook(readFileSync(join(shell.cwd, 'parts.xlsx')), 'parts.xlsx');
  expect(rows.map((row) => row.cells)).toEqual(cells);
  const { code, err } = await shell.run('extract', site.page('<p>Only words.</p>'), '--out', 'words.xlsx');
  expect([code, err]).toEqual([1, expect.stringContaining('no table or list')]);
});

describe('replay --data', () => {
  test('runs each row once, in a context of its own, and writes a result for each', async () => {
    const data = shell.write('a.csv', 'full_name,city\nAnn,Oslo\nBanned,Rome\n=1+1,北京\nAnn,Oslo\n');
    const first = await shell.run(...withCities(data, '--concurrency', 2, '--timeout', 2));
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
    await shell.ok(...withCities(data));
    expect(names()).toEqual(['=1+1', 'Ann', 'Ann', 'Zoe']);
    expect(shell.browsers()).toEqual([]);
  });

  test('after a kill, reports the row that was in flight and sends no row twice', async () => {
    const data = shell.write('b.csv', 'full_name\nAnn\nBob\nCy\n');
    stuck = 'Bob';
    const first = shell.start(command(data));
    await eventually(() => expect(names()).toEqual(['Ann', 'Bob']));
    expect(statuses('b')).toEqual(['done']);
    symlinkSync(shell.cwd, join(shell.cwd, 'linked'));
    symlinkSync(data, join(shell.cwd, 'soft.csv'));
    linkSync(join(shell.cwd, data), join(shell.cwd, 'hard.csv'));
    for (const path of [data, `linked/${data}`, 'soft.csv', 'hard.csv']) {
      const { code, err } = await shell.run(...command(path));
      expect([code, err], path).toEqual([2, expect.stringContaining('Another replay')]);
    }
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

    for (const path of ['soft.csv', 'hard.csv']) await shell.ok(...command(path));
    await shell.ok(...command(data, '--out', 'b.xlsx'));
    expect(names()).toHaveLength(4);
    const [{ rows }] = await readWorkbook(readFileSync(join(shell.cwd, 'b.xlsx')), 'b.xlsx');
    expect(rows.map(({ cells }) => cells[1])).toEqual(['status', 'done', 'done', 'done']);
    expect(await shell.run(...command(data, '--out', 'hard.csv'))).toMatchObject({
      code: 2,
      err: expect.stringContaining('would overwrite'),
    });
  });

  test('stops for edited rows and for another site, and goes on as it says', async () => {
    const data = shell.write('i.csv', 'full_name\n007\n');
    await shell.ok(...command(data));
    shell.write(data, 'full_name\n7\n');
    const edited = await shell.run(...command(data));
    expect([edited.code, edited.err]).toEqual([2, expect.stringContaining('- row 2, done: "007"\n+ row 2: "7"')]);
    await shell.ok(...command(data, '--changed', 'same'));
    const elsewhere = command(data, '--url', `${site.other}/join`);
    expect(await shell.run(...elsewhere)).toMatchObject({ code: 2, err: expect.stringContaining('--out') });
    expect(names()).toEqual(['007']);
    await shell.ok(...elsewhere, '--out', 'elsewhere.csv');
    expect(names()).toEqual(['007', '7']);
  });

  test('prints a template that --dry-run takes, with no browser and no results', async () => {
    shell.write('filled.yaml', source.replace('{ city: Tartu }', '{ city: "=Tartu, EE", full_name: "007" }'));
    const template = await shell.ok('replay', 'filled.yaml', '--template');
    expect(parse(template, { bom: true })).toEqual([
      ['full_name', 'city'],
      ['007', "'=Tartu, EE"],
    ]);
    await shell.ok('replay', 'filled.yaml', '--template', '--out', 'j.xlsx');
    for (const data of [shell.write('j.csv', template), 'j.xlsx']) {
      const out = await shell.ok(...withCities(data, '--dry-run', '--cdp', site.origin));
      expect(out).toMatch(/Row 2:.*"Full name" with "007".*"City" with "=Tartu, EE".*1 of 1 rows would be sent/s);
    }
    expect(existsSync(join(shell.cwd, 'j.results.csv'))).toBe(false);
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
    const model = await startModel([{ call: ['take_snapshot', {}] }, (turn) => `DONE: ${turn.uid('Join')}`]);
    onTestFinished(model.close);
    shell.write('old.yaml', source.replace('name: Join', 'name: Sign up'));
    await shell.ok(
      'replay',
      'old.yaml',
      '--data',
      shell.write('f.csv', 'full_name\nA\nB\n'),
      '--var',
      'city=Tartu',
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

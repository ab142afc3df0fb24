import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { parseFlow } from '../../../src/flows';
import { readData, writeSheet } from '../../../src/flows/batch';
import { ROOT } from '../../support/site';

const flow = parseFlow(`version: 1
variables: { city: Tartu }
steps:
  - { do: fill, on: { role: textbox, name: Full name }, value: "{{full_name}}" }
  - { do: fill, on: { role: textbox, name: City }, value: "{{city}}" }
`);
const read = async (data, options = {}) =>
  (await readData(Buffer.from(data), flow, { name: 'rows', ...options })).rows.map(({ values }) => values);
const refusal = (message, code = 'input') => ({ code, message: expect.stringMatching(message) });
// Written by XlsxWriter.
const workbook = (name) => readFileSync(join(ROOT, 'tests/fixtures/workbooks', `${name}.xlsx`));

describe('a CSV file', () => {
  test.each([
    'full_name,city\n"Acme, Inc",007\n',
    '\ufeffFull Name;CITY\r\nAcme, Inc;007\r\n;\r\n\r\n',
    'city\tfullname\r007\tAcme, Inc',
    'Members, spring\n\nfull_name , city,,\n\n"Acme, Inc", 007,,\n',
    'sep=;\nfull_name;city\nAcme, Inc;007\n',
  ])('gives the same rows as %j', async (data) => {
    expect(await read(data)).toEqual([{ full_name: 'Acme, Inc', city: '007' }]);
  });

  test.each([
    ['Ann,Oslo\n', /needs a header row/],
    ['full_name,city\n', /no rows/],
    ['full_name,cty\nAnn,Oslo\n', /no variable for the column "cty"/],
    ['full_name,city\nAcme, Inc,Oslo\n', /row 2 has 3 cells.*quotes/],
    ['full_name,Full name\nAnn,Bob\n', /two columns/],
    ['full_name,city\nAnn,Oslo\n\nfull_name,city\n', /row 4 repeats the header/],
    ['full_name,city\n"Ann,Oslo\nBob,Rome\n', /not valid CSV/],
    ['full_name,city\nAnn,1\nTotal,1\n', /row 3 looks like a total/],
    ['full_name,city\n,(km)\nAnn,1\n', /row 2 looks like units/],
    ['full_name,city,note\nAnn,Oslo,\n,,ask again\n', /row 3 has no value/],
    ['full_name,city\nAnn\0,Oslo\n', /row 2 has a control character under "full_name"/],
    ['full_name\nAnn\n', /no column fills the variable "city".*--var city=VALUE/],
    ['full_name,city\n{{secret:KEY}},Oslo\n', /row 2.*names a secret/],
  ])('is refused with its cause: %j', async (data, message) => {
    await expect(read(data)).rejects.toMatchObject(refusal(message));
  });
});

describe('a workbook', () => {
  test.each(['cells', 'cells-1904'])('gives its cells as the sheet shows them: %s', async (name) => {
    const rows = await read(workbook(name));
    expect(Object.fromEntries(rows.map(({ full_name, city }) => [full_name, city]))).toEqual({
      text: '007',
      zeros: '007',
      decimals: '1.50',
      sum: '0.3',
      long: '123456789012345',
      percent: '25%',
      money: '1,234.50 €',
      date: '01.03.2024',
      'regional date': '2024-03-01',
      time: '14:30',
      flag: 'TRUE',
      lines: 'a\nb',
      empty: '',
      formula: '2',
      rich: '北京',
      merged: 'Oslo',
      'merged too': 'Oslo',
    });
  });

  test('gives the sheet that is asked for', async () => {
    expect(await read(workbook('sheets'), { sheet: 'south' })).toMatchObject([{ city: 'South' }, { city: 'South' }]);
  });

  test.each([
    [undefined, /the sheets "North", "South".*--sheet/],
    ['West', /no sheet "West". It has "North"/],
    ['Filtered', /row 3 is hidden/],
    ['Error', /cell B3 holds the error #N\/A/],
  ])('is refused with its cause: sheet %s', async (sheet, message) => {
    await expect(read(workbook('sheets'), { sheet })).rejects.toMatchObject(refusal(message));
  });

  test('is refused when it is cut short, of another kind, or huge', async () => {
    const xls = Buffer.from('d0cf11e0a1b11ae1'.padEnd(1024, '0'), 'hex');
    const archive = zipSync({ 'content.xml': new Uint8Array(9) }, { level: 0 });
    for (const bytes of [workbook('cells').subarray(0, 2000), xls, archive])
      await expect(read(bytes)).rejects.toMatchObject(refusal(/not an .xlsx workbook.*save it as/));
    const huge = Buffer.from(archive);
    huge.writeUInt32LE(1e9, huge.indexOf('PK\x01\x02') + 24);
    await expect(read(huge)).rejects.toMatchObject(refusal(/limit of 100 MB/, 'limit'));
  });
});

test.each(['rows.csv', 'rows.xlsx'])('what is written to %s reads back the same, and is no formula', async (name) => {
  const cells = ['007', '=1+1', '+372 555', '-5', '1.50', '<b>&amp;"', '_x0041_', 'a\nb', '😀'];
  const bytes = await writeSheet(name, [['full_name', 'city'], ...cells.map((cell) => [cell, ''])]);
  expect((await read(bytes)).map(({ full_name }) => full_name)).toEqual(cells);
  if (name.endsWith('csv')) expect(strFromU8(bytes)).not.toMatch(/^[=+]/m);
  else expect(strFromU8(unzipSync(bytes)['xl/worksheets/sheet1.xml'])).not.toMatch(/<f\b/);
});

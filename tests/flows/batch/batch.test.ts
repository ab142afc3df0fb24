import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseFlow } from '../../../src/flows';
import { Batch, readData } from '../../../src/flows/batch';
import { startingAt } from '../../../src/flows/flow';
import { ROOT } from '../../support/site';

// Written by release 0.1.0.
const released = (name) => readFileSync(join(ROOT, 'tests/fixtures/flows-1', name), 'utf8');
const flow = parseFlow(released('club.yaml'));

/** A journal in memory, and a site that takes every name but those that start with "Banned". */
function setUp(text = '') {
  const sent = [];
  const store = {
    name: 'journal',
    read: async () => text,
    replace: async (all) => {
      text = all;
    },
    append: (line) => store.replace(text + line),
  };
  const lane = {
    async run({ full_name }, onStep) {
      await onStep(0, 'open');
      sent.push(full_name);
      const success = !full_name.startsWith('Banned');
      return { success, status: success ? 'done' : 'failed', message: '', outputs: [] };
    },
    close: async () => {},
  };
  async function open(csv, options = {}) {
    const variables = { pin: 'dummy-pin', ...options.variables };
    const data = await readData(Buffer.from(csv), flow, { name: 'rows.csv', variables });
    return Batch.open({ flow, flowName: 'club.yaml', data, store, ...options, variables });
  }
  const run = async (csv, options = {}) => (await open(csv, options)).run({ openLane: () => lane, ...options });
  return { sent, open, run, journal: () => text };
}
const rows = (...lines) => ['full_name,city', ...lines].join('\n');
const refusal = (message) => ({ code: 'input', message: expect.stringMatching(message) });

describe('a row that was sent', () => {
  test.each([
    ['007,1.50', '7,1.5'],
    ['Ann,2024-03-01', 'Ann,01/03/2024'],
    ['1-2,1234567890123', '2-Jan,1.23457E+12'],
    ['Jon Smith,Oslo', 'John Smith,Oslo'],
    ['李雷,北京', '??,??'],
  ])('is not sent again when %s becomes %s', async (was, now) => {
    const { sent, open, run } = setUp();
    await run(rows(was, 'Bob,Rome'));
    const edited = rows(now, 'Bob,Rome', 'Zoe,Bern');
    await expect(run(edited)).rejects.toMatchObject(refusal(/have gone/));
    expect((await open(edited)).changes).toMatchObject([{ was: { number: 2, status: 'done' }, now: { number: 2 } }]);
    expect(await run(edited, { changed: 'same' })).toMatchObject({ done: 3 });
    for (const again of [edited, rows(was, 'Bob,Rome')]) await run(again);
    expect(sent.slice(2)).toEqual(['Zoe']);
  });

  test('is known after it has moved as well', async () => {
    const { sent, run } = setUp();
    await run(rows('007,Oslo', 'Jon Smith,Rome'));
    await run(rows('Zoe,Bern', 'Cy,Riga', 'John Smith,Rome', '7,Oslo'), { changed: 'same' });
    expect(sent.slice(2)).toEqual(['Zoe', 'Cy']);
  });

  test('may be taken out while others are pending, and is asked about once when new ones come', async () => {
    const { sent, run } = setUp();
    const stopper = new AbortController();
    await run(rows('Ann,Oslo', 'Bob,Rome'), { stopping: stopper.signal, onRow: () => stopper.abort() });
    await run(rows('Bob,Rome'));
    await expect(run(rows('Bob,Rome', 'Anne,Oslo'))).rejects.toMatchObject(refusal(/have gone/));
    await run(rows('Bob,Rome', 'Anne,Oslo'), { changed: 'new' });
    await run(rows('Bob,Rome', 'Anne,Oslo', 'Cy,Bern'));
    expect(sent).toEqual(['Ann', 'Bob', 'Anne', 'Cy']);
  });

  test('and failed is sent when it is mended, but not when it is only saved again', async () => {
    const { sent, run } = setUp();
    await run(rows('Banned,007'));
    expect(await run(rows('Banned,7'))).toMatchObject({ failed: 1 });
    expect(await run(rows('Ann,7'))).toMatchObject({ done: 1 });
    expect(sent).toEqual(['Banned', 'Ann']);
  });

  test('is not taken for done with another value for all rows', async () => {
    const { run } = setUp();
    await run('full_name\nAnn', { variables: { city: 'Oslo' } });
    await expect(run('full_name\nAnn', { variables: { city: 'Rome' } })).rejects.toMatchObject(refusal(/city="Oslo"/));
  });
});

describe('a journal of version 1', () => {
  test('resumes a run that was killed', async () => {
    const { sent, open, run, journal } = setUp(released('killed.results.csv.journal'));
    const data = released('killed.csv');
    expect(await run(data)).toMatchObject({ done: 2, failed: 1, unknownRows: [4] });
    expect(sent).toEqual(['Dee']);
    expect(JSON.parse(journal().split('\n')[0])).toMatchObject({ version: 2 });
    expect((await open(data)).results()[2].slice(0, 5)).toEqual([
      '3',
      'failed',
      'Banned',
      'Rome',
      expect.stringContaining('Not you'),
    ]);
  });

  test('knows its site, and notices an edited row', async () => {
    const { sent, run } = setUp(released('finished.results.csv.journal'));
    const data = released('finished.csv');
    const elsewhere = { flow: startingAt(flow, 'http://localhost/join') };
    await expect(run(data, elsewhere)).rejects.toMatchObject(refusal(/were run at http:\/\/127/));
    await expect(run(data.replace('007', '7'))).rejects.toMatchObject(refusal(/have gone/));
    expect(await run(data.replace('007', '7'), { changed: 'same' })).toMatchObject({ done: 3, failed: 1 });
    expect(sent).toEqual([]);
  });
});

test.each([
  ['{"version":3}\n', /newer release/],
  [`${released('killed.results.csv.journal')}null\n`, /damaged at line 19/],
  [released('killed.results.csv.journal').replace('club', 'other'), /belongs to the flow other.yaml/],
])('a journal that cannot be trusted is refused: %#', async (text, message) => {
  await expect(setUp(text).open(rows('Ann,Oslo'))).rejects.toMatchObject(refusal(message));
});
